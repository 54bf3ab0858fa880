"""A Gaussian approximation to the posterior of the shocks, which the samplers start from.

Under the prior the shocks are standard normal. Scaling each by what the results say of it, and then
correcting the few directions in which shocks trade off against each other, makes the posterior
nearly round. It is a change of variables, so the draws stay exact.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from spikerate.common.arrays import Floats, Ints
from spikerate.inference.knots import Knots
from spikerate.model.observations import Family

_MOST_INFORMED = 1500


class Laplace(NamedTuple):
    """The shocks are about `mode + sd * u`, where `u` is standard normal.

    First `u[informed]` is multiplied by `I + V diag(stretch) V.T`, where `V` is `directions`.
    """

    mode: Floats
    sd: Floats
    informed: Ints
    directions: Floats
    stretch: Floats


def approximate(knots: Knots, count: int) -> Laplace:
    """Correct the `count` directions that scaling alone leaves furthest from round."""
    size = len(knots.shock)
    paths = knots.paths.matrix(size)
    shared = knots.shared.matrix(size)
    effects = sparse.vstack(
        [rows.slope * (shared[rows.step] + rows.local.matrix(size)) for rows in knots.outcomes]
    ).tocsr()
    offset = effects @ (paths @ knots.start)
    effects = effects @ paths @ sparse.diags_array(knots.shock)
    total = np.concatenate([rows.total for rows in knots.outcomes])
    trials = np.concatenate([rows.trials for rows in knots.outcomes])
    families = [np.full(len(rows.step), rows.family) for rows in knots.outcomes]
    gaussian = np.concatenate(families) == Family.FORM

    mode = np.zeros(size)
    for _ in range(6):
        effect = offset + effects @ mode
        p = np.where(gaussian, effect, expit(effect))
        root = sparse.diags_array(np.sqrt(trials * np.where(gaussian, 1, p * (1 - p)))) @ effects
        curvature = LinearOperator((size, size), lambda v, root=root: v + root.T @ (root @ v))
        mode += cg(curvature, effects.T @ (total - trials * p) - mode, rtol=1e-3)[0]

    sd = (1 + root.power(2).sum(axis=0)) ** -0.5
    informed = np.sort(np.argsort(sd)[:_MOST_INFORMED])
    scaled = (root @ sparse.diags_array(sd))[:, informed]
    precision = (scaled.T @ scaled).toarray() + np.diag(sd[informed] ** 2)
    strengths, directions = np.linalg.eigh(precision)
    worst = np.argsort(-np.abs(np.log(strengths)))[:count]
    directions = np.ascontiguousarray(directions[:, worst], np.float32)
    return Laplace(mode, sd, informed, directions, strengths[worst] ** -0.5 - 1)
