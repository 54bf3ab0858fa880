"""A Gaussian approximation to the posterior of the shocks, which the samplers start from.

Under the prior the shocks are standard normal. Results pin down a few hundred directions among
thousands, and those force NUTS into tiny steps. Shrinking just those directions makes the
posterior nearly round. It is a change of variables, so the draws stay exact.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, cg
from scipy.special import expit

from spikerate.arrays import Floats, Ints
from spikerate.bayes.evidence import Family
from spikerate.bayes.knots import Knots

_MOST_DIRECTIONS = 160
_MOST_INFORMED = 1500


class Laplace(NamedTuple):
    """The shocks are about `mode + u`, with `u[informed]` multiplied by `I + V diag(shrink) V.T`.

    `u` is standard normal and `V` is `directions`. The shocks that are not `informed` have their
    own `sd`, which is 1 for those that are.
    """

    mode: Floats
    sd: Floats
    informed: Ints
    directions: Floats
    shrink: Floats


def approximate(knots: Knots) -> Laplace:
    size = len(knots.shock)
    paths = _paths(knots)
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

    information = np.asarray(root.power(2).sum(axis=0))
    informed = np.sort(np.argsort(-information)[:_MOST_INFORMED])
    gram = (root[:, informed].T @ root[:, informed]).toarray()
    strengths, directions = (part[..., -_MOST_DIRECTIONS:] for part in np.linalg.eigh(gram))
    information[informed] = 0
    shrink = 1 / np.sqrt(1 + np.maximum(strengths, 0)) - 1
    return Laplace(mode, 1 / np.sqrt(1 + information), informed, directions.copy(), shrink)


def _paths(knots: Knots) -> sparse.csr_array:
    """The matrix that turns changes at knots into values at knots."""
    back = sparse.diags_array(knots.kept[1:], offsets=-1, shape=(len(knots.kept),) * 2).tocsr()
    paths = sparse.eye_array(len(knots.kept), format="csr")
    while back.count_nonzero():
        paths, back = paths + back @ paths, back @ back
    return paths
