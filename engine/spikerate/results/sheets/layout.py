"""A sheet's rows under their fields, with the teams, times and lists that they leave implied."""

from collections import Counter
from collections.abc import Mapping

from spikerate.common.dates import today
from spikerate.common.errors import ChoiceError
from spikerate.common.names import fold
from spikerate.common.tables.cells import (
    MISSING,
    name_separator,
    read_dates,
    split_names,
    with_time,
)
from spikerate.common.tables.checks import filled
from spikerate.common.tables.columns import match_columns, missing_column, simplified
from spikerate.common.tables.table import Table
from spikerate.results.identity.unnamed import UNNAMED
from spikerate.results.sheets.column_roles import columns_of
from spikerate.results.sheets.fields import FIELDS, PER_PLAYER, join_list
from spikerate.results.sheets.kinds import kind_of, known_map
from spikerate.results.sheets.map_rows import with_opponents
from spikerate.results.sheets.matches import fill_continued
from spikerate.results.sheets.proposal import OpenColumnsError, names_opponents
from spikerate.results.sheets.rows import Result, Row, result_or_none, rows_of, turn_to_team_1

_SAMPLE = 200


def laid_out(
    table: Table, chosen: Mapping[str, str], team: str | None, date_order: str | None
) -> tuple[dict[str, str], list[Row]]:
    """Each field's header, and the rows with their teams and times filled in."""
    team = (team or "").strip()
    columns = columns_of(table, chosen, team)
    rows = rows_of(table, columns, team)
    _tidy(rows, columns)
    fill_continued(rows)
    if "date" in columns:
        _add_times(rows, columns["date"], date_order)
    alone = "team2" not in columns and "teams" not in columns
    paired = alone and "team1" in columns
    if paired and not (_are_paired(rows) and 2 * with_opponents(rows) > len(rows)):
        missing = missing_column("team2", table.headers)
        raise ChoiceError(
            missing.cause,
            f"Name it with --column team2=HEADER or, if {columns['team1']} lists your opponents "
            "or only your team, give --team NAME.",
        )
    if alone and not paired:
        for row in rows:
            if result_or_none(row) != Result() or row["map1_score"] or row["round"]:
                row["team2"] = UNNAMED
    if not {"winner", "score", "map1_score"} & set(columns) and not any(r["score"] for r in rows):
        opposed = paired or "own_team" in columns
        lacking = [f for f in ("score1", "score2")[: 2 - opposed] if f not in columns]
        if lacking and (len(lacking) < 2 - opposed or not _is_schedule(table, columns, rows)):
            raise missing_column(lacking[0], table.headers, "winner")
        headed = match_columns(table.headers, FIELDS, chosen).keys() & {"team1", "team2", "teams"}
        if lacking and not headed and "team1" in columns and not any(map(_lies_ahead, rows)):
            first = columns["team1"]
            raise OpenColumnsError(
                f"No column holds a result: either {first[:40]!r} names the winners, or it is "
                "team 1 in a list of fixtures.",
                [{"winner": first}, {"team1": first}],
            )
    guessed = "winner" in columns and "winner" not in chosen and "team1" in columns
    if guessed and kind_of(table.cells(columns["winner"], _SAMPLE)) == "verdict":
        _from_own_side(rows, columns, team)
    return columns, rows


def _tidy(rows: list[Row], columns: Mapping[str, str]) -> None:
    """Maps get their usual spelling, and lists their usual separator."""
    for field in {"map", *(f for f in columns if f.endswith("_name"))} & set(columns):
        usual = {cell: known_map(cell) or cell for cell in {row[field] for row in rows}}
        for row in rows:
            row[field] = usual[row[field]]
    for team in "12":
        marks = [name_separator(row[f"{f}{team}"] for row in rows) for f in ("players", "agents")]
        for field in {f"{each}{team}" for each in PER_PLAYER} & set(columns):
            own = marks[field.startswith("agents")] or marks[0]
            if own and not any("|" in row[field] for row in rows):
                for row in rows:
                    row[field] = join_list(split_names(row[field], own)) or ""


def _from_own_side(rows: list[Row], columns: Mapping[str, str], team: str) -> None:
    """In one team's list of home and away matches, a win may be that team's wherever it stands."""
    sample = rows[:_SAMPLE]
    if names_opponents(columns.get("team2", "opponent")) or "own_team" in columns:
        return
    seen = Counter(fold(row[field]) for row in sample for field in ("team1", "team2"))
    own = next((name for name, count in seen.items() if count == len(sample)), None)
    away = [row for row in rows if fold(row["team2"]) == (fold(team) or own)]
    if not (own and away and (team or len(seen) > 2)) or (team and seen[fold(team)] < len(sample)):
        return
    stated = [result_or_none(row) for row in away]
    if all(result and result.score2 is not None for result in stated):
        return  # the scores bear out team 1's point of view
    if not team and any(result and result.winner for result in stated):
        name, header = away[0]["team2"], columns["winner"]
        raise OpenColumnsError(
            f"{name} plays in every row, so {header[:40]!r} may be its result, or that of the "
            f"team in {columns['team1'][:40]!r}.",
            [{"winner": header}],
            f'--team "{name}"',
        )
    for row in away:
        turn_to_team_1(row, own_score=False)


def _is_schedule(table: Table, columns: Mapping[str, str], rows: list[Row]) -> bool:
    """A list of fixtures has no unused column that might hold results. A match ahead has none."""
    ahead = [row.line - table.first_row for row in rows if _lies_ahead(row)]
    for header in (header for header in table.headers if header not in columns.values()):
        cells = table.cells(header)
        counts_weeks = simplified(header) in ("week", "wk", "matchday", "match", "no")
        telling = kind_of(cells[:_SAMPLE]) in ("count", "score", "flag", "verdict")
        if telling and not counts_weeks and not filled(cells[position] for position in ahead):
            return False
    return "date" in columns


def _lies_ahead(row: Row) -> bool:
    return row["time"][:10] > today().isoformat()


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
    for row in rows:
        day = dates.get(row["date"])
        row["time"] = with_time(day, row["time"]).isoformat() if day else ""
    undated = [row for row in rows if not row["time"] and result_or_none(row) != Result()]
    odd = next((row for row in undated if row["date"].lower() not in MISSING), None)
    if 2 * len(undated) > len(rows) > 1 and (dates or odd):
        example = f"row {odd.line} has {odd['date'][:40]!r}" if odd else "they are empty"
        raise ChoiceError(
            f"Most rows have no date with a day, month and year in {header[:40]!r}: {example}.",
            "Write them as YYYY-MM-DD, or import without dates with --column date= (left empty).",
        )
