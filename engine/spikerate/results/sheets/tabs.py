"""Reading every tab of a workbook that holds results or fixtures, as one sheet."""

from collections import defaultdict
from contextlib import suppress

from spikerate.common.errors import ChoiceError, Problem, SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables.cells import date_order, flag
from spikerate.common.tables.columns import are_alike, match_columns
from spikerate.common.tables.table import Tab, Table
from spikerate.common.words import counted
from spikerate.results.records import MapResult, Reading, Series, Unread
from spikerate.results.sheets.choices import Choices
from spikerate.results.sheets.fields import FIELDS
from spikerate.results.sheets.rows import is_scrim
from spikerate.results.sheets.sheet import Sheet, read_sheet

_WHO_AND_WHEN = ("team1", "team2", "teams", "date")
_RESULT = ("score1", "score2", "score", "winner")
_NO_RESULTS = "no results or fixtures were recognised"


def read_tabs(table: Table, choices: Choices) -> Sheet:
    """Each tab is read by its own headers. The shape and columns given are those of the best one.

    A tab that looks like results but cannot be read stops the import.
    """
    if len(table.tabs) < 2:
        sheet = _read(table, choices)
        return sheet._replace(tabs=[Tab(name, _held(sheet.reading)) for name in table.tabs])
    tables = {name: own for name, own in table.tabs.items() if isinstance(own, Table)}
    if not choices.date_order:  # one week's dates may leave open what the season's settle
        dates = [cell for own in tables.values() for cell in choices.within(own).dates(own)]
        with suppress(ChoiceError):  # each tab settles its own, or asks
            choices = choices._replace(date_order=date_order(dates))
    sheets, others, refusal = dict[str, Sheet](), dict[str, Sheet](), None
    for name, own in tables.items():
        best, alike = name == table.sheet, are_alike(own.headers, table.headers)
        suited = (
            choices
            if best
            else choices.within(own)._replace(shape=choices.shape if alike else None)
        )
        if choices.scrims is None and is_scrim(name) and not flag(name):
            suited = suited._replace(scrims=True)
        # A tab of results is listed with its problems even if no row of it can be used.
        wanted = table.tabs_chosen or (len(own) > 0 and _pairs_teams(own))
        try:
            sheet = _read(own, suited)
        except SpikerateError as error:
            if wanted or (len(own) and alike and not best):
                raise _in_tab(name, error) from None
            if len(own) and best:
                refusal = _in_tab(name, error)
            continue
        if wanted or _holds_matches(sheet):
            sheets[name] = sheet
        elif best or alike:
            others[name] = sheet
    if not any(map(_has_results, sheets.values())):
        sheets |= others
    if not sheets or (refusal and not any(map(_has_results, sheets.values()))):
        raise refusal or SpikerateError("No tab has any rows. Add results below a header.")
    tabs = [
        Tab(name, _held(sheets[name].reading))
        if name in sheets
        else Tab(name, left_out=own if isinstance(own, str) else _NO_RESULTS)
        for name, own in table.tabs.items()
    ]
    first = sheets.get(table.sheet or "") or next(iter(sheets.values()))
    return first._replace(reading=_joined({n: s.reading for n, s in sheets.items()}), tabs=tabs)


def _read(table: Table, choices: Choices) -> Sheet:
    """A row that needs an error cell, or a formula with no value, is listed with that cause."""
    sheet = read_sheet(table, choices)
    unread = {row.where: row for row in sheet.reading.unread}
    faults: dict[int, str] = {}
    for field in (field for field in (*_RESULT, *_WHO_AND_WHEN) if field in sheet.columns):
        # A score that is looked up is #N/A until the match has been played.
        found = table.faults(sheet.columns[field], but="#N/A" if field in _RESULT else "")
        for position, cause in found.items():
            if field in _WHO_AND_WHEN or f"Row {table.first_row + position}" in unread:
                faults[position] = cause
    if not faults:
        return sheet
    problems = [Problem(f"Row {table.first_row + at}", faults[at]) for at in sorted(faults)]
    lost = [unread[p.where]._replace(blank=False) for p in problems if p.where in unread]
    rest = read_sheet(table.without(faults), choices._replace(shape=sheet.shape)).reading
    return sheet._replace(
        reading=Reading(rest.series, [*problems, *rest.problems], [*lost, *rest.unread])
    )


