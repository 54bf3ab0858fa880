"""Answers as text: aligned for a terminal or for Discord, or as Markdown for Reddit and the like."""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from spikerate.present.answer import Answer, Lead

if TYPE_CHECKING:
    from spikerate.present.table import Table

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMERIC = re.compile(r"(?:[-+−–>\d.,% ▲▼→]|<(?=\d)| to | pts|Through|Out)*")
_MARKUP = re.compile(r"[\\`*_\[\]<>|~^#&!$]|^[-+=]", re.MULTILINE)
_NUMBERED = re.compile(r"^( *\d+)([.)](?:\s|$))", re.MULTILINE)
_DISCORD_MESSAGE = 2000
_GAP = "   "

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
        """Rich measures the cells, but its own table takes half a second for 1,000 rows."""
        from rich.cells import cell_len

        cells = [[harmless(c).expandtabs().split("\n") for c in row] for row in (headers, *rows)]
        widths = [
            max(1, *(cell_len(line) for cell in column for line in cell))
            for column in zip(*cells, strict=True)
        ]
        gaps, numeric = len(_GAP) * (len(widths) - 1), _numeric(headers, rows)
        for _ in range(sum(widths) + gaps - max(self.width, len(widths) + gaps)):
            widths[widths.index(max(widths))] -= 1

        def aligned(text: str, width: int, right: bool) -> str:
            space = " " * (width - cell_len(text))
            return space + text if right else text + space

        def lines(row: list[list[str]], step: int = 1) -> list[str]:
            """With a `step` of -1, short cells sit at the bottom."""
            parts = (
                [part for line in cell for part in _wrapped(line, width)][::step]
                for cell, width in zip(row, widths, strict=True)
            )
            across = zip_longest(*parts, fillvalue="")
            return [_GAP.join(map(aligned, own, widths, numeric)).rstrip() for own in across][
                ::step
            ]

        body = (line for row in cells[1:] for line in lines(row))
        return "\n".join([*lines(cells[0], -1), "-" * (sum(widths) + gaps), *body])


def _wrapped(line: str, width: int) -> list[str]:
    from rich.cells import cell_len

    if cell_len(line) <= width:
        return [line.rstrip()]
    from rich.console import Console
    from rich.text import Text

    return [part.plain.rstrip() for part in Text(line).wrap(Console(), width, overflow="fold")]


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
