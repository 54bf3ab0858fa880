"""Whether the values that the model gave to real changes of line-up came true."""

from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.common.cache.memory import kept
from spikerate.common.logits import logistic
from spikerate.common.scoring.calibration import Z_90
from spikerate.evaluate.rivals import hierarchy
from spikerate.model.layers import Layers
from spikerate.results.line_ups.squads import Squads
from spikerate.results.panel import NONE, Panel

FEWEST_SERIES = 30
_PRIOR_PRECISION = 0.01
"""A wide prior around a slope of zero keeps it finite when every change points the same way."""


class TransferCheck(NamedTuple):
    """The slope of the outcome on the predicted change, with its 90% interval.

    It is 1 if changes came true in full, and 0 if they meant nothing. With too few `series` in
    which a line-up had changed, it is None.
    """

    series: int
    slope: float | None = None
    low: float | None = None
    high: float | None = None


@kept(4)
def transfer_check(panel: Panel, layers: Layers) -> TransferCheck:
    """Each top-tier series is forecast twice: with the last fives, and with those who played."""
    if not panel.dated or "players" not in layers:
        return TransferCheck(0)
    last, played = (hierarchy(panel, 0, layers, announced).gaps for announced in (False, True))
    if last is None or played is None:
        return TransferCheck(0)
    change, wins = played[0] - last[0], panel.series[["wins1", "wins2"]].to_numpy(float)
    was, now = (Squads.expected(panel, announced=each).players for each in (False, True))
    joined = (now[:, :, None] != was[:, None]).all(axis=2).any(axis=1).reshape(-1, 2)
    known = (was != NONE).all(axis=1).reshape(-1, 2)
    changed = joined.any(axis=1) & known.all(axis=1) & np.isfinite(change)
    changed &= panel.in_tier(panel.top_tier)
    return slope_of(last[0, changed], change[changed], wins[changed])


def slope_of(gap: Floats, change: Floats, wins: Floats) -> TransferCheck:
    """A logistic regression of each series' maps won and lost on `change`, with `gap` as offset.

    The maps of a series are not independent, so the error is the sandwich estimate by series.
    """
    if len(gap) < FEWEST_SERIES:
        return TransferCheck(len(gap))
    slope, maps = 0.0, wins.sum(axis=1)
    for _ in range(20):  # Newton's method
        p = logistic(gap + slope * change)
        scores = change * (wins[:, 0] - maps * p)
        information = (change**2 * maps * p * (1 - p)).sum() + _PRIOR_PRECISION
        slope += float(np.clip((scores.sum() - _PRIOR_PRECISION * slope) / information, -1, 1))
    reach = float(Z_90 * np.sqrt((scores**2).sum() + _PRIOR_PRECISION) / information)
    return TransferCheck(len(gap), slope, slope - reach, slope + reach)
