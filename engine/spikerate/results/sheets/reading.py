"""From a user's table to series. Each row is understood or listed as a problem, never guessed."""

import hashlib
import itertools
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from spikerate.common.errors import Problem
from spikerate.common.names import fold
from spikerate.common.tables.cells import MISSING, BadCellError, number, read_dates, whole_number
from spikerate.common.tables.columns import missing_column
from spikerate.common.tables.table import Table
from spikerate.results import scores
from spikerate.results.merge import same_days
from spikerate.results.records import (
    MADE_UP,
    SHEET,
    SIDES,
    BoxScore,
    MapResult,
    Reading,
    Series,
    VetoStep,
)
from spikerate.results.sheets.fields import FIELDS, PER_PLAYER, split_list
from spikerate.results.sources import conventions

_Row = dict[str, str]
_MOST_PLAYERS = 10
_NEVER_NAMES = (
    "series_id",
    "map",
    "region1",
    "region2",
    "team1_id",
    "team2_id",
    "players1",
    "players2",
    "veto",
)
_SCORE = re.compile(r"""(?i)['=]?"?(?:([wl]) )?(\d{1,3}) ?[-–—−:/] ?(\d{1,3})"?(?: ?\(?ot\)?)?""")
_WORDS_FOR_TEAMS = (
    ["team1", "team2"], ["team 1", "team 2"], ["team a", "team b"], ["home", "away"],
    ["w", "l"], ["win", "loss"], ["won", "lost"], ["us", "them"],
)  # fmt: skip


def read_results(
    table: Table, columns: Mapping[str, str], date_order: str | None = None, team: str | None = None
) -> Reading:
    """`columns` maps each field that is present to its header.

    `team` is team 1 of a sheet that names only opponents.
    """
    if "winner" in columns and "team1" not in columns and not team:
        loser = next((header for header in table.headers if fold(header) == "loser"), None)
        columns = {**columns, "team1": columns["winner"], "team2": loser} if loser else columns
    _check_columns({"team1": team, **columns} if team else columns, table.headers)
    cells = {field: table.cells(header) for field, header in columns.items()}
    dates = read_dates(cells.get("date", []), date_order)
    blank = dict.fromkeys(FIELDS, "") | {"team1": (team or "").strip()}
    grouper, problems = _Grouper(), []
    for line, values in enumerate(zip(*cells.values(), strict=True), table.first_row):
        if not any(values) or list(values) == list(columns.values()):  # a header may repeat
            continue
        row = blank | dict(zip(cells, values, strict=True))
        notes: list[str] = []
        try:
            grouper.add(_series(row, dates, notes))
        except BadCellError as error:
            problems.append(Problem(f"Row {line}", str(error)))
        else:
            problems += [Problem(f"Row {line}", note, skipped=False) for note in notes]
    return Reading(grouper.series(), problems)


def _check_columns(columns: Mapping[str, str], headers: list[str]) -> None:
    for field in ("team1", "team2"):
        if field not in columns:
            raise missing_column(field, headers)
    for field in ("score1", "score2"):
        if field not in columns and not {"winner", "score"} & set(columns):
            raise missing_column(field, headers, "winner")


def _series(row: _Row, dates: Mapping[str, datetime], notes: list[str]) -> Series:
    """A series of one map."""
    for field in ("team1", "team2"):
        if fold(row[field]) in ("", "tbd"):
            raise BadCellError(f"{field} is {row[field] or 'empty'}. Fill in the team's name.")
    first, second = _identities(row["team1"], row["team2"], row["team1_id"], row["team2_id"])
    if first == second:
        raise BadCellError(f"{row['team1']} is listed against itself. Correct one of the teams.")
    row |= {field: "" for field in _NEVER_NAMES if row[field].lower() in MISSING - {"na"}}
    if (dates or row["date"]) and row["date"] not in dates:
        what = f"{row['date']!r} is not a date" if row["date"] else "the date is empty"
        raise BadCellError(f"{what}. Write it as YYYY-MM-DD.")
    veto = _veto(row["veto"], notes)
    optional: dict[str, Any] = {
        field: row[field] or None
        for field in ("event", "stage", "region1", "region2", "team1_id", "team2_id", "patch")
    }
    return Series(
        series_id=row["series_id"],
        played_at=dates.get(row["date"]),
        team1=row["team1"],
        team2=row["team2"],
        best_of=_optional_count(fold(row["best_of"]).removeprefix("bo"), "best_of", notes) or None,
        maps=(_map(row, veto, notes),),
        veto=veto,
        source=SHEET,
        **optional,
    )


def _identities(team1: str, team2: str, id1: str | None, id2: str | None) -> tuple[str, str]:
    if id1 and id2:
        return id1, id2
    return fold(team1), fold(team2)


