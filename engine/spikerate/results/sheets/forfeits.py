"""Rows for which nothing was played: a bye is left out, and a forfeit is set apart from the scores."""

from collections.abc import Mapping

from spikerate.common.errors import Problem
from spikerate.common.names import fold
from spikerate.common.tables.cells import MISSING, BadCellError, flag, whole_number
from spikerate.common.tables.columns import simplified
from spikerate.common.tables.outcomes import (
    BOTH,
    FORFEIT_MARK,
    forfeits,
    is_bye,
    is_forfeit,
    points,
    says_forfeit,
    score_line,
    unmarked,
)
from spikerate.common.tables.table import Table
from spikerate.common.tables.vocabulary import REMARKS
from spikerate.results.records import MapResult
from spikerate.results.sheets.rows import Row, listed_team, result_of

_SCORES = ("score1", "score2")


def set_apart(
    rows: list[Row], columns: Mapping[str, str], problems: list[Problem], skipped: list[Row]
) -> list[Row]:
    """Without byes. A forfeit's row is left with no result, so that it shows no shape.

    It gains `forfeited1` or `forfeited2`, and the league's score as `awarded1` and `awarded2`.
    """
    kept, one_sided = [], not {"team2", "teams"} & set(columns)
    by_position = any(row["forfeit"] == "2" for row in rows)
    for row in rows:
        if is_bye(row["team1"]) or is_bye(row["team2"]):
            problems.append(Problem(f"Row {row.line}", "a bye is not a match."))
            continue
        try:
            kept.append(_marked(row, one_sided=one_sided, by_position=by_position))
        except BadCellError as error:
            problems.append(Problem(f"Row {row.line}", str(error)))
            skipped.append(row)
    return kept


def from_remarks(table: Table, rows: list[Row], columns: Mapping[str, str]) -> dict[str, str]:
    """Fill `forfeit` from a spare column of notes, where one says no more than who forfeited."""
    for header in table.headers:
        if simplified(header) in REMARKS and header not in columns.values():
            notes, found = dict(enumerate(table.cells(header), table.first_row)), False
            for row in rows:
                note = notes.get(row.line, "")
                if says_forfeit(note, _teams(row)):
                    row["forfeit"], found = note, True
            if found:
                return {"forfeit": header}
    return {}


def forfeit_of(row: Row) -> MapResult | None:
    """What `set_apart` found in the row, or in the rows that were joined into it."""
    first, second = bool(row["forfeited1"]), bool(row["forfeited2"])
    if not (first or second):
        return None
    if first and second:
        return MapResult(0, row["map"] or None, forfeit=True)
    one, other = (
        whole_number(row[f"awarded{n}"] or row[f"score{n}"], f"score{n}") or 0 for n in (1, 2)
    )
    if one != other and (one > other) == first:
        raise BadCellError(
            f"{row['team1' if first else 'team2']} forfeited, but wins {one}-{other}. Give the score "
            "that the league awarded, or name the team that forfeited."
        )
    played = MapResult(2 if first else 1, row["map"] or None, forfeit=True)
    return played if one == other else played._replace(score1=one, score2=other)


def _teams(row: Row) -> tuple[str, str]:
    return fold(row["team1"]), fold(row["team2"])


def _marked(row: Row, *, one_sided: bool, by_position: bool) -> Row:
    if (
        not any(
            row[field] and not row[field].isdigit() and fold(row[field]) not in _teams(row)
            for field in (*_SCORES, "score", "winner")
        )
        and not row["forfeit"]
    ):
        return row
    rest, (first, second), said = row.but(), forfeits(row["score1"], row["score2"]), False
    for field in ("score", "winner"):
        cell = row[field]
        if fold(cell) in _teams(row) or score_line(cell):
            continue
        bare, sides = unmarked(cell), forfeits(cell)
        if FORFEIT_MARK.search(cell) and (bare or not one_sided) and not (bare and any(sides)):
            both = fold(bare) in BOTH or all(sides)
            first, second, said, rest[field] = (
                first or both,
                second or both,
                True,
                "" if both else bare,
            )
        elif any(sides) and (field == "score" or cell != "-1"):
            own = sides[::-1] if is_forfeit(cell) and listed_team(row, "own_team") == 2 else sides
            first, second, rest[field] = first or own[0], second or own[1], ""
    cell = row["forfeit"]
    named = cell if fold(cell) in _teams(row) else unmarked(cell)
    if fold(named) in _teams(row) and named:
        side = _teams(row).index(fold(named)) + 1
    elif fold(named) in BOTH:
        first, second, side = True, True, None
    elif cell.lower() in MISSING or flag(cell) is False:
        side = None
    elif not named or (flag(cell) and not (by_position and cell == "1")) or fold(cell) == "x":
        side, said = None, True
    elif not (side := listed_team(row, "forfeit")):
        raise BadCellError(
            f"the forfeit is {cell[:40]!r}. Name the team that forfeited, or write both."
        )
    first, second = first or side == 1, second or side == 2
    if not (first or second or said):
        return row
    for field in _SCORES:
        if (points(rest[field]) or 0) <= 0 and rest[field] != "0":
            rest[field] = ""
    winner, *awarded = (None, None, None) if first and second else result_of(rest)
    if not (first or second):
        if not winner:
            raise BadCellError(
                "it is a forfeit, but not whose. Write FF as that team's score, or give the winner."
            )
        first, second = winner == 2, winner == 1
    elif winner and (winner == 1) == first and not any(awarded):
        raise BadCellError("the winner is the team that forfeited. Correct one.")
    cells = dict.fromkeys((*_SCORES, "score", "winner"), "")
    for n, gave_up, score in zip((1, 2), (first, second), awarded, strict=True):
        cells |= {f"forfeited{n}": "yes" if gave_up else "", f"awarded{n}": str(score or "")}
    return row.but(**cells)
