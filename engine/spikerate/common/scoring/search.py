"""The one search that tunes every model, ours and its rivals alike."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats

_MOST_STEPS = 12


class Knob(NamedTuple):
    """A setting to tune, with a Gaussian prior on its logarithm (or on itself, if `signed`).

    The prior keeps a short past from producing wild settings. A `spread` of 0 fixes the setting.
    """

    start: float
    spread: float
    signed: bool = False

    def at(self, distance: float) -> float:
        """The value that many prior standard deviations from the start."""
        step = self.spread * float(np.clip(distance, -8, 8))
        return self.start + step if self.signed else self.start * float(np.exp(step))


def search(
    losses: Callable[[dict[str, float]], Floats], knobs: Mapping[str, Knob], tolerance: float = 0.02
) -> dict[str, float]:
    """The settings with the least total loss, counted in nats, plus the knobs' priors.

    Gauss-Newton on the square roots of the single losses needs a few dozen passes over the data,
    where a search that sees only their sum needs hundreds. It stops when a step moves the settings
    by less than `tolerance` prior deviations. Several threads call `losses` at once.
    """
    from scipy.optimize import least_squares  # slow to import, and tuning is usually cached

    free = [name for name, knob in knobs.items() if knob.spread]

    def settings(point: Floats) -> dict[str, float]:
        distances = dict(zip(free, point.tolist(), strict=True))
        return {name: knob.at(distances.get(name, 0.0)) for name, knob in knobs.items()}

    def residuals(point: Floats) -> Floats:
        # The solver's first trust region is the length of its start, so it must not start at 0.
        distances = point - 1
        return np.concatenate([np.sqrt(2 * losses(settings(distances))), distances])

    if not free:
        return settings(np.zeros(0))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        found = least_squares(
            residuals,
            np.ones(len(free)),
            diff_step=1e-5,
            ftol=None,
            xtol=tolerance,
            max_nfev=_MOST_STEPS,
            workers=pool.map,
        )
    return {name: float(f"{value:.4g}") for name, value in settings(found.x - 1).items()}
