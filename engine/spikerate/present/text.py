"""Answers as text: aligned for a terminal or for Discord, or as Markdown for Reddit and the like."""

import io
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from spikerate.present.answer import Answer, Lead

if TYPE_CHECKING:
    from spikerate.present.table import Table

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMERIC = re.compile(r"(?:[-+−–>\d.,% ▲▼→]|<(?=\d)| to |Through|Out)*")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~^#&!$]|^[-+=]", re.MULTILINE)
_NUMBERED = re.compile(r"^( *\d+)([.)](?:\s|$))", re.MULTILINE)
_DISCORD_MESSAGE = 2000

Rows = Sequence[Sequence[str]]


def harmless(text: str) -> str:
    """Users' text must not steer a terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


class Plain(NamedTuple):
    """Tables are aligned with spaces, and wrap at `width` characters."""

    width: int = 160

    def paragraph(self, text: str) -> str:
        return harmless(text)

    def lead(self, lead: Lead) -> str:
        return harmless(str(lead))

    def heading(self, text: str) -> str:
        return harmless(text)

    def table(self, headers: Sequence[str], rows: Rows) -> str:
        from rich import box
        from rich.console import Console
        from rich.table import Column, Table
        from rich.text import Text  # as Text, a name such as [red] is not markup

        columns = (
            Column(Text(harmless(header)), justify="right" if right else "left", overflow="fold")
            for header, right in zip(headers, _numeric(headers, rows), strict=True)
        )
        table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for row in rows:
            table.add_row(*(Text(harmless(cell)) for cell in row))
        drawn = io.StringIO()
        Console(file=drawn, width=self.width, color_system=None, legacy_windows=False).print(table)
        return "\n".join(line.rstrip() for line in drawn.getvalue().replace("─", "-").splitlines())


class Markdown:
    def paragraph(self, text: str) -> str:
        escaped = _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", harmless(text)))
        return escaped.replace("\n", "  \n")

    def lead(self, lead: Lead) -> str:
        return lead.written(self.paragraph, lambda name: f"**{self.paragraph(name)}**")

    def heading(self, text: str) -> str:
        return f"### {self._line(text)}"

    def table(self, headers: Sequence[str], rows: Rows) -> str:
        rule = ["--:" if right else ":--" for right in _numeric(headers, rows)]
        head, *body = ([self._line(cell) for cell in row] for row in (headers, *rows))
        return "\n".join(f"| {' | '.join(row)} |" for row in (head, rule, *body))

    def _line(self, text: str) -> str:
        return text if _NUMERIC.fullmatch(text) else self.paragraph(" ".join(text.split()))


Style = Plain | Markdown


def for_discord(headers: Sequence[str], rows: Rows) -> str:
    """Discord draws no tables, but keeps a code block aligned. A message holds only the top rows."""
    rows = [[" ".join(cell.split()) for cell in row] for row in rows]

    def message(count: int) -> str:
        table = Plain().table(headers, rows[:count]).replace("``", "`\N{ZERO WIDTH SPACE}`")
        rest = f"\nThe first {count} of {len(rows):,} rows." if count < len(rows) else ""
        return f"```\n{table}\n```{rest}"

    count = min(len(rows), 100)
    while len(text := message(count)) > _DISCORD_MESSAGE and count > 1:
        count = max(count * _DISCORD_MESSAGE // len(text), 1)
    return text


def copies(table: "Table") -> dict[str, str]:
    """What the copy buttons offer, by the place to paste it."""
    writers = {"Reddit": Markdown().table, "Discord": for_discord}
    return {place: write(table.headers, table.cells) for place, write in writers.items()}


def written(answer: Answer, style: Style) -> str:
    return "\n\n".join(_blocks(answer, style))


def _blocks(answer: Answer, style: Style) -> Iterator[str]:
    if answer.lead:
        yield style.lead(answer.lead)
    for section in answer.sections:
        if section.title:
            yield style.heading(section.title)
        if section.text:
            yield style.paragraph(section.text)
        yield from (style.paragraph(str(card)) for card in section.cards)
        for table in (each for each in section.tables if each.cells):
            if table.heading:
                yield style.heading(table.heading)
            yield style.table(table.headers, table.cells)
        yield from map(style.paragraph, filter(None, section.notes))
    yield from map(style.paragraph, filter(None, answer.notes))


def _numeric(headers: Sequence[str], rows: Rows) -> list[bool]:
    return [all(_NUMERIC.fullmatch(row[i]) for row in rows) for i in range(len(headers))]
