"""From chances on single maps to chances in a series."""

from collections.abc import Mapping, Sequence
from functools import reduce
from math import comb

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.errors import SpikerateError

LONGEST = 9


def check_best_of(best_of: int) -> int:
    if best_of % 2 == 0 or not 1 <= best_of <= LONGEST:
        raise SpikerateError(
            f"A series cannot be a best of {best_of}. Use an odd number up to {LONGEST}, "
            "such as 1, 3 or 5."
        )
    return best_of


def score_chances(
    maps: Sequence[Floats], start: tuple[int, int] = (0, 0)
) -> dict[tuple[int, int], Floats]:
    """The chance of each final score, given the first team's chance on each map in order.

    The first maps, as many as the score to `start` from counts, are over.
    """
    needed = len(maps) // 2 + 1
    live: dict[tuple[int, int], Floats] = {start: np.ones_like(maps[0])}
    if needed in start:
        return live
    final: dict[tuple[int, int], Floats] = {}
    for p in maps[sum(start) :]:
        after: dict[tuple[int, int], Floats] = {}
        for (won, lost), chance in live.items():
            after[won + 1, lost] = after.get((won + 1, lost), 0) + chance * p
            after[won, lost + 1] = after.get((won, lost + 1), 0) + chance * (1 - p)
        final |= {score: chance for score, chance in after.items() if needed in score}
        live = {score: chance for score, chance in after.items() if needed not in score}
    return dict(sorted(final.items(), key=lambda item: item[0][1] - item[0][0]))


def series_chance(scores: Mapping[tuple[int, int], Floats]) -> Floats:
    """The first team's chance of winning, from the chance of each final score."""
    return np.asarray(sum(p * (won > lost) for (won, lost), p in scores.items()))


def chance_on_equal_maps(p: Floats, best_of: int) -> Floats:
    """`series_chance` when every map has the chance `p`: a sum over how many maps are lost."""
    needed, against = best_of // 2 + 1, 1 - p
    ways = np.zeros_like(p)
    for lost in reversed(range(needed)):
        ways = ways * against + comb(needed - 1 + lost, lost)
    return np.asarray(reduce(np.multiply, [p] * needed, ways))


def chance_by_format(p: Floats, best_of: Ints) -> Floats:
    """Series chances where series i, along axis 0, is a best of `best_of[i]` equal maps."""
    lengths = np.minimum(best_of | 1, LONGEST)
    chances = np.empty_like(p)
    for length in np.flatnonzero(np.bincount(lengths)):
        chances[lengths == length] = chance_on_equal_maps(p[lengths == length], int(length))
    return chances
