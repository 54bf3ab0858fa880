"""The pieces that pages are made of. Each takes users' text as it is and keeps it plain."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape
from operator import attrgetter
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from spikerate.common.progress import Progress
from spikerate.common.tables.spreadsheet import to_csv
from spikerate.common.words import chance, chances_between, rounded
from spikerate.dashboard import view
from spikerate.dashboard.widgets.text import plain
from spikerate.present.charts.frame import Chart

_ROW_HEIGHT = 35
_SHARES = {"percent": "%.1f%%", "gain": "%+.1f%%"}


def lead(sentence: str, *names: str) -> None:
    """The page's answer. Each `{}` in the sentence is filled with a name, in bold."""
    text = escape(sentence).format(*(f"<b>{escape(name)}</b>" for name in names))
    st.html(f'<p class="lead">{text}</p>')


def note(text: str) -> None:
    st.caption(plain(text))


class Card(NamedTuple):
    """A figure in a box."""

    name: str
    value: str
    note: str = ""
    help: str = ""


def cards(*figures: Card) -> None:
    """Side by side at any width."""
    boxes = []
    for card in figures:
        title = f' title="{escape(card.help)}"' if card.help else ""
        boxes.append(
            f'<div class="card"><div class="name"{title}>{escape(card.name)}</div>'
            f'<div class="value">{escape(card.value)}</div>'
            f'<div class="note">{escape(card.note)}</div></div>'
        )
    st.html(f'<div class="cards">{"".join(boxes)}</div>')


def chart(drawn: Chart, key: str, source: str | None = None, *, width: int | None = None) -> None:
    """The camera button saves an image that carries the title, the data's date and its source."""
    config = {
        "displaylogo": False,
        "modeBarButtons": [["toImage"]],
        "toImageButtonOptions": {"filename": _file_name(drawn.title), "scale": 2},
    }
    figure = drawn.figure(source or view.source_line())
    if width:  # Streamlit would otherwise squeeze it into a narrow screen
        st.html(f"<style>.st-key-{key} {{ min-width: {width}px; }}</style>")
    st.plotly_chart(figure, key=key, config=config, width=width or "stretch", alt=drawn.title)


class Column(NamedTuple):
    """`format` is a printf pattern, `date`, `percent` for a share, `gain` for a change in one, or
    `chance` for a share that must not be rounded to none or all.

    `whole` is a `chance` that adds up to 100%: down its column,
    or across the row if several columns have it. A text column keeps the width that it was first
    drawn with, so one whose texts will grow needs a `width` in pixels."""

    label: str
    format: str | None = None
    help: str | None = None
    width: int | None = None


Columns = dict[str, Column | str]
"""By field. A text column needs only its label."""


def table(
    rows: pd.DataFrame, columns: Mapping[str, Column | str], name: str, *, most_rows: int = 12
) -> None:
    """A sortable table of those of `columns` that `rows` has, and its download."""
    specs = {
        field: Column(spec) if isinstance(spec, str) else spec
        for field, spec in columns.items()
        if field in rows
    }
    shown = rows[list(specs)]
    shares = {field: shown[field] * 100 for field, spec in specs.items() if spec.format in _SHARES}
    spans = {field: shown[field].map(str) for field in specs if _holds_ranges(shown[field])}
    cells: Any = shown.assign(**shares, **spans)
    if wholes := [field for field, spec in specs.items() if spec.format == "whole"]:
        parts = shown[wholes].to_numpy()
        if len(wholes) > 1:
            cells[wholes] = [rounded(row, 1) for row in parts.tolist()]
        else:
            cells[wholes[0]] = rounded(parts[:, 0].tolist(), 1)
    if chances := [field for field, spec in specs.items() if spec.format in ("chance", "whole")]:
        cells = cells.style.format(lambda p: chance(p) if p else "–", chances, na_rep="")
    with st.container(gap="xxsmall", key=f"table_{_file_name(name)}"):
        st.dataframe(
            cells,
            hide_index=True,
            column_config={field: _configured(spec) for field, spec in specs.items()},
            height=_ROW_HEIGHT * (min(max(len(rows), 1), most_rows) + 1) + 3,
            placeholder="",
            alt=name,
        )
        st.download_button(
            "Download CSV",
            lambda: to_csv(_downloaded(shown, specs)),
            f"{_file_name(name)}.csv",
            "text/csv",
            key=f"download_{_file_name(name)}",
            on_click="ignore",
            type="tertiary",
            icon=":material/download:",
        )


def old_and_new(pairs: Sequence[tuple[str, str]], old: str, new: str) -> None:
    """Two texts side by side in each row, with the words that differ in bold. Long texts wrap."""

    def cell(text: str, other: str) -> str:
        same = set(other.split())
        words = (escape(w) if w in same else f"<b>{escape(w)}</b>" for w in text.split())
        return f"<td>{' '.join(words)}</td>"

    rows = "".join(f"<tr>{cell(a, b)}{cell(b, a)}</tr>" for a, b in pairs)
    heading = f"<tr><th>{escape(old)}</th><th>{escape(new)}</th></tr>"
    st.html(f'<div class="pairs"><table>{heading}{rows}</table></div>')


@dataclass(frozen=True)
class Range:
    """A table's cell that shows as `low to high`, and downloads as two numbers."""

    low: float | None
    high: float | None
    pattern: str

    def __str__(self) -> str:
        if pd.isna(self.low):
            return ""
        if self.pattern == "chance":
            return chances_between(self.low or 0, self.high or 0)
        return f"{self.low:{self.pattern}} to {self.high:{self.pattern}}"


def ranges(low: "pd.Series[Any]", high: "pd.Series[Any]", pattern: str) -> list[Any]:
    """A column of `Range` cells for `table`."""
    return [Range(a, a if pd.isna(a) else b, pattern) for a, b in zip(low, high, strict=True)]


def _holds_ranges(column: "pd.Series[Any]") -> bool:
    return any(isinstance(cell, Range) for cell in column.iloc[:1])


def _downloaded(shown: pd.DataFrame, specs: Mapping[str, Column]) -> pd.DataFrame:
    columns = []
    for field, spec in specs.items():
        cells = shown[field].reset_index(drop=True)
        if _holds_ranges(cells):
            columns += [
                cells.map(attrgetter(end)).rename(f"{spec.label} {end}") for end in ("low", "high")
            ]
        else:
            columns.append(cells.rename(spec.label))
    return pd.concat(columns, axis=1)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    place = st.empty()

    def report(step: str, fraction: float) -> None:
        place.progress(min(fraction, 1.0), plain(step))

    try:
        yield report
    finally:
        place.empty()


def _configured(spec: Column) -> Any:
    if spec.format is None:
        return st.column_config.TextColumn(spec.label, help=spec.help, width=spec.width)
    if spec.format == "date":
        return st.column_config.DateColumn(spec.label, help=spec.help, format="D MMM YYYY")
    pattern = {**_SHARES, "chance": None, "whole": None}.get(spec.format, spec.format)
    return st.column_config.NumberColumn(
        spec.label, help=spec.help, format=pattern, alignment="left", width=spec.width
    )


def _file_name(title: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", title.lower()).strip("-") or "spikerate"
