"""The quick filter: one pass over the results gives every forecast and the final posterior."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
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

_GROWTH = 64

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
    pool, position = _empty_pool(0), np.zeros(2, dtype=np.int64)
    for size, until in _stages(design, slots):
        if position[0] < until:
            pool, learned = _resized(pool, state, size), np.zeros((size, size), np.float32)
        while position[0] < until:
            kalman.sweep(design.time[:until], *layout, outcomes, state, pool, steps, rows, position)
            if size:
                # Single precision halves the time of this product, and blurs it by only 1e-7.
                queue = pool.pending[:, :size].T.astype(np.float32)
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


def _stages(design: Design, slots: int) -> Iterator[tuple[int, int]]:
    """Each size that the pool takes, and the step before which it holds.

    It grows just ahead of its effects, since an empty slot costs as much as a full one. No size
    depends on a later step, so later results change no earlier forecast.
    """
    end = crowded = len(design.time)
    if slots > _CROWDED_SLOTS:
        if len(design.keys) > MANY_EFFECTS:
            crowded = int(np.searchsorted(design.time, np.sort(design.born)[MANY_EFFECTS], "right"))
        first_uses = np.flatnonzero(~pd.Index(design.shared.indices).duplicated())
        arrivals = np.searchsorted(design.shared.indptr, first_uses, "right") - 1
        for size in range(_GROWTH, slots, _GROWTH):
            yield size, int(arrivals[size:].min(initial=crowded))
    yield slots, crowded
    yield _CROWDED_SLOTS, end


def _resized(pool: kalman.Pool, state: kalman.State, size: int) -> kalman.Pool:
    """If not all fit, the effects that were used last keep a slot, and the others a variance."""
    held = np.flatnonzero(pool.effect >= 0)
    state.variance[pool.effect[held]], state.slot[:] = pool.cov[held, held], -1
    held = np.sort(held[np.argsort(pool.used[held], kind="stable")[-size:]])
    new, count = _empty_pool(size), len(held)
    new.effect[:count], new.used[:count] = pool.effect[held], pool.used[held]
    new.cov[:count, :count] = _covariance(pool, held)
    state.slot[pool.effect[held]] = np.arange(count)
    return new


def _covariance(pool: kalman.Pool, slots: Ints) -> Floats:
    return np.asarray(pool.cov[np.maximum.outer(slots, slots), np.minimum.outer(slots, slots)])


def _flat(matrix: csr_array) -> kalman.Sparse:
    return kalman.Sparse(_unsigned(matrix.indptr), _unsigned(matrix.indices), matrix.data)


def _unsigned(indices: Ints) -> Ints:
    return indices.astype(np.int32, copy=False).view(np.uint32)