def _map(row: _Row, veto: tuple[VetoStep, ...], notes: list[str]) -> MapResult:
    if pair := _SCORE.fullmatch(row["score"]):
        row = row | {"score1": row["score1"] or pair[2], "score2": row["score2"] or pair[3]}
        row["winner"] = row["winner"] or pair[1] or ""
    elif row["score"].lower() not in MISSING:
        field = "score1" if number(row["score"]) is not None else "winner"
        if field == "winner" and _listed_team(row, "score") is None:
            raise BadCellError(
                f"the score is {row['score'][:40]!r}. Write it as 13-7, in a cell formatted as text."
            )
        row = row | {field: row[field] or row["score"]}
    score1, score2 = whole_number(row["score1"], "score1"), whole_number(row["score2"], "score2")
    winner = _listed_team(row, "winner")
    if winner is None and row["winner"].lower() not in MISSING:
        raise BadCellError(f"the winner {row['winner']!r} is neither team. Name one of the two.")
    if score1 is not None and score2 is not None:
        if score1 == score2:
            raise BadCellError(f"{score1}-{score2} is a tie, and a map needs a winner.")
        if winner not in (None, 1 if score1 > score2 else 2):
            raise BadCellError(f"the winner and the score {score1}-{score2} disagree. Correct one.")
        winner = 1 if score1 > score2 else 2
        if not scores.is_possible(score1, score2):
            notes.append(f"no map can end {score1}-{score2}, so only its winner counts.")
    if winner is None:
        raise BadCellError("there is no result. Give both scores, or the winner.")

    name = row["map"].removesuffix("PICK").strip()
    picked_by = _listed_team(row, "picked_by") or conventions.picker(veto, name)
    played = MapResult(winner, name or None, score1, score2, picked_by)
    if any(row[field] for field in SIDES):
        played = conventions.with_sides(played, [_optional_count(row[f], f, notes) for f in SIDES])
        if played.attack1 is None:
            notes.append("the rounds by side do not make the score, so they are left out.")
    return played._replace(box_scores=(*_box_scores(row, 1, notes), *_box_scores(row, 2, notes)))


def _listed_team(row: _Row, field: str) -> int | None:
    """Which of the row's teams a cell names: by name, by id, or as 1 or 2."""
    if not row[field]:
        return None
    named = fold(row[field])
    for candidates in (
        [fold(row[team]) for team in ("team1", "team2")],
        [fold(row["team1_id"]), fold(row["team2_id"])],
        ["1", "2"],
        *_WORDS_FOR_TEAMS,
    ):
        if candidates.count(named) == 1:
            return candidates.index(named) + 1
    return None


def _optional_count(cell: str, field: str, notes: list[str]) -> int | None:
    try:
        return whole_number(cell, field)
    except BadCellError:
        notes.append(f"{field} is {cell!r}, not a count, so it is left out.")
        return None


def _box_scores(row: _Row, team: int, notes: list[str]) -> list[BoxScore]:
    lists = {field: split_list(row[f"{column}{team}"]) for column, field in PER_PLAYER.items()}
    names = [fold(name) for name in lists["player"] if name]
    if len(set(names)) < len(names) or max(map(len, lists.values())) > _MOST_PLAYERS:
        notes.append(f"players{team} repeats a player or lists too many, so it is left out.")
        return []
    lines = []
    for player, agent, *figures in itertools.zip_longest(*lists.values(), fillvalue=""):
        values: dict[str, Any] = dict(zip(list(lists)[2:], map(number, figures), strict=True))
        lines.append(BoxScore(team, player or None, None, agent or None, **values))
    return lines


def _veto(cell: str, notes: list[str]) -> tuple[VetoStep, ...]:
    steps = []
    for step in split_list(cell):
        match step.split():
            case ["1" | "2" as team, "ban" | "pick" as action, *name] if name:
                steps.append(VetoStep(int(team), action, " ".join(name)))
            case ["decider", *name] if name:
                steps.append(VetoStep(None, "decider", " ".join(name)))
            case _:
                notes.append(f"the veto is left out: {step!r} is not like '1 ban Bind'.")
                return ()
    return tuple(steps)


class _Grouper:
    """Joins rows into series: by `series_id`, else by the teams, time, event and stage."""

    def __init__(self) -> None:
        self._first: dict[tuple[object, ...], Series] = {}
        self._maps: dict[tuple[object, ...], list[MapResult]] = {}
        self._runs: dict[tuple[object, ...], int] = {}
        self._previous: tuple[object, ...] = ()

    def add(self, row: Series) -> None:
        teams = _identities(row.team1, row.team2, row.team1_id, row.team2_id)
        key: tuple[object, ...] = (row.series_id, *sorted(teams))
        if not row.series_id:
            key += (row.played_at, row.event and fold(row.event), row.stage and fold(row.stage))
            if row.played_at is None:
                # Without dates, only neighbouring rows can be told to be one series.
                self._runs[key] = self._runs.get(key, 0) + (key != self._previous)
                self._previous, key = key, (*key, self._runs[key])
            digest = hashlib.blake2b(repr(key).encode(), digest_size=8).hexdigest()
            row = row._replace(series_id=MADE_UP + digest)
        first = self._first.setdefault(key, row)
        if row.played_at and not same_days(row, first):
            key += (row.played_at.date(),)  # the id has been used again, for a later meeting
            first = self._first.setdefault(key, row)
        if _identities(first.team1, first.team2, first.team1_id, first.team2_id) != teams:
            row = row.swapped()
        if row.played_at and first.played_at and row.played_at < first.played_at:
            self._first[key] = first._replace(played_at=row.played_at)
        self._maps.setdefault(key, []).extend(row.maps)

    def series(self) -> list[Series]:
        return [first._replace(maps=tuple(self._maps[key])) for key, first in self._first.items()]
