"""The round score of a map, given the chance of winning it.

Rounds are independent given how the teams play that day, which varies from map to map. The edge per
round is set so that the map is won with the chance given, so scores agree with every other figure.
"""

from functools import cache
from math import comb

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.logits import averaged, likely_gaps, logistic
from spikerate.results.scores import DAY_SD, HALF, ROUNDS_TO_WIN

SCORES = (
    *(f"13–{lost}" for lost in range(HALF)),
    "Won in overtime",
    "Lost in overtime",
    *(f"{won}–13" for won in reversed(range(HALF))),
)
OVERTIME = [HALF, HALF + 1]


def score_distribution(p: Floats) -> Floats:
    """The chance of each of `SCORES` for each chance of the map, along a new last axis."""
    chances, table = _table()
    return np.stack([np.interp(p, chances, column) for column in table.T], axis=-1)


def score_position(score1: Floats, score2: Floats) -> Ints:
    """Where each real score stands in `SCORES`."""
    loser = np.minimum(np.minimum(score1, score2), HALF).astype(int)
    return np.where(score1 > score2, loser, len(SCORES) - 1 - loser)


@cache
def _table() -> tuple[Floats, Floats]:
    edges = np.linspace(-2.5, 2.5, 201)
    q = logistic(likely_gaps(edges, np.full(len(edges), DAY_SD**2)))

    def winning(q: Floats) -> list[Floats]:
        outright = [
            comb(HALF + lost, lost) * q**ROUNDS_TO_WIN * (1 - q) ** lost for lost in range(HALF)
        ]
        level = comb(2 * HALF, HALF) * (q * (1 - q)) ** HALF
        return [*outright, level * q**2 / (q**2 + (1 - q) ** 2)]

    table = averaged(np.array([*winning(q), *winning(1 - q)[::-1]])).T
    return table[:, :ROUNDS_TO_WIN].sum(axis=1), table
