"""The points that each team has in each run of a season, and the order that they give."""

from collections.abc import Sequence

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.forecast.season.played import Played
from spikerate.forecast.season.rules import HEAD_TO_HEAD, WINS, SeasonEvent, finishers
from spikerate.forecast.tournament.bracket import Bracket
from spikerate.forecast.tournament.tiebreaks import beaten


def awards(event: SeasonEvent, bracket: Bracket) -> list[tuple[int, float]]:
    """Each slot that is worth points to the team in it."""
    wins = [(m.winner, event.points_per_win) for m in bracket.matches if m in bracket.in_tables]
    return [
        each for each in (*zip(finishers(bracket), event.points, strict=False), *wins) if each[1]
    ]


def earned(events: Sequence[Played], teams: int) -> Floats:
    """Each team's points from the wins and places that are settled."""
    points = np.zeros(teams)
    for played in events:
        for slot, worth in awards(played.event, played.state.bracket):
            if slot in played.state.known:
                points[played.teams_in(slot)[0]] += worth
    return points


def totals(events: Sequence[Played], teams: int, runs: int) -> Floats:
    """Each team's points after these events, with shape (teams, runs)."""
    points = np.zeros((teams, runs), np.float32)
    for played in events:
        played.award(awards(played.event, played.state.bracket), points)
    return points


def order_on_points(
    events: Sequence[Played], among: Ints, tiebreakers: Sequence[str], points: Floats
) -> Ints:
    """How many of the teams `among` each is ahead of, by run. Level teams have the same number."""
    rank = beaten(points[among])
    events = [each for each in events if np.isin(each.present, among).any()]
    for rule in tiebreakers:
        gain = np.zeros(points.shape, np.float32)
        for played in events:
            bracket = played.state.bracket
            if rule == WINS:
                played.award([(match.winner, 1) for match in bracket.in_tables], gain)
            elif rule == HEAD_TO_HEAD:
                _among_equals(played, among, rank, gain)
            elif rule == played.event.id:
                shared = enumerate(reversed(bracket.ranking), 1)
                played.award([(slot, n) for n, slots in shared for slot in slots], gain)
        own = gain[among]
        rank = beaten(rank * (2 * np.abs(own).max() + 1) + own)
    return rank


def _among_equals(played: Played, among: Ints, rank: Ints, gain: Floats) -> None:
    """Add the series won less those lost against teams of the same rank."""
    runs = np.arange(played.runs)
    level = np.repeat(-1 - np.arange(len(gain), dtype=np.int16)[:, None], len(runs), axis=1)
    level[among] = rank  # those outside are level with no one
    for match in played.state.bracket.matches:
        winner, loser = played.teams_in(match.winner), played.teams_in(match.loser)
        tied = np.flatnonzero(level[winner, runs] == level[loser, runs])
        gain[winner[tied], tied] += 1
        gain[loser[tied], tied] -= 1
