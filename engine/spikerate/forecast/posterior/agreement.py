"""How far one method's answers are from another's."""

from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Ints
from spikerate.common.logits import logistic
from spikerate.forecast.forecaster import Forecaster, Interval


class Agreement(NamedTuple):
    """Over pairs of active teams, on one map before the veto.

    `points` is the mean distance between the two chances, in percentage points. `width` is the
    mean width of the 90% intervals, as a multiple of the reference's.
    """

    points: float
    width: float

    def __str__(self) -> str:
        change = f"{abs(self.width - 1):.0%} {'narrower' if self.width < 1 else 'wider'}"
        return f"chances differ by {self.points:.1f} points on average, and intervals are {change}"


def agreement(forecaster: Forecaster, reference: Forecaster) -> Agreement:
    ours, theirs = (_pair_chances(each, reference.busiest) for each in (forecaster, reference))
    return Agreement(
        points=100 * float(abs(ours.mean - theirs.mean).mean()),
        width=float((ours.high - ours.low).mean() / (theirs.high - theirs.low).mean()),
    )


def _pair_chances(forecaster: Forecaster, teams: Ints) -> Interval:
    strengths = forecaster.strengths(teams)
    rows = [Interval.of(logistic(strengths[i] - strengths[:i])) for i in range(1, len(teams))]
    return Interval._make(map(np.concatenate, zip(*rows, strict=True)))
