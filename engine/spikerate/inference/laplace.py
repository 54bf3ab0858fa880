"""A Gaussian approximation to the posterior of the shocks, which preconditions the samplers.

Under the prior the shocks are standard normal. The posterior comes close to that again after two
steps: scaling each shock by its posterior deviation, and correcting the few directions in which
shocks trade off against each other. This is only a change of variables, so the draws stay exact.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from spikerate.common.arrays import Floats, Ints
from spikerate.inference.knots import Knots
from spikerate.model.observations import Family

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
    weights = weights @ paths @ sparse.diags_array(knots.shock)
    total = np.concatenate([rows.total for rows in knots.outcomes])
    trials = np.concatenate([rows.trials for rows in knots.outcomes])
    families = [np.full(len(rows.step), rows.family) for rows in knots.outcomes]
    gaussian = np.concatenate(families) == Family.FORM

    def potential(shock: Floats) -> tuple[float, Floats]:
        """Minus the log posterior, and its gradient."""
        predictor = offset + weights @ shock
        cumulant = np.where(gaussian, predictor**2 / 2, np.logaddexp(0, predictor))
        mean = np.where(gaussian, predictor, expit(predictor))
        value = shock @ shock / 2 + trials @ cumulant - total @ predictor
        return value, shock + weights.T @ (trials * mean - total)

    mode = minimize(potential, np.zeros(size), jac=True, method="L-BFGS-B").x
    p = expit(offset + weights @ mode)
    # The posterior precision at the mode is `I + root.T @ root`.
    root = sparse.diags_array(np.sqrt(trials * np.where(gaussian, 1, p * (1 - p)))) @ weights

    sd = (1 + root.power(2).sum(axis=0)) ** -0.5
    informed = np.sort(np.argsort(sd)[:_MOST_INFORMED])
    scaled = (root @ sparse.diags_array(sd))[:, informed]
    precision = (scaled.T @ scaled).toarray() + np.diag(sd[informed] ** 2)
    strengths, directions = np.linalg.eigh(precision)
    worst = np.argsort(-np.abs(np.log(strengths)))[:count]
    directions = np.ascontiguousarray(directions[:, worst], np.float32)
    return Laplace(mode, sd, informed, directions, strengths[worst] ** -0.5 - 1)
