"""Which column holds which field, going by the cells where the headers alone do not say."""

from collections.abc import Callable, Mapping

from spikerate.common.errors import ChoiceError
from spikerate.common.names import fold
from spikerate.common.tables.cells import MISSING, flag, number, read_dates
from spikerate.common.tables.columns import match_columns, missing_column, simplified
from spikerate.common.tables.table import Table
from spikerate.results.sheets.fields import FIELDS
from spikerate.results.sheets.map_rows import with_opponents
from spikerate.results.sheets.rows import (
    VERSUS,
    Result,
    Row,
    is_scrim,
    result_or_none,
    rows_of,
    two_teams,
)

_SAMPLE = 200
_MOST_ROUNDS = 40


def laid_out(
    table: Table, chosen: Mapping[str, str], team: str | None, date_order: str | None
) -> tuple[dict[str, str], list[Row]]:
    """Each field's header, and the rows with their teams and times filled in."""
    team = (team or "").strip()
    columns = _columns(table, chosen, team)
    rows = rows_of(table, columns, team)
    if "date" in columns:
        _add_times(rows, columns["date"], date_order)
    paired = "team2" not in columns and "teams" not in columns
    if paired and not (_are_paired(rows) and 2 * with_opponents(rows) > len(rows)):
        missing = missing_column("team2", table.headers)
        raise ChoiceError(
            missing.cause,
            f"Name it with --column team2=HEADER or, if {columns['team1']} lists your opponents, "
            "give --team NAME.",
        )
    if not {"winner", "score"} & set(columns) and not any(row["score"] for row in rows):
        opposed = paired or "own_team" in columns
        lacking = [f for f in ("score1", "score2")[: 2 - opposed] if f not in columns]
        if lacking and not (len(lacking) == 2 - opposed and _is_schedule(table, columns)):
            raise missing_column(lacking[0], table.headers, "winner")
    return columns, rows


def _is_schedule(table: Table, columns: Mapping[str, str]) -> bool:
    """A list of fixtures has no column for results, and none unused that might hold them."""
    spare = [header for header in table.headers if header not in columns.values()]
    return "date" in columns and not any(any(table.cells(header)) for header in spare)


def _are_paired(rows: list[Row]) -> bool:
    """Rows that each hold a whole result, with no match id, may be one team's list of opponents."""
    if not rows or rows[0]["series_id"] or rows[0]["player"]:
        return True
    results = [result_or_none(row) or Result() for row in rows[:_SAMPLE]]
    pairs = list(zip(results[::2], results[1::2], strict=False))
    one_sided = all(result.score2 is None for result in results) and results[0].score1 is not None
    return one_sided or (len(pairs) > 2 and all(one == other.swapped() for one, other in pairs))


def _add_times(rows: list[Row], header: str, order: str | None) -> None:
    """A few rows with no date are listed later. If most lack one, the column is at fault."""
    dates = read_dates((row["date"] for row in rows), order)
    times = {cell: moment.isoformat() for cell, moment in dates.items()}
    for row in rows:
        row["time"] = times.get(row["date"], "")
    undated = [row for row in rows if not row["time"] and result_or_none(row) != Result()]
    odd = next((row for row in undated if row["date"].lower() not in MISSING), None)
    if 2 * len(undated) > len(rows) > 1 and (dates or odd):
        example = f"row {odd.line} has {odd['date'][:40]!r}" if odd else "they are empty"
        raise ChoiceError(
            f"Most rows have no date with a day, month and year in {header[:40]!r}: {example}.",
            "Write them as YYYY-MM-DD, or import without dates with --column date= (left empty).",
        )


def _columns(table: Table, chosen: Mapping[str, str], team: str | None) -> dict[str, str]:
    """Field to header. Team 2 may be missing, if other rows can name it."""
    columns = match_columns(table.headers, FIELDS, chosen)

    def mostly(header: str, test: Callable[[str], object]) -> bool:
        cells = [cell for cell in table.cells(header, _SAMPLE) if cell.lower() not in MISSING]
        return 2 * sum(bool(test(cell[:300])) for cell in cells) > len(cells)

    def guessed(field: str) -> bool:
        return field in columns and field not in chosen

    def spare(*names: str) -> str | None:
        free = (header for header in table.headers if header not in columns.values())
        return next((header for header in free if simplified(header) in names), None)

    if guessed("kind") and not _tells_scrims(columns["kind"], set(table.cells(columns["kind"]))):
        del columns["kind"]
    if guessed("score") and mostly(columns["score"], _is_combat_score):
        del columns["score"]
    if "winner" in columns and "team1" not in columns and not team and (loser := spare("loser")):
        columns |= {"team1": columns["winner"], "team2": loser}
    if not {"score", "score1", "winner"} & {*columns, *chosen} and (won := spare("won", "win")):
        if lost := spare("lost") if mostly(won, lambda cell: flag(cell) is None) else None:
            columns |= {"score1": won, "score2": lost}
        else:
            columns["winner"] = won

    if "teams" not in chosen:
        headed = columns.pop("teams", None)
        if "team2" not in columns:
            versus = (h for h in table.headers if mostly(h, VERSUS.fullmatch))
            if headed and not mostly(headed, two_teams):
                headed = None
            alone = "team1" not in columns
            if both := next(versus, headed if alone else None):
                columns["teams"] = both
    if "teams" in columns:
        own, _ = columns.pop("team1", None), columns.pop("team2", None)
        if own and own != columns["teams"]:
            columns.setdefault("own_team", own)
    elif team and guessed("team1") and "team2" not in columns:
        if fold(team) not in map(fold, table.cells(columns["team1"])):
            columns["team2"] = columns.pop("team1")
    elif "team1" not in columns and not (team and "team2" in columns):
        raise missing_column("team2" if team else "team1", table.headers)
    return columns


def _is_combat_score(cell: str) -> bool:
    return _MOST_ROUNDS < (number(cell) or 0) < 10_000


def _tells_scrims(header: str, cells: set[str]) -> bool:
    """A column headed Type may as well hold the stage, or how a round ended."""
    filled = [cell for cell in cells if cell.lower() not in MISSING and cell != header]
    if all(flag(cell) is not None for cell in filled):
        return not filled or "scrim" in simplified(header)
    worded = [cell for cell in filled if flag(cell) is None]
    return any(is_scrim(cell) or fold(cell).startswith("official") for cell in worded)
