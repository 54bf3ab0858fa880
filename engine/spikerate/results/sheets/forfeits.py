"""Rows for which nothing was played: a bye is left out, and a forfeit is set apart from the scores."""

from collections.abc import Mapping, Set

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
from spikerate.results.sheets.rows import Findings, Result, Row, listed_team, result_of

_SCORES = ("score1", "score2")
_RESULT = (*_SCORES, "score", "winner")
_BOTH_SIDES, _EITHER_SIDE = frozenset({1, 2}), frozenset({0})


def set_apart(rows: list[Row], columns: Mapping[str, str], findings: Findings) -> list[Row]:
    """Without byes. A forfeit's row is left with no result, so that it shows no shape.

    It gains `forfeited1` or `forfeited2`, and the league's score as `awarded1` and `awarded2`.
    """
    kept, one_sided = [], not {"team2", "teams"} & set(columns)
    by_position = any(row["forfeit"] == "2" for row in rows)
    for row in rows:
        if is_bye(row["team1"]) or is_bye(row["team2"]):
            findings.note([row], "a bye is not a match.", skipped=True)
            continue
        with findings.reading([row]):
            kept.append(_marked(row, one_sided=one_sided, by_position=by_position))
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


def _sides(*cells: str) -> set[int]:
    return {side for side, gave_up in enumerate(forfeits(*cells), 1) if gave_up}


def _named(row: Row, *, by_position: bool) -> Set[int]:
    """The sides that the `forfeit` cell blames."""
    cell, teams = row["forfeit"], _teams(row)
    named = cell if fold(cell) in teams else unmarked(cell)
    if named and fold(named) in teams:
        return {teams.index(fold(named)) + 1}
    if fold(named) in BOTH:
        return _BOTH_SIDES
    if cell.lower() in MISSING or flag(cell) is False:
        return set()
    if not named or (flag(cell) and not (by_position and cell == "1")) or fold(cell) == "x":
        return _EITHER_SIDE
    if side := listed_team(row, "forfeit"):
        return {side}
    raise BadCellError(
        f"the forfeit is {cell[:40]!r}. Name the team that forfeited, or write both."
    )


def _marked(row: Row, *, one_sided: bool, by_position: bool) -> Row:
    words = (row[field] for field in _RESULT if row[field] and not row[field].isdigit())
    if not row["forfeit"] and all(fold(word) in _teams(row) for word in words):
        return row
    rest = row.but()
    blamed = _sides(row["score1"], row["score2"]) | _named(row, by_position=by_position)
    for field in ("score", "winner"):
        cell = row[field]
        if fold(cell) in _teams(row) or score_line(cell):
            continue
        bare, sides = unmarked(cell), _sides(cell)
        if FORFEIT_MARK.search(cell) and (bare or not one_sided) and not (bare and sides):
            both = fold(bare) in BOTH or sides == _BOTH_SIDES
            blamed |= _BOTH_SIDES if both else _EITHER_SIDE
            rest[field] = "" if both else bare
        elif sides and (field == "score" or cell != "-1"):
            turned = is_forfeit(cell) and listed_team(row, "own_team") == 2
            blamed |= {3 - side for side in sides} if turned else sides
            rest[field] = ""
    if not blamed:
        return row
    rest |= {f: "" for f in _SCORES if (points(rest[f]) or 0) <= 0 and rest[f] != "0"}
    winner, *awarded = Result() if blamed >= _BOTH_SIDES else result_of(rest)
    if blamed == _EITHER_SIDE:
        if not winner:
            raise BadCellError(
                "it is a forfeit, but not whose. Write FF as that team's score, or give the winner."
            )
        blamed = {3 - winner}
    elif winner and winner in blamed and not any(awarded):
        raise BadCellError("the winner is the team that forfeited. Correct one.")
    cells = dict.fromkeys(_RESULT, "")
    for n, score in enumerate(awarded, 1):
        cells |= {f"forfeited{n}": "yes" if n in blamed else "", f"awarded{n}": str(score or "")}
    return row.but(**cells)
