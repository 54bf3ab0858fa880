"""The quick filter: one pass over the results gives every forecast and the final posterior."""

import numpy as np
from scipy.linalg.blas import ssyrk
from scipy.sparse import csr_array

from spikerate.inference import kalman
from spikerate.inference.draws import Filtered
from spikerate.model.design import Design
from spikerate.model.settings import Prior, Settings

SLOTS = 512
"""How many effects keep their correlations: room for a pro season's regions, teams and players."""

_QUEUE = 64
"""A multiple of four, which `kalman.sweep` relies on."""


def run_filter(
    design: Design, settings: Settings, *, slots: int = SLOTS, prior: Prior | None = None
) -> Filtered:
    """With no slots a pass takes a few milliseconds, which is what tuning uses."""
    prior = design.prior(settings) if prior is None else prior
    slope, weight = np.transpose([each.link(settings) for each in design.likelihoods])
    gaussian = np.array([each.gaussian for each in design.likelihoods])
    slope, weight, gaussian = (column[design.family] for column in (slope, weight, gaussian))
    outcomes = kalman.Outcomes(slope, weight * design.total, weight * design.trials, gaussian)
    state = kalman.State(
        mean=prior.mean.astype(float),
        variance=prior.sd**2,
        clock=design.clock.read(settings, np.arange(len(design.keys)), design.born),
        drift=prior.drift,
        fade=prior.fade,
        slot=np.full(len(design.keys), -1),
    )
    pool = kalman.Pool(
        effect=np.full(slots, -1),
        used=np.full(slots, -1),
        whole=np.zeros(slots, bool),
        scale=np.ones(slots),
        cov=np.zeros(
            (slots, slots + 8)
        ),  # unpadded, a column's cells would share one cache line set
        pending=np.zeros((_QUEUE, slots)),
    )
    steps, rows = np.zeros((2, len(design.time))), np.zeros((2, len(design.family)))
    clock = design.clock
    layout = (
        design.time,
        kalman.Jumps(clock.track, clock.era(design.time), clock.to_come(settings)),
        design.observed,
        _flat(design.shared),
        design.starts,
        _flat(design.local),
    )
    position, learned = np.zeros(2, dtype=np.int64), np.zeros((slots, slots), np.float32)
    while position[0] < len(design.time):
        kalman.sweep(*layout, outcomes, state, pool, steps, rows, position)
        if slots:
            # Most of a pass is this product. Single precision halves it, and blurs it by only 1e-7.
            queue = pool.pending.T.astype(np.float32)
            ssyrk(1.0, queue, 0.0, learned.T, overwrite_c=True)
            kalman.fold_in(pool, learned)
            pool.pending[:] = position[1] = 0

    held = np.flatnonzero(pool.effect >= 0)
    held = held[np.argsort(pool.effect[held])]
    return Filtered(
        keys=design.keys,
        mean=state.mean,
        variance=state.variance,
        clock=state.clock,
        correlated=pool.effect[held],
        covariance=pool.cov[np.maximum.outer(held, held), np.minimum.outer(held, held)],
        steps=steps[:, design.asked_steps],
        rows=rows[:, design.asked_rows],
    )


def _flat(matrix: csr_array) -> kalman.Sparse:
    return kalman.Sparse(
        np.asarray(matrix.indptr, np.int64), np.asarray(matrix.indices, np.int64), matrix.data
    )