def _pairs_teams(table: Table) -> bool:
    named = match_columns(table.headers, FIELDS).keys()
    return "team2" in named and bool(named & {"date", *_RESULT})


def _has_results(sheet: Sheet) -> bool:
    return any(series.maps for series in sheet.reading.series)


def _holds_matches(sheet: Sheet) -> bool:
    """Standings and rosters name teams too, but never two in a row, nor a day or a match."""
    if _has_results(sheet):
        return bool(sheet.columns.keys() & {"team2", "teams", "date", "series_id"})
    return bool(sheet.reading.series and sheet.columns.keys() & {"team2", "teams"})


def _in_tab(name: str, error: SpikerateError) -> SpikerateError:
    if isinstance(error, ChoiceError):
        fix = str(error).removeprefix(error.cause).strip()
        return ChoiceError(f"In the tab {name!r}: {error.cause}", f"{fix} --sheet chooses tabs.")
    return SpikerateError(f"In the tab {name!r}: {error}")


def _held(reading: Reading) -> str:
    results = [played for series in reading.series for played in series.maps]
    forfeits = sum(played.forfeit for played in results)
    fixtures = sum(not series.maps for series in reading.series)
    counts = {"map": len(results) - forfeits, "forfeit": forfeits, "fixture": fixtures}
    return ", ".join(counted(n, word) for word, n in counts.items() if n) or "no maps"


def _joined(readings: dict[str, Reading]) -> Reading:
    """A match that several tabs hold counts once, from the tab that says most about it."""
    problems, unread = list[Problem](), list[Unread]()
    listed: list[tuple[str, Series]] = []
    for name, reading in readings.items():
        problems += [p._replace(where=f"{name}, {p.where.lower()}") for p in reading.problems]
        unread += [row._replace(where=f"{name}, {row.where.lower()}") for row in reading.unread]
        listed += [(name, series) for series in reading.series]

    met: defaultdict[object, list[int]] = defaultdict(list)
    kept: dict[int, Series] = {}
    for at in sorted(range(len(listed)), key=lambda at: -_detail(listed[at][1])):
        name, series = listed[at]
        day = series.played_at and series.played_at.date()
        before = met[frozenset(map(fold, (series.team1, series.team2))), day]
        for other in (other for other in before if listed[other][0] != name):
            known = kept[other]
            turned = series if fold(series.team1) == fold(known.team1) else series.swapped()
            if _repeats(turned, known):
                if series.maps:
                    kept[other] = known._replace(
                        kind=known.kind or series.kind, tier=known.tier or series.tier
                    )
                    message = f"{series.team1} against {series.team2} is in {listed[other][0]} too"
                    problems.append(Problem(name, f"{message}, and counts once.", skipped=False))
                break
            if series.series_id == known.series_id and day:
                kept[other] = known._replace(maps=known.maps + turned.maps)
                break
            if series.series_id == known.series_id:
                series = series._replace(series_id=f"{series.series_id} {name}")
        else:
            kept[at] = series
            before.append(at)
    return Reading([kept[at] for at in sorted(kept)], problems, unread)


def _detail(series: Series) -> int:
    return sum(
        1 + sum(map(bool, (m.map_name, m.score1 or m.score2, m.box_scores))) for m in series.maps
    )


def _repeats(series: Series, known: Series) -> bool:
    """Whether it is a fixture for the `known` match, or has no map that this lacks."""

    def same(one: MapResult, other: MapResult) -> bool:
        facts = (
            (m.winner, m.map_name and fold(m.map_name), m.score1, m.score2) for m in (one, other)
        )
        return all(None in pair or pair[0] == pair[1] for pair in zip(*facts, strict=True))

    if not series.maps:
        return series.kind == known.kind
    if not series.played_at and any(played.score1 is None for played in series.maps):
        return False  # nothing tells it from a rematch
    left = list(known.maps)
    for played in series.maps:
        if (twin := next((other for other in left if same(played, other)), None)) is None:
            return False
        left.remove(twin)
    return True
