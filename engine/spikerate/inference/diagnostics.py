"""ArviZ's convergence checks as plain numbers. Only calls on which 0.23 and 1.x agree are used."""

import warnings
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats

with warnings.catch_warnings():
    warnings.simplefilter("ignore", FutureWarning)
    import arviz


class Mixing(NamedTuple):
    rhat_max: float
    ess_min: float


def mixing(quantities: Floats) -> Mixing:
    """The worst rank-normalised R-hat and bulk ESS. The shape is (quantities, chains, draws)."""
    varying = [chains.astype(float) for chains in quantities if np.ptp(chains) > 1e-6]
    return Mixing(
        max((float(arviz.rhat(chains)) for chains in varying), default=1.0),
        min((float(arviz.ess(chains, method="bulk")) for chains in varying), default=0.0),
    )
