"""A Gaussian approximation to the posterior of the shocks, which preconditions the samplers.

Under the prior the shocks are standard normal. The posterior comes close to that again after two
steps: scaling each shock by its posterior deviation, and correcting the few directions in which
shocks trade off against each other. This is only a change of variables, so the draws stay exact.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize

from spikerate.common.arrays import Floats, Ints
from spikerate.inference.knots import Knots
from spikerate.model.likelihoods import log_likelihood, moments

_MOST_INFORMED = 1500


class Laplace(NamedTuple):
    """The shocks are about `mode + sd * u`, where `u` is standard normal.

    `informed` lists the shocks that the observations say most about. To correlate them,
    `u[informed]` is first multiplied by `I + V diag(stretch) V.T`, where `V` is `directions`.
    """

    mode: Floats
    sd: Floats
    informed: Ints
    directions: Floats
    stretch: Floats


def approximate(knots: Knots, count: int) -> Laplace:
    """Correct the `count` directions that scaling alone leaves furthest from standard normal."""
    size = len(knots.shock)
    paths = knots.paths.matrix(size)
    shared = knots.shared.matrix(size)
    weights = sparse.vstack(
        [rows.slope * (shared[rows.step] + rows.local.matrix(size)) for rows in knots.outcomes]
    ).tocsr()
    offset = weights @ (paths @ knots.start)
    weights = weights @ (paths @ sparse.diags_array(knots.shock))
    total = np.concatenate([rows.total for rows in knots.outcomes])
    trials = np.concatenate([rows.trials for rows in knots.outcomes])
    ends = np.cumsum([len(rows.step) for rows in knots.outcomes])[:-1]

    def likelihood(shock: Floats) -> tuple[float, Floats, Floats]:
        """Its logarithm, and the mean and variance of one trial of each row."""
        blocks = list(zip(knots.outcomes, np.split(offset + weights @ shock, ends), strict=True))
        value = sum(
            log_likelihood(eta, r.total, r.trials, r.likelihood.gaussian) for r, eta in blocks
        )
        mean, variance = np.hstack([moments(eta, rows.likelihood.gaussian) for rows, eta in blocks])
        return value, mean, variance

    def potential(shock: Floats) -> tuple[float, Floats]:
        """Minus the log posterior, and its gradient."""
        value, mean, _ = likelihood(shock)
        return float(shock @ shock) / 2 - value, shock + weights.T @ (trials * mean - total)

    mode = minimize(potential, np.zeros(size), jac=True, method="L-BFGS-B").x
    # The posterior precision at the mode is `I + root.T @ root`.
    root = weights  # scaled in place, being the largest thing that a fit holds
    root.data *= np.sqrt(trials * likelihood(mode)[2]).repeat(np.diff(root.indptr))

    sd = (1 + np.bincount(root.indices, root.data**2, size)) ** -0.5
    informed = np.sort(np.argsort(sd)[:_MOST_INFORMED])
    scaled = root[:, informed] @ sparse.diags_array(sd[informed])
    precision = (scaled.T @ scaled).toarray() + np.diag(sd[informed] ** 2)
    strengths, directions = np.linalg.eigh(precision)
    worst = np.argsort(-np.abs(np.log(strengths)))[:count]
    directions = np.ascontiguousarray(directions[:, worst], np.float32)
    return Laplace(mode, sd, informed, directions, strengths[worst] ** -0.5 - 1)
