"""The tables of a real event, in the order that its tie-breakers give."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from spikerate.forecast.tournament.tiebreaks import OUTSIDE, Game, ahead_of
from spikerate.results.events.phases import Group, Meeting, Phase

LEVEL = "level"
"""In place of a tie-breaker, where none separates two teams."""

_COUNTS = ["played", "wins", "draws", "losses", "maps_won", "maps_lost", "to_play"]
_COLUMNS = ["phase", "group", "place", "team", *_COUNTS, "map_diff", "round_diff"]


def standings(phases: Iterable[Phase], tiebreakers: Sequence[str]) -> pd.DataFrame:
    """One row for each team in each phase, best first.

    `tiebreak` is the rule that put a team above the next. A bracket has no places: its teams are in
    order of how long they lasted, and `latest` says how each one's last series went.
    """
    rows = []
    for phase in phases:
        for group in phase.groups:
            own = _bracket(phase) if phase.kind == "bracket" else _table(phase, group, tiebreakers)
            rows += [{"phase": phase.name, "group": group.name} | row for row in own]
    table = pd.DataFrame(rows, columns=[*_COLUMNS, "tiebreak", "latest"])
    return table.astype({"place": "Int64", "round_diff": "Int64"})


def _table(phase: Phase, group: Group, tiebreakers: Sequence[str]) -> Iterator[dict[str, object]]:
    records = _records(group.teams, phase.meetings)
    games = list(_games(group.teams, phase.meetings))
    # Of two teams with as many wins, the one that needed fewer series has the better record.
    merits = {team: [2 * r["wins"] + r["draws"], -r["played"]] for team, r in records.items()}
    for used in range(1, len(tiebreakers) + 1):
        if len(set(map(tuple, merits.values()))) < len(merits):
            ahead = ahead_of(len(merits), games, tiebreakers[:used])[:, 0]
            for merit, count in zip(merits.values(), ahead.tolist(), strict=True):
                merit.append(count)
    order = sorted(sorted(merits, key=str.casefold), key=merits.__getitem__, reverse=True)
    rules = [None, None, *tiebreakers]
    above = {
        team: next(
            (rules[n] for n, merit in enumerate(merits[team]) if merit != merits[below][n]),
            LEVEL if records[team]["played"] else None,
        )
        for team, below in pairwise(order)
    }
    place = 1
    for number, team in enumerate(order):
        if number and merits[team] != merits[order[number - 1]]:
            place = number + 1
        yield _row(team, records[team]) | {"place": place, "tiebreak": above.get(team)}


def _bracket(phase: Phase) -> Iterator[dict[str, object]]:
    records = _records(phase.groups[0].teams, phase.meetings)
    last = {team: (n, m) for n, m in enumerate(phase.meetings) if m.played for team in m.teams}

    def lasted(team: str) -> tuple[bool, int]:
        position, meeting = last.get(team, (0, None))
        if meeting and team in meeting.losers and not records[team]["to_play"]:
            return True, -position
        return False, records[team]["losses"]

    for team in sorted(records, key=lasted):
        latest = _told(team, last[team][1]) if team in last else None
        yield _row(team, records[team]) | {"latest": latest}


def _told(team: str, meeting: Meeting) -> str:
    verb = "Beat" if meeting.winner == team else "Lost to" if meeting.winner else "Drew with"
    if team in meeting.forfeit:
        verb = "Forfeited against"
    told = f"{verb} {meeting.teams[meeting.team1 == team]}"
    return f"{told}, {meeting.round}" if meeting.round else told


def _row(team: str, record: dict[str, int]) -> dict[str, object]:
    unknown = record["played"] and not record["scored"]
    return {
        "team": team,
        **{key: record[key] for key in _COUNTS},
        "map_diff": record["maps_won"] - record["maps_lost"],
        "round_diff": None if unknown else record["round_diff"],
    }


def _records(teams: Sequence[str], meetings: Sequence[Meeting]) -> dict[str, dict[str, int]]:
    records = {team: dict.fromkeys([*_COUNTS, "round_diff", "scored"], 0) for team in teams}
    for meeting in meetings:
        for side, team in enumerate(meeting.teams):
            if (record := records.get(team)) is None:
                continue
            record["played" if meeting.maps else "to_play"] += 1
            if meeting.maps:
                won, lost = meeting.maps[side], meeting.maps[1 - side]
                otherwise = "losses" if team in meeting.losers else "draws"
                record["wins" if team == meeting.winner else otherwise] += 1
                record["maps_won"] += won
                record["maps_lost"] += lost
            if meeting.rounds:
                record["round_diff"] += meeting.rounds[side] - meeting.rounds[1 - side]
                record["scored"] += 1
    return records


def _games(teams: Sequence[str], meetings: Sequence[Meeting]) -> Iterator[Game]:
    rows = {team: row for row, team in enumerate(teams)}
    for meeting in meetings:
        one, other = (rows.get(team, OUTSIDE) for team in meeting.teams)
        if meeting.maps and (one, other) != (OUTSIDE, OUTSIDE):
            maps, rounds = (a - b for a, b in (meeting.maps, meeting.rounds or (0, 0)))
            series = (meeting.team2 in meeting.losers) - (meeting.team1 in meeting.losers)
            leads = np.array([[series], [maps], [rounds]], np.int32)
            yield Game(one, other, *leads)._replace(both_lost=len(meeting.losers) == 2)
