"""Anyone's published chances or decimal odds, scored beside ours on the same series."""

from collections.abc import Mapping
from datetime import datetime

import numpy as np

from spikerate.common.errors import ChoiceError, Problem, SpikerateError
from spikerate.common.names import fold
from spikerate.common.scoring.bootstrap import bootstrap
from spikerate.common.scoring.metrics import Calls
from spikerate.common.tables.cells import BadCellError, number, read_dates
from spikerate.common.tables.columns import Fields, match_columns
from spikerate.common.tables.table import Table, read_table
from spikerate.common.tables.upload import RESULTS, Upload
from spikerate.evaluate.backtest import Against, Backtest
from spikerate.evaluate.rivals import OURS
from spikerate.results.events.tiers import EVERY_TIER
from spikerate.results.identity.same_match import Listing, Meetings
from spikerate.results.panel import Panel
from spikerate.results.sheets.fields import FIELDS as RESULT_FIELDS

FIELDS: Fields = {
    **{field: RESULT_FIELDS[field] for field in ("series_id", "date", "team1", "team2")},
    "p": (
        "p1",
        "p series",
        "chance",
        "chance 1",
        "probability",
        "prob",
        "win probability",
        "p team1",
    ),
    "odds1": ("odds a", "home odds", "team 1 odds", "team a odds", "odds team1", "price 1"),
    "odds2": ("odds b", "away odds", "team 2 odds", "team b odds", "odds team2", "price 2"),
}

_BOOK = (0.9, 1.3)
"""What the chances implied by a pair of decimal odds can add up to."""


def read(upload: Upload, columns: Mapping[str, str] | None = None) -> Table:
    return read_table(upload, FIELDS, RESULTS, columns)


def against(
    test: Backtest,
    table: Table,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
) -> Against:
    """Rows are matched on the series id, else on the day and the teams. The rest are listed."""
    if OURS not in test.forecasts:
        raise SpikerateError(
            f"There is nothing to compare the file with. Add {OURS} to the models."
        )
    rows = _rows(table, columns)
    dates = read_dates((row.get("date", "") for row in rows.values()), date_order)
    scale, finder, ours = _scale(rows), _Finder(test.panel), test.calls(OURS)
    position = {series: i for i, series in enumerate(ours.series.tolist())}
    tier = "" if test.tier in (None, EVERY_TIER) else f" and are of {test.tier}"
    chances, problems = dict[int, float](), list[Problem]()
    for line, row in rows.items():
        try:
            p = _chance(row, scale)
            series, turned = finder.find(row, dates.get(row.get("date", "")))
            if series not in position:
                raise BadCellError(
                    f"this series is not among those scored, which start on {test.start}{tier}."
                )
            chances[position[series]] = 1 - p if turned else p
        except BadCellError as error:
            problems.append(Problem(f"Row {line}", str(error)))
    if not chances:
        causes = "".join(f" {problem}" for problem in problems[:3]) or " It has no rows."
        raise SpikerateError(f"No row of the file could be scored.{causes}")
    ours = Calls._make(column[sorted(chances)] for column in ours)
    theirs = ours._replace(p=np.array([chances[i] for i in sorted(chances)]))
    return Against(theirs, ours, bootstrap(theirs.losses - ours.losses, ours.series), problems)


def _rows(table: Table, chosen: Mapping[str, str] | None) -> dict[int, dict[str, str]]:
    columns = match_columns(table.headers, FIELDS, chosen)
    found = f"The file has: {', '.join(table.headers[:30])}."
    if "p" not in columns and not {"odds1", "odds2"} <= columns.keys():
        raise ChoiceError(
            f"There is no column p, for team 1's chance, and no pair odds1 and odds2. {found}",
            "Name one with --column p=HEADER.",
        )
    if "series_id" not in columns and not {"date", "team1", "team2"} <= columns.keys():
        raise ChoiceError(
            f"A series is found by its series_id, or by its date, team1 and team2. {found}",
            "Name them with --column FIELD=HEADER.",
        )
    cells = enumerate(zip(*map(table.cells, columns.values()), strict=True), table.first_row)
    filled = (
        (line, row) for line, row in cells if any(row) and list(row) != list(columns.values())
    )
    return {line: dict(zip(columns, row, strict=True)) for line, row in filled}


def _figure(cell: str) -> float | None:
    return number(cell.removesuffix("%").strip(), decimal_comma="," in cell)


def _scale(rows: Mapping[int, Mapping[str, str]]) -> float:
    """What a certainty is written as: 1, or 100 where the chances are percentages with no sign."""
    bare = [_figure(row.get("p", "")) for row in rows.values() if "%" not in row.get("p", "")]
    figures = [figure for figure in bare if figure is not None]
    middle = float(np.median(figures)) if figures else 0.0
    if 1 < middle < 10:
        raise ChoiceError(
            "The chances look like decimal odds, and a bookmaker's margin can only be removed from a pair.",
            "Give both with --column odds1=HEADER --column odds2=HEADER.",
        )
    return 100 if middle >= 10 else 1


def _chance(row: Mapping[str, str], scale: float) -> float:
    if cell := row.get("p"):
        p = (_figure(cell) or 0) / (100 if "%" in cell else scale)
        if not 0 < p < 1:
            raise BadCellError(
                f"the chance is {cell[:40]!r}. Write one above 0 and below 1, such as 0.62."
            )
        return p
    first, second = (_figure(row.get(field, "")) or 0 for field in ("odds1", "odds2"))
    if min(first, second) <= 1 or not _BOOK[0] <= 1 / first + 1 / second <= _BOOK[1]:
        raise BadCellError("there is no chance, and no pair of decimal odds such as 1.55 and 2.40.")
    return second / (first + second)  # the margin is shared in proportion


class _Finder:
    """Finds each series once, and says whether a row lists its teams the other way round."""

    def __init__(self, panel: Panel) -> None:
        self._lookup, self._found = panel.team_lookup, set[int]()
        self._teams = panel.series[["team1", "team2"]].to_numpy().tolist()
        self._by_id = {key: row for row, key in enumerate(panel.series["series_id"])}
        self._meetings = Meetings([Listing(*it[:2]) for it in Listing.of_rows(panel.series)])

    def find(self, row: Mapping[str, str], when: datetime | None) -> tuple[int, bool]:
        first, second = (self._lookup.get(fold(row.get(field, ""))) for field in ("team1", "team2"))
        series = self._by_id.get(row.get("series_id", "").removesuffix(".0"))
        named = {first, second} - {None}
        if series is not None and not named <= set(self._teams[series]):
            series = None  # the file's ids are its own
        if series is not None and not named and (row.get("team1") or row.get("team2")):
            raise BadCellError(
                "neither team is known, so whose chance it is cannot be told. Check the names."
            )
        if series is None and when:
            near = self._meetings.like(Listing(frozenset((first, second)), when))
            series = min(near, key=self._found.__contains__, default=None)
        if series is None:
            raise BadCellError(self._why_not(row, when))
        if series in self._found:
            raise BadCellError("an earlier row gave a chance for this series, and that one counts.")
        self._found.add(series)
        return series, first == self._teams[series][1] or second == self._teams[series][0]

    def _why_not(self, row: Mapping[str, str], when: datetime | None) -> str:
        for field in ("team1", "team2"):
            if field in row and fold(row[field]) not in self._lookup:
                return f"{field} is {row[field][:60]!r}, which is no stored team. Check the name."
        if "date" in row and when is None:
            return f"the date is {row['date'][:40]!r}. Write it as YYYY-MM-DD."
        return "no stored series has this id, or these teams on this day."
