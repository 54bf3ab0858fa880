"""From log odds to chances, also where the log odds are uncertain."""

import math

import numpy as np

from spikerate.common.arrays import Floats

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(9)


def logistic(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def expected_logistic(mean: Floats, variance: Floats) -> Floats:
    """The mean of the logistic of a Gaussian, by MacKay's (1992) approximation."""
    return logistic(mean / np.sqrt(1 + np.pi / 8 * variance))


def likely_gaps(mean: Floats, variance: Floats) -> Floats:
    """Gauss-Hermite points of each Gaussian gap, along a new last axis. See `averaged`."""
    return np.asarray(mean[:, None] + np.sqrt(np.maximum(variance, 0))[:, None] * _NODES)


def averaged(values: Floats) -> Floats:
    """The expectation of something computed at `likely_gaps`."""
    return np.asarray((values * (_WEIGHTS / _WEIGHTS.sum())).sum(axis=-1))


LOGITS_PER_POINT = math.log(10) / 400
