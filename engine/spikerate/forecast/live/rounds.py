"""The chance of a map from any round of it, by dynamic programming.

A round's log odds are an edge, a lean toward one side, and what carries over from this half's pistol
round and the last two rounds. Arrays over those three winners have shape (2, 2, 2, n), where index 1
means that team 1 won and the last axis runs over edges.
"""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.common.logits import logistic
from spikerate.results.scores import HALF, ROUNDS_TO_WIN

Score = tuple[int, int]

FITTED = Path(__file__).with_name("carry_over.json")
CARRY_OVER: Floats = np.array(list(json.loads(FITTED.read_text(encoding="utf-8")).values()))
"""For round 2, 3, 4 and any later one of a half: the worth of its pistol round and of the last two.

`python -m benchmarks.carry_over` fits it.
"""

_SIGNS = 2.0 * np.indices((2, 2, 2, 1))[:3] - 1


def attacks(played: int) -> int:
    """+1 if the team that attacked first does so after that many rounds, else -1."""
    swaps = played // HALF if played < 2 * HALF else played
    return -1 if swaps % 2 else 1


def carry_over_row(played: int) -> int | None:
    """Which row of `CARRY_OVER` applies. Pistol rounds and overtime start with level money."""
    return min(played % HALF, len(CARRY_OVER)) - 1 if played % HALF and played < 2 * HALF else None


def is_over(score: Score) -> bool:
    return max(score) >= ROUNDS_TO_WIN and abs(score[0] - score[1]) >= 2


class Rounds:
    """A map under each of some `edges`. `lean` is what team 1 gains on the side that it starts on."""

    def __init__(
        self, edges: Floats, lean: Floats | float, carry_over: Floats = CARRY_OVER
    ) -> None:
        self._chances = []
        for played in range(2 * HALF + 2):
            row = carry_over_row(played)
            carried = np.tensordot(np.zeros(3) if row is None else carry_over[row], _SIGNS, 1)
            self._chances.append(logistic(edges + attacks(played) * lean + carried))

    def next_round(self, score: Score) -> Floats:
        """Team 1's chance of the round that follows."""
        return self._chances[sum(_folded(score))]

    def value(self, score: Score) -> Floats:
        """Team 1's chance of the map."""
        if is_over(score):
            return np.full_like(self._chances[0], score[0] > score[1])
        return self._values[_folded(score)]

    @cached_property
    def _values(self) -> dict[Score, Floats]:
        first, second = self._chances[-2:]
        level = first * second / (first * second + (1 - first) * (1 - second))
        values: dict[Score, Floats] = {
            (HALF, HALF): level,
            (HALF + 1, HALF): second + (1 - second) * level,
        }
        values[HALF, HALF + 1] = second * level
        for played in reversed(range(2 * HALF)):
            for won in range(max(0, played - HALF), min(played, HALF) + 1):
                lost, p, after = played - won, self._chances[played], []
                for winner, score in enumerate([(won, lost + 1), (won + 1, lost)]):
                    then = np.full_like(p, winner) if is_over(score) else values[score]
                    pistol = [winner] * 2 if played % HALF == 0 else [0, 1]
                    after.append(then[pistol, winner][:, :, None])
                values[won, lost] = (1 - p) * after[0] + p * after[1]
        return values

    def history(self, score: Score, latest: Sequence[bool] = ()) -> Floats:
        """How likely each set of the three winners is at this score, over all the ways to reach it.

        `latest` says whether team 1 won each of the last rounds, as far as that is known.
        """
        won, lost = score[0] - sum(latest), score[1] - len(latest) + sum(latest)
        ways = self._ways[_folded((won, lost))]
        for played, winner in enumerate(latest, won + lost):
            ways = self._after(ways, played, int(winner))
        return np.asarray(ways / ways.sum(axis=(0, 1, 2)))

    @cached_property
    def _ways(self) -> dict[Score, Floats]:
        even = np.full_like(self._chances[0], 1 / 8)
        ways = {(0, 0): even, (HALF + 1, HALF): even, (HALF, HALF + 1): even}
        for won in range(HALF + 1):
            for lost in range(HALF + 1):
                for winner, score in enumerate([(won, lost + 1), (won + 1, lost)]):
                    if max(score) <= HALF:
                        reached = self._after(ways[won, lost], won + lost, winner)
                        ways[score] = ways.get(score, 0) + reached
        return ways

    def _after(self, ways: Floats, played: int, winner: int) -> Floats:
        if played >= 2 * HALF:
            return ways
        p, after = self._chances[played], np.zeros_like(ways)
        moved = (ways * (p if winner else 1 - p)).sum(axis=2)
        if played % HALF == 0:
            after[winner, winner] = moved.sum(axis=0)
        else:
            after[:, winner] = moved
        return after


def _folded(score: Score) -> Score:
    """Every round of overtime repeats the first two."""
    extra = max(min(score) - HALF, 0)
    return score[0] - extra, score[1] - extra


def edges_for(chances: Floats, lean: Floats, carry_over: Floats = CARRY_OVER) -> Floats:
    """The edge with which each map is won from 0-0 with the chance given, by bisection."""
    edges = np.zeros(len(chances))
    for halving in range(24):
        start = Rounds(edges, lean, carry_over).value((0, 0))[0, 0, 0]
        edges += np.sign(chances - start) / 2**halving
    return edges
