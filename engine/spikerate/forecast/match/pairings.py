"""Every match-up among some teams at once, for a page that cannot ask the model."""

from collections.abc import Sequence

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.logits import logistic
from spikerate.forecast.forecaster import Forecaster, Interval
from spikerate.forecast.match.series import chance_on_equal_maps
from spikerate.results.panel import NONE

_AT_ONCE = 400


def every_pairing(
    forecaster: Forecaster, teams: Ints, lengths: Sequence[int], maps: Sequence[int]
) -> Floats:
    """What `predict_match` gives, with shape (pairs, occasions, 3): the chance, low and high.

    The pairs are positions in `teams`, in the order (1, 0), (2, 0), (2, 1), (3, 0) and so on.
    The occasions are a series of each length before its veto, and then each map.
    """
    strengths, pairs = forecaster.strengths(teams), np.transpose(np.tril_indices(len(teams), -1))
    table = np.empty((len(pairs), len(lengths) + len(maps), 3))
    for start in range(0, len(pairs), _AT_ONCE):
        first, second = pairs[start : start + _AT_ONCE].T
        lead, found = strengths[first] - strengths[second], []
        for number in (NONE, *maps):
            on_map = forecaster.map_gap(teams[first], teams[second], [number] * len(first))
            p = logistic((lead + forecaster.draws.of(on_map)).astype(float))
            found += [
                Interval.of(chance_on_equal_maps(p, length))
                for length in (lengths if number == NONE else [1])
            ]
        table[start : start + _AT_ONCE] = np.transpose(found, (2, 0, 1))
    return table
