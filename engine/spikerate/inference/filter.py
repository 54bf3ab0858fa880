"""The quick filter: one pass over the results gives every forecast and the final posterior."""

from collections.abc import Iterator
from copy import deepcopy
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg.blas import ssyrk
from scipy.sparse import csr_array

from spikerate.common.arrays import Floats, Ints
from spikerate.inference import kalman
from spikerate.inference.draws import Filtered
from spikerate.model.design import Design
from spikerate.model.settings import Prior, Settings

SLOTS = 512
"""How many effects keep their correlations: room for a pro season's regions, teams and players."""

_CROWDED_SLOTS = 64
"""The slots that are left once the top tier has `MANY_EFFECTS`.

In a large circuit most teams lose their slots before they play again. A few slots still hold what
all matches share, such as the regions, and take a fraction of the time.
"""

_GROWTH = 64

_QUEUE = 64
"""A multiple of four, which `kalman.sweep` relies on."""


_SAVES = 8


class Saved(NamedTuple):
    """The filter between two steps, with no update queued.

    The states of one pass share `steps` and `rows`, to which every run writes the same answers.
    """

    step: int
    state: kalman.State
    pool: kalman.Pool
    steps: Floats
    rows: Floats


def run_filter(
    design: Design,
    settings: Settings,
    *,
    slots: int = SLOTS,
    prior: Prior | None = None,
    series: int | None = None,
    saved: dict[int, Saved] | None = None,
) -> Filtered:
    """With no slots a pass takes a few milliseconds, which is what tuning uses.

    With `series` it stops after that many, which must end a day, and answers as if there were no
    more. It starts from the latest state in `saved` that it can, and adds a few on its way.
    """
    prior = design.prior(settings) if prior is None else prior
    slope, weight = np.transpose([each.link(settings) for each in design.likelihoods]).copy()
    gaussian = np.array([each.gaussian for each in design.likelihoods])
    outcomes = kalman.Outcomes(design.family, design.total, design.trials, slope, weight, gaussian)
    end = len(design.time) if series is None else int(np.searchsorted(design.after, series))
    earlier = [each for each in list((saved or {}).values()) if each.step <= end]
    start = max(earlier, key=lambda each: each.step) if earlier else _start(design, settings, prior)
    state, pool = deepcopy((start.state, start.pool))
    steps, rows = start.steps, start.rows
    clock = design.clock
    layout = (
        kalman.Jumps(
            _unsigned(clock.track), _unsigned(clock.era(design.time)), clock.to_come(settings)
        ),
        design.observed,
        design.foremost,
        _flat(design.shared),
        _unsigned(design.starts),
        _flat(design.local),
    )
    position = np.array([start.step, 0], dtype=np.int64)
    for size, change in _stages(design, slots):
        if position[0] >= (until := min(change, end)):
            continue
        pool = pool if len(pool.effect) == size else _resized(pool, state, size)
        learned = np.zeros((size, size), np.float32)
        while position[0] < until:
            kalman.sweep(design.time[:until], *layout, outcomes, state, pool, steps, rows, position)
            if size:
                # Single precision halves the time of this product, and blurs it by only 1e-7.
                queue = pool.pending[:, :size].T.astype(np.float32)
                ssyrk(1.0, queue, 0.0, learned.T, overwrite_c=True)
                kalman.fold_in(pool, learned)
                pool.pending[:] = position[1] = 0
            step = int(position[0])
            part = step * _SAVES // len(design.time)
            # A run that stops here empties its queue early, which would change the last digits.
            if saved is not None and step < until and part not in saved:
                saved[part] = Saved(step, *deepcopy((state, pool)), steps, rows)

    last = design.time[:end][-1:]
    seen = np.flatnonzero(design.born <= last.sum())
    unmet_jumps = clock.to_come(settings)[clock.track[seen], clock.era(last).sum()]
    held = np.flatnonzero(pool.effect >= 0)
    held = held[np.argsort(pool.effect[held])]
    return Filtered(
        keys=design.keys[seen],
        mean=state.mean[seen],
        variance=state.variance[seen],
        clock=state.clock[seen] + unmet_jumps,
        correlated=np.searchsorted(seen, pool.effect[held]),
        covariance=_covariance(pool, held),
        steps=steps[:, design.asked_steps[design.asked_steps < end]],
        rows=rows[:, design.asked_rows[design.asked_rows < design.starts[end]]],
    )


def _start(design: Design, settings: Settings, prior: Prior) -> Saved:
    state = kalman.State(
        mean=prior.mean.astype(float),
        variance=prior.sd**2,
        clock=design.clock.read(settings, np.arange(len(design.keys)), design.born),
        drift=prior.drift,
        fade=prior.fade,
        slot=np.full(len(design.keys), -1),
    )
    steps, rows = np.zeros((2, len(design.time))), np.zeros((2, len(design.family)))
    return Saved(0, state, _empty_pool(0), steps, rows)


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
        crowded = int(np.searchsorted(design.time, design.crowded_from, "right"))
        step = np.repeat(np.arange(end), np.diff(design.shared.indptr))
        admitted = design.foremost[step]
        arrivals = step[admitted][~pd.Index(design.shared.indices[admitted]).duplicated()]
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
