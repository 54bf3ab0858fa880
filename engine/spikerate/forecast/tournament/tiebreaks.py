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


class Game(NamedTuple):
    """A series between two teams, either of which may be outside the table.

    `leads` are the first team's in series, maps and rounds: one number each, or one for each run.
    The lead in series is 1 for a win, 0 for a draw and -1.
    """

    sides: Sequence[Hashable]
    leads: Sequence[int] | Ints
    both_lost: bool = False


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
    teams: Sequence[Hashable], games: Iterable[Game], tiebreakers: Sequence[str], runs: int = 1
) -> Ints:
    """How many teams each is ahead of, with shape (teams, runs). Teams that are level have the same."""
    *_, (_, rank) = partings(teams, games, tiebreakers, runs)
    return rank


def partings(
    teams: Sequence[Hashable], games: Iterable[Game], tiebreakers: Sequence[str], runs: int = 1
) -> Iterator[tuple[str | None, Ints]]:
    """`ahead_of` by series won, and again after each rule that parts some teams. It changes in place.

    A draw counts as half a win. A head-to-head rule counts only the games among teams that are
    level. Once a rule has parted some, those that are still level start again from the first rule.
    """
    row = {team: number for number, team in enumerate(teams)}
    own = [([row.get(t, _OUTSIDE) for t in g.sides], g) for g in games if row.keys() & g.sides]
    points = np.zeros((len(row) + 1, runs), np.int32)  # the last row collects what is outside
    for (one, other), game in own:
        if not game.both_lost:
            points[one] += 1 + game.leads[0]
            points[other] += 1 - game.leads[0]
    rank = beaten(points[:-1])
    yield None, rank

    def parted(rule: str, among: Ints, before: Ints) -> Ints:
        gain, counted = np.zeros((len(points), len(among)), np.int32), _LEADS.index(counts(rule))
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
