"""The quick filter: one pass over the results gives every forecast and the final posterior."""

import numpy as np
from scipy.linalg.blas import ssyrk
from scipy.sparse import csr_array

from spikerate.common.arrays import Floats, Ints
from spikerate.inference import kalman
from spikerate.inference.draws import MANY_EFFECTS, Filtered
from spikerate.model.design import Design
from spikerate.model.settings import Prior, Settings

SLOTS = 512
"""How many effects keep their correlations: room for a pro season's regions, teams and players."""

_CROWDED_SLOTS = 64
"""The slots that are left once there are `MANY_EFFECTS`.

In a large circuit most teams lose their slots before they play again. A few slots still hold what
all matches share, such as the regions, and take a fraction of the time.
"""

_QUEUE = 64
"""A multiple of four, which `kalman.sweep` relies on."""


def run_filter(
    design: Design, settings: Settings, *, slots: int = SLOTS, prior: Prior | None = None
) -> Filtered:
    """With no slots a pass takes a few milliseconds, which is what tuning uses."""
    prior = design.prior(settings) if prior is None else prior
    slope, weight = np.transpose([each.link(settings) for each in design.likelihoods]).copy()
    gaussian = np.array([each.gaussian for each in design.likelihoods])
    outcomes = kalman.Outcomes(design.family, design.total, design.trials, slope, weight, gaussian)
    state = kalman.State(
        mean=prior.mean.astype(float),
        variance=prior.sd**2,
        clock=design.clock.read(settings, np.arange(len(design.keys)), design.born),
        drift=prior.drift,
        fade=prior.fade,
        slot=np.full(len(design.keys), -1),
    )
    steps, rows = np.zeros((2, len(design.time))), np.zeros((2, len(design.family)))
    clock = design.clock
    layout = (
        kalman.Jumps(
            _unsigned(clock.track), _unsigned(clock.era(design.time)), clock.to_come(settings)
        ),
        design.observed,
        _flat(design.shared),
        _unsigned(design.starts),
        _flat(design.local),
    )
    pool, position = _empty_pool(slots), np.zeros(2, dtype=np.int64)

    def sweep(until: int) -> None:
        learned = np.zeros((len(pool.effect),) * 2, np.float32)
        while position[0] < until:
            kalman.sweep(design.time[:until], *layout, outcomes, state, pool, steps, rows, position)
            if slots:
                # Single precision halves the time of this product, and blurs it by only 1e-7.
                queue = pool.pending[:, : len(learned)].T.astype(np.float32)
                ssyrk(1.0, queue, 0.0, learned.T, overwrite_c=True)
                kalman.fold_in(pool, learned)
                pool.pending[:] = position[1] = 0

    if slots > _CROWDED_SLOTS and len(design.keys) > MANY_EFFECTS:
        # From the moment that it became large, so that later results change no earlier forecast.
        sweep(int(np.searchsorted(design.time, np.sort(design.born)[MANY_EFFECTS], "right")))
        pool = _narrowed(pool, state) if position[0] < len(design.time) else pool
    sweep(len(design.time))

    held = np.flatnonzero(pool.effect >= 0)
    held = held[np.argsort(pool.effect[held])]
    return Filtered(
        keys=design.keys,
        mean=state.mean,
        variance=state.variance,
        clock=state.clock,
        correlated=pool.effect[held],
        covariance=_covariance(pool, held),
        steps=steps[:, design.asked_steps],
        rows=rows[:, design.asked_rows],
    )


def _empty_pool(slots: int) -> kalman.Pool:
    return kalman.Pool(
        effect=np.full(slots, -1),
        used=np.full(slots, -1),
        whole=np.zeros(slots, bool),
        scale=np.ones(slots),
        # Unpadded, a column of either would share one cache line set.
        cov=np.zeros((slots, slots + 8)),
        pending=np.zeros((_QUEUE, slots + 8)),
    )


def _narrowed(pool: kalman.Pool, state: kalman.State) -> kalman.Pool:
    """The effects that were used last keep a slot, and the others a variance."""
    held = np.flatnonzero(pool.effect >= 0)
    state.variance[pool.effect[held]], state.slot[:] = pool.cov[held, held], -1
    held = held[np.argsort(pool.used[held], kind="stable")[-_CROWDED_SLOTS:]]
    narrow, count = _empty_pool(_CROWDED_SLOTS), len(held)
    narrow.effect[:count], narrow.used[:count] = pool.effect[held], pool.used[held]
    narrow.cov[:count, :count] = _covariance(pool, held)
    state.slot[pool.effect[held]] = np.arange(count)
    return narrow


def _covariance(pool: kalman.Pool, slots: Ints) -> Floats:
    return np.asarray(pool.cov[np.maximum.outer(slots, slots), np.minimum.outer(slots, slots)])


def _flat(matrix: csr_array) -> kalman.Sparse:
    return kalman.Sparse(_unsigned(matrix.indptr), _unsigned(matrix.indices), matrix.data)


def _unsigned(indices: Ints) -> Ints:
    return indices.astype(np.int32, copy=False).view(np.uint32)
