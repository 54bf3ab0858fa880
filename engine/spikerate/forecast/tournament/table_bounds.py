"""The best and the worst place in which each team of an unfinished table can end."""

from collections import Counter
from collections.abc import Mapping
from itertools import takewhile
from math import prod

import numpy as np

from spikerate.common.arrays import Ints
from spikerate.forecast.tournament.bracket import Pairing, Standings
from spikerate.forecast.tournament.tiebreaks import Game, ahead_of, counts

MOST_ENDINGS = 8192


def endings(ways: list[int]) -> Ints:
    """Every combination of steps that can each go that many ways: a row a step, a column an ending."""
    strides = np.cumprod([1, *ways])
    return np.asarray(np.arange(strides[-1]) // strides[:-1, None] % np.array(ways, int)[:, None])


def place_bounds(table: Standings, played: Mapping[Pairing, Game]) -> tuple[Ints, Ints]:
    """For each slot of the pot, counted from 0. A tie that scores would break can go either way.

    Every ending is tried if there are few. Otherwise each team's fewest points are set against each
    other's most.
    """
    left = [match for match in table.matches if match not in played]
    games = [played[match] for match in table.matches if match in played]
    ways = [2 if match.best_of % 2 else 3 for match in left]
    size = len(table.pot)
    if prod(ways) <= MOST_ENDINGS:
        leads = np.array([1, -1, 0])[endings(ways)]
        games += [Game(match.sides, lead[None]) for match, lead in zip(left, leads, strict=True)]
        rules = list(takewhile(lambda rule: counts(rule) == "series", table.tiebreakers))
        rank = ahead_of(table.pot, games, rules, prod(ways), table.scoring)
        return (rank[None] > rank[:, None]).sum(axis=1).min(axis=1), size - 1 - rank.min(axis=1)
    now = table.scoring.merit(table.pot, games)[:, 0]
    sides = Counter(slot for match in left for slot in match.sides)
    to_play = np.array([sides[slot] for slot in table.pot])
    low, high = (
        (now + to_play * each).round(3) for each in (table.scoring.loss, table.scoring.win)
    )
    return (low > high[:, None]).sum(axis=1), (high >= low[:, None]).sum(axis=1) - 1
