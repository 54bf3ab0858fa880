"""Do the teams given 70% win 70% of the time?

Forecasts are read from the favourite's side, because some files list the winner first.
"""

import numpy as np
import pandas as pd

from spikerate.common.arrays import Bools, Floats

Z_90 = 1.6448536269514722


def for_favourite(p: Floats, won: Bools) -> tuple[Floats, Floats]:
    """The favourite's chance and whether it won. Exactly 50% has no favourite, and is left out."""
    called = p != 0.5
    return np.maximum(p, 1 - p)[called], ((p > 0.5) == won)[called].astype(float)


def wilson(successes: Floats, n: Floats) -> tuple[Floats, Floats]:
    """The 90% Wilson (1927) interval of a proportion."""
    centre = (successes + Z_90**2 / 2) / (n + Z_90**2)
    half = Z_90 * np.sqrt(successes * (n - successes) / n + Z_90**2 / 4) / (n + Z_90**2)
    return centre - half, centre + half


def _binned(chance: Floats, outcome: Floats, bins: int) -> tuple[Floats, Floats, Floats]:
    """Per occupied bin from 0 to 100%: the calls, the wins expected and the wins seen."""
    index = np.minimum((chance * bins + 1e-9).astype(int), bins - 1)
    ones = np.ones(len(chance))
    n, expected, wins = (np.bincount(index, w, bins) * 1.0 for w in (ones, chance, outcome))
    return n[n > 0], expected[n > 0], wins[n > 0]


def reliability(p: Floats, won: Bools, bins: int = 10) -> pd.DataFrame:
    """Per occupied bin: `forecast, observed, n`, and `low, high` of `observed`."""
    n, expected, wins = _binned(*for_favourite(p, won), bins)
    low, high = wilson(wins, n)
    columns = {"forecast": expected / n, "observed": wins / n, "low": low, "high": high}
    return pd.DataFrame(columns | {"n": n.astype(int)})


def expected_calibration_error(p: Floats, won: Bools, *, as_listed: bool = False) -> float:
    """The mean distance between forecast and outcome, over bins ten points wide.

    `as_listed` bins the first team's chance instead of the favourite's, as the 2023 study did.
    """
    _, expected, wins = _binned(*((p, won * 1.0) if as_listed else for_favourite(p, won)), 10)
    return float(abs(expected - wins).sum() / max(len(p), 1))


def calibration_slope(p: Floats, won: Bools) -> float:
    """The factor on the forecasts' log odds that would have scored best (Cox, 1958).

    1 is calibrated and less is over-confident. NaN when no finite factor is best.
    """
    clipped = np.clip(np.where(won, p, 1 - p), 1e-9, 1 - 1e-9)
    odds = np.log(clipped / (1 - clipped))
    if not ((odds > 0).any() and (odds < 0).any()):
        return float("nan")
    from scipy.optimize import brentq  # slow to import, and most commands never need it
    from scipy.special import expit

    # The log loss is convex in the slope, so its minimum is where its derivative is zero.
    return float(brentq(lambda slope: odds @ expit(-slope * odds), -1e18, 1e18, maxiter=500))
