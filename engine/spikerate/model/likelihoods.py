"""How an outcome depends on a sum of effects.

Each likelihood is an exponential family in `eta = slope * sum`. A row of observations is `trials`
outcomes that add up to `total`: successes with log odds `eta`, or measurements with mean `eta`.
"""

from collections.abc import Mapping
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from spikerate.common.scoring.search import Knob

Settings = Mapping[str, float]


class Likelihood(NamedTuple):
    """A binomial, in which one trial counts for `weight`, or a Gaussian if it has an `sd`."""

    name: str
    slope: Knob | None = None
    weight: Knob | None = None
    sd: Knob | None = None

    @property
    def gaussian(self) -> bool:
        return self.sd is not None

    @property
    def knobs(self) -> dict[str, Knob]:
        """Its settings, under names such as `rounds.slope`."""
        fields = {"slope": self.slope, "weight": self.weight, "sd": self.sd}
        return {f"{self.name}.{field}": knob for field, knob in fields.items() if knob}

    def link(self, settings: Settings) -> tuple[float, float]:
        """The slope on the sum of effects, and what one trial counts for."""
        slope = settings[f"{self.name}.slope"] if self.slope else 1.0
        if self.gaussian:
            return slope, settings[f"{self.name}.sd"] ** -2
        return slope, settings[f"{self.name}.weight"] if self.weight else 1.0


def log_likelihood(eta: Any, total: Any, trials: Any, gaussian: bool, xp: ModuleType = np) -> Any:
    """Summed over rows, up to a constant. `xp` is NumPy or `jax.numpy`."""
    # Four times as fast as softplus, and log odds never come near overflowing it.
    cumulant = eta**2 / 2 if gaussian else xp.log(1 + xp.exp(eta))
    return eta @ total - cumulant @ trials


def moments(eta: Any, gaussian: bool) -> tuple[Any, Any]:
    """The mean and variance of one trial, which give the log likelihood's slope and curvature."""
    if gaussian:
        return eta, eta * 0 + 1
    p = 1 / (1 + np.exp(-eta))
    return p, p * (1 - p)
