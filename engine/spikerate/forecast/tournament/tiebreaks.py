"""The order of a table, for real results and for many simulated runs at once."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.names import choose_one

VCT = ("head-to-head", "head-to-head-maps", "head-to-head-rounds", "maps", "rounds")
"""Every tie-breaker, in the order of the VCT leagues."""

_LEADS = ("series", "maps", "rounds")
_OUTSIDE = -1
_PARTS = 1000
"""Points are added in thousandths, so that teams are level whatever the order of their series."""
_BELOW_ALL = 1e9


class Game(NamedTuple):
    """A series between two teams, either of which may be outside the table.

    `leads` are the first team's in series, maps and rounds: one number each, or one for each run.
    The lead in series is 1 for a win, 0 for a draw and -1.
    """

    sides: Sequence[Hashable]
    leads: Sequence[int] | Ints
    both_lost: bool = False


class Scoring(NamedTuple):
    """What a series is worth in a table, the points that teams are `docked`, and who has `withdrawn`."""

    win: float = 1
    draw: float = 0.5
    loss: float = 0
    docked: tuple[tuple[Hashable, float], ...] = ()
    withdrawn: tuple[Hashable, ...] = ()

    @property
    def is_by_record(self) -> bool:
        """Whether a team's points say no more than its wins and draws do."""
        return self[:4] == BY_RECORD[:4]

    def points(self, teams: Sequence[Hashable], games: Iterable[Game], runs: int = 1) -> Floats:
        """With shape (teams, runs). A forfeit is a loss."""
        row = {team: number for number, team in enumerate(teams)}
        worth = np.rint(np.array([self.draw, self.win, self.loss]) * _PARTS).astype(np.int32)
        parts = np.zeros((len(row) + 1, runs), np.int64)  # the last row collects what is outside
        for game in games:
            for team, way in zip(game.sides, (1, -1), strict=True):
                parts[row.get(team, _OUTSIDE)] += worth[
                    -1 if game.both_lost else way * game.leads[0]
                ]
        for team, lost in self.docked:
            parts[row.get(team, _OUTSIDE)] -= round(lost * _PARTS)
        return parts[:-1] / _PARTS

    def merit(self, teams: Sequence[Hashable], games: Iterable[Game], runs: int = 1) -> Floats:
        """The points, except that a team that has withdrawn is below any that has not."""
        merit = self.points(teams, games, runs)
        merit[[team in self.withdrawn for team in teams]] -= _BELOW_ALL
        return merit


BY_RECORD = Scoring()


def parse_tiebreakers(typed: Iterable[object]) -> tuple[str, ...]:
    names = ("-".join(str(name).replace("_", " ").split()) for name in typed)
    return tuple(dict.fromkeys(choose_one(name, "tie-breaker", VCT) for name in names))


def chosen_tiebreakers(typed: str | Iterable[str] | None) -> tuple[str, ...]:
    """From a sequence, a comma list or the word none. Without a choice they are VCT's."""
    if isinstance(typed, str):
        typed = typed.strip(", ").split(",") if typed.strip().casefold() != "none" else ()
    return VCT if typed is None else parse_tiebreakers(typed)


def counts(tiebreaker: str) -> str:
    """Which of the leads of a `Game` it adds up."""
    return tiebreaker.removeprefix("head-to-head").strip("-") or "series"


def ahead_of(
    teams: Sequence[Hashable],
    games: Iterable[Game],
    tiebreakers: Sequence[str],
    runs: int = 1,
    scoring: Scoring = BY_RECORD,
) -> Ints:
    """How many teams each is ahead of, with shape (teams, runs). Teams that are level have the same."""
    *_, (_, rank) = partings(teams, games, tiebreakers, runs, scoring)
    return rank


def partings(
    teams: Sequence[Hashable],
    games: Iterable[Game],
    tiebreakers: Sequence[str],
    runs: int = 1,
    scoring: Scoring = BY_RECORD,
) -> Iterator[tuple[str | None, Ints]]:
    """`ahead_of` by points, and again after each rule that parts some teams. It changes in place.

    A head-to-head rule counts only the games among teams that are level. Once a rule has parted
    some, those that are still level start again from the first rule.
    """
    row = {team: number for number, team in enumerate(teams)}
    own = [([row.get(t, _OUTSIDE) for t in g.sides], g) for g in games if row.keys() & g.sides]
    rank = beaten(scoring.merit(teams, (game for _, game in own), runs))
    yield None, rank

    def parted(rule: str, among: Ints, before: Ints) -> Ints:
        gain, counted = np.zeros((len(row) + 1, len(among)), np.int32), _LEADS.index(counts(rule))
        for (one, other), game in own:
            lead = game.leads[counted]
            lead = lead.take(among) if isinstance(lead, np.ndarray) else lead
            if rule.startswith("head-to-head"):
                if _OUTSIDE in (one, other):
                    continue
                lead = lead * (before[one] == before[other])
            gain[one] += lead
            gain[other] -= lead
        return beaten(before * (2 * np.abs(gain).max() + 1) + gain[:-1])

    pairs, next_rule = len(row) * (len(row) - 1) // 2, np.zeros(runs, int)
    while (waiting := (rank.sum(axis=0) < pairs) & (next_rule < len(tiebreakers))).any():
        number = next_rule[waiting].min()
        among = np.flatnonzero(waiting & (next_rule == number))
        after = parted(tiebreakers[number], among, before := rank.take(among, axis=1))
        moved = (after != before).any(axis=0)
        rank[:, among], next_rule[among] = after, np.where(moved, 0, number + 1)
        if moved.any():
            yield tiebreakers[number], rank


def beaten(merit: Ints | Floats) -> Ints:
    """How many rows each is above, in each column."""
    below = np.zeros(merit.shape, np.int32)
    for row in merit:
        below += merit > row
    return below
