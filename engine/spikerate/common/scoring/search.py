"""The one search that tunes every model, ours and its rivals alike."""

import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.linalg import norm

from spikerate.common.arrays import Floats

_MOST_STEPS, _NUDGE = 12, 1e-5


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
    by less than `tolerance` prior deviations each. Several threads call `losses` at once.
    """
    from scipy.optimize import least_squares  # slow to import, and tuning is usually cached

    free = [name for name, knob in knobs.items() if knob.spread]

    def settings(point: Floats) -> dict[str, float]:
        distances = dict(zip(free, point.tolist(), strict=True))
        return {name: knob.at(distances.get(name, 0.0)) for name, knob in knobs.items()}

    @lru_cache(maxsize=1)
    def residuals(*point: float) -> Floats:
        # The solver's first trust region is the length of its start, so it must not start at 0.
        distances = np.array(point) - 1
        return np.concatenate([np.sqrt(2 * losses(settings(distances))), distances])

    visited: list[Floats] = []

    def slopes(point: Floats) -> Floats:
        here = residuals(*point)
        if visited and norm(point - visited[-1]) < tolerance * norm(visited[-1]):
            return np.zeros((len(here), len(point)))  # the solver asks, and then stops regardless
        visited.append(point.copy())
        nearby = pool.map(residuals, *(point + _NUDGE * np.eye(len(point))).T)
        return np.column_stack([(there - here) / _NUDGE for there in nearby])

    if not free:
        return settings(np.zeros(0))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
        found = least_squares(
            lambda point: residuals(*point),
            np.ones(len(free)),
            slopes,
            ftol=None,
            xtol=tolerance,
            max_nfev=_MOST_STEPS,
        )
    return {name: float(f"{value:.4g}") for name, value in settings(found.x - 1).items()}
