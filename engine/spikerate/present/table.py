"""A table of an answer. Its figures stay numbers, and each column says how they are written."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

import pandas as pd

from spikerate.common.words import chance, chances_between, gain, gains_between, rounded, written


class Column(NamedTuple):
    """`format` is a printf pattern, `date`, `percent` for a share, `gain` for a change in one, or
    `chance` for a share that must not be rounded to none or all, and `rough` for the same in whole
    percents. `odds` is for `Odds` cells. Text has none.

    `whole` is a `chance` that adds up to 100%: down its column, or across the row if several
    columns have it. `style` tells HTML what a cell holds, in the words that `answer.html` lists.
    On the dashboard a text column keeps the width that it was first drawn with, so one whose
    texts will grow needs a `width` in pixels.
    """

    label: str
    format: str | None = None
    help: str | None = None
    width: int | None = None
    style: str = ""

    @property
    def is_aside(self) -> bool:
        return self.style in ("aside", "tag")

    def write(self, value: Any) -> str:
        if pd.isna(value):
            return ""
        match self.format:
            case None | "odds":
                return str(value)
            case "date":
                return written(value)
            case "percent":
                return f"{value:.1%}"
            case "%,d":
                return f"{value:,.0f}"
            case "gain":
                return gain(value)
            case "rough":
                return chance(value, 0)
            case "chance" | "whole":
                return chance(value) if value else "–"
            case pattern:
                return str(pattern % value)


Columns = dict[str, Column | str]
"""By field. A text column needs only its label."""

INTERVAL = Column(
    "90% interval", help="The model is 90% sure that the true value is in this range."
)


@dataclass(frozen=True)
class Range:
    """A cell that shows as `low to high`, and downloads as two numbers."""

    low: float | None
    high: float | None
    pattern: str

    def __str__(self) -> str:
        if pd.isna(self.low):
            return ""
        if self.pattern == "chance":
            return chances_between(self.low or 0, self.high or 0)
        if self.pattern == "gain":
            return gains_between(self.low or 0, self.high or 0)
        return f"{self.low:{self.pattern}} to {self.high:{self.pattern}}"


def ranges(low: "pd.Series[Any]", high: "pd.Series[Any]", pattern: str) -> list[Any]:
    """A column of `Range` cells."""
    return [Range(a, a if pd.isna(a) else b, pattern) for a, b in zip(low, high, strict=True)]


@dataclass(frozen=True)
class Odds:
    """A cell with the chance of a goal, which HTML shades. It downloads as numbers.

    Runs that all agree prove nothing, so it is never written as none or all: what is certain has a
    `settled` word, such as Through. Beside it stands its `change`, or the cell as it was `before`.
    """

    chance: float
    settled: str = ""
    change: float | None = None
    before: "Odds | None" = None

    def __str__(self) -> str:
        return " ".join(filter(None, [self.was, self.figure, self.move]))

    @property
    def figure(self) -> str:
        return self.settled or chance(min(max(self.chance, 1e-9), 1 - 1e-9), 0)

    @property
    def move(self) -> str:
        """In percentage points, such as `▲4`. A move within `<1%` or `>99%` is none."""
        if pd.isna(self.change) or Odds(self.chance - self.change).figure == self.figure:
            return ""
        points = round(100 * self.change)
        return f"{'▲' if points > 0 else '▼'}{abs(points)}" if points else ""

    @property
    def was(self) -> str:
        return f"{self.before.figure} →" if self.before else ""


@dataclass(frozen=True, eq=False)
class Table:
    """Those of `columns` that `rows` has. `name` names its download, and `heading` stands over it."""

    rows: pd.DataFrame
    columns: Mapping[str, Column | str]
    name: str
    heading: str = ""

    @cached_property
    def specs(self) -> dict[str, Column]:
        given = ((field, spec) for field, spec in self.columns.items() if field in self.rows)
        return {field: Column(spec) if isinstance(spec, str) else spec for field, spec in given}

    @property
    def headers(self) -> list[str]:
        return [spec.label for spec in self.specs.values()]

    @cached_property
    def values(self) -> pd.DataFrame:
        """The columns that are shown, with ranges and odds as text and a whole's parts rounded."""
        shown = self.rows[list(self.specs)]
        odds = [field for field, spec in self.specs.items() if spec.format == "odds"]
        shown = shown.assign(**{field: shown[field].map(str) for field in self._ranges + odds})
        wholes = [field for field, spec in self.specs.items() if spec.format == "whole"]
        if len(wholes) > 1:
            shown[wholes] = [rounded(row, 1) for row in shown[wholes].to_numpy().tolist()]
        elif wholes:
            shown[wholes[0]] = rounded(shown[wholes[0]].tolist(), 1)
        return shown

    @cached_property
    def cells(self) -> list[list[str]]:
        """Row by row, as they are written."""
        columns = (map(spec.write, self.values[field]) for field, spec in self.specs.items())
        return [list(row) for row in zip(*columns, strict=True)]

    @property
    def span(self) -> tuple[float, float]:
        """An axis that holds an even chance and every range."""
        cells = [cell for field in self._ranges for cell in self.rows[field] if str(cell)]
        return min([0.49, *(c.low for c in cells)]), max([0.51, *(c.high for c in cells)])

    def unrounded(self) -> pd.DataFrame:
        """For a download: under the labels, with each range as two columns."""
        columns = []
        for field, spec in self.specs.items():
            cells = self.rows[field].reset_index(drop=True)
            if field in self._ranges:
                ends = ("low", "high")
                columns += [cells.map(attrgetter(e)).rename(f"{spec.label} {e}") for e in ends]
            elif spec.format == "odds":
                parts = {
                    f"{spec.label} before": [cell.before and cell.before.chance for cell in cells],
                    spec.label: [cell.chance for cell in cells],
                    f"{spec.label} change": [cell.change for cell in cells],
                    f"{spec.label} settled": [cell.settled or None for cell in cells],
                }
                found = (pd.Series(part, name=name) for name, part in parts.items())
                columns += [each for each in found if each.name == spec.label or each.count()]
            else:
                columns.append(cells.rename(spec.label))
        return pd.concat(columns, axis=1)

    @cached_property
    def _ranges(self) -> list[str]:
        first = self.rows.iloc[:1]
        return [field for field in self.specs if any(isinstance(c, Range) for c in first[field])]
