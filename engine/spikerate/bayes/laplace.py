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

    @property
    def determined(self) -> Floats:
        """About how much of each shock the results settle, from 0 to 1."""
        share = (1 - self.sd**2) ** 2
        share[self.informed] = self.directions**2 @ (1 - (1 + self.shrink) ** 2) ** 2
        return np.asarray(share)


def approximate(knots: Knots, count: int) -> Laplace:
    """Correct the `count` directions that the results constrain most."""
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

    information = np.asarray(root.power(2).sum(axis=0))
    informed = np.sort(np.argsort(-information)[:_MOST_INFORMED])
    strengths, directions = _strongest(root[:, informed], count)
    information[informed] = 0
    shrink = 1 / np.sqrt(1 + np.maximum(strengths, 0)) - 1
    return Laplace(
        mode, 1 / np.sqrt(1 + information), informed, directions.astype(np.float32), shrink
    )


def _strongest(root: sparse.csr_array, count: int) -> tuple[Floats, Floats]:
    """The largest eigenvalues of `root.T @ root` and their vectors, by subspace iteration."""
    gram = (root.T @ root).tocsr()
    basis = np.random.default_rng(0).normal(size=(gram.shape[0], count + 32))
    for _ in range(4):
        basis = np.linalg.qr(gram @ basis + basis)[0]
    values, vectors = np.linalg.eigh(basis.T @ (gram @ basis))
    return values[-count:], basis @ vectors[:, -count:]
