"""ArviZ's convergence checks as plain numbers. Only calls on which 0.23 and 1.x agree are used."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)
    import arviz


class Mixing(NamedTuple):
    rhat_max: float
    ess_min: float


def each_mixing(quantities: Floats) -> Floats:
    """Rank-normalised R-hat and bulk ESS, along a new first axis. NaN for what never varies.

    The last two axes of `quantities` are the chains and the draws.
    """
    found = np.full((2, *quantities.shape[:-2]), np.nan)
    for at in np.ndindex(quantities.shape[:-2]):
        if np.ptp(chains := quantities[at].astype(float)) > 1e-6:
            found[:, *at] = float(arviz.rhat(chains)), float(arviz.ess(chains, method="bulk"))
    return found


def worst(checks: Iterable[Floats]) -> Mixing:
    """The worst of several results of `each_mixing`."""
    rhat, ess = np.concatenate([each.reshape(2, -1) for each in checks], axis=1)
    varying = ~np.isnan(rhat)
    return Mixing(float(max(rhat[varying], default=1.0)), float(min(ess[varying], default=0.0)))


def mixing(quantities: Floats) -> Mixing:
    """The worst R-hat and bulk ESS. The shape is (quantities, chains, draws)."""
    return worst([each_mixing(quantities)])
