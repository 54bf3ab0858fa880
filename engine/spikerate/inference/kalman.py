"""The quick filter's inner loop: assumed-density filtering over a pool of correlated parts.

The most recently used parts each hold a slot, and slots keep their full covariance. Every other
part keeps a variance only. So a league gets the exact Kalman recursion, and a circuit of thousands
of teams still costs the same per match.

The covariance of the slots is `scale * (cov - pending.T @ pending) * scale`. Fading touches only
`scale`, and updates queue in `pending` until one matrix product applies them all.
"""

import math
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.jit import kernel


class Sparse(NamedTuple):
    starts: Ints
    part: Ints
    weight: Floats


class Beliefs(NamedTuple):
    """Per part. `clock` is the time that its mean and variance refer to; `slot` is -1 if none."""

    mean: Floats
    variance: Floats
    clock: Floats
    drift: Floats
    fade: Floats
    slot: Ints


class Pool(NamedTuple):
    """Per slot. `part` is -1 while it is free, and `used` is the last step that needed it."""

    part: Ints
    used: Ints
    scale: Floats
    cov: Floats
    pending: Floats


class Outcomes(NamedTuple):
    """Per row, with the weight of its family applied."""

    slope: Floats
    total: Floats
    trials: Floats
    gaussian: Bools


@kernel
def sweep(
    time: Floats,
    observed: Bools,
    shared: Sparse,
    starts: Ints,
    local: Sparse,
    outcomes: Outcomes,
    beliefs: Beliefs,
    pool: Pool,
    step_out: Floats,
    row_out: Floats,
    position: Ints,
) -> None:
    """Run steps from `position[0]` until the end, or until the queue of updates is full.

    `position[1]` counts the queued updates. The means and variances that each step and row had
    before its outcome was used are written to `step_out` and `row_out`.
    """
    mean, variance, clock, drift, fade, slot = beliefs
    holder, used, scale, cov, pending = pool
    slope, total, trials, gaussian = outcomes
    slots = len(holder)
    link = np.zeros(slots)  # covariance of each slot with the shared sum, before `scale`
    step, queued = position[0], position[1]
    while step < len(time) and queued < len(pending):
        first, last = shared.starts[step], shared.starts[step + 1]
        local_first, local_last = local.starts[starts[step]], local.starts[starts[step + 1]]

        for term in range(first, last):
            if slot[shared.part[term]] >= 0:
                used[slot[shared.part[term]]] = step
        for term in range(first, last + local_last - local_first):
            part = shared.part[term] if term < last else local.part[term - last + local_first]
            if term < last and slots and slot[part] < 0:
                _admit(part, step, queued, beliefs, pool)
            years = time[step] - clock[part]
            if years > 0 and drift[part] > 0:
                rate = max(fade[part], 1e-9)
                lost = -math.expm1(-rate * years)
                kept = max(1 - lost, 1e-3)
                added = drift[part] ** 2 * lost * (2 - lost) / (2 * rate)
                mean[part] *= kept
                s = slot[part]
                if s < 0:
                    variance[part] = variance[part] * kept**2 + added
                else:
                    scale[s] *= kept
                    cov[s, s] += added / scale[s] ** 2
            clock[part] = time[step]

        gap = spread = 0.0
        link[:] = 0.0
        for term in range(first, last):
            part, weight = shared.part[term], shared.weight[term]
            gap += weight * mean[part]
            s = slot[part]
            if s < 0:
                spread += weight**2 * variance[part]
            else:
                _add(link, weight * scale[s], cov[s])
        for update in range(queued):
            overlap = 0.0
            for term in range(first, last):
                s = slot[shared.part[term]]
                if s >= 0:
                    overlap += shared.weight[term] * scale[s] * pending[update, s]
            _add(link, -overlap, pending[update])
        for term in range(first, last):
            s = slot[shared.part[term]]
            if s >= 0:
                spread += shared.weight[term] * scale[s] * link[s]
        step_out[0, step], step_out[1, step] = gap, spread

        # The rows move the shared sum by `pull * spread`, leaving `left` of its variance.
        pull, left, information = 0.0, 1.0, 0.0
        for row in range(starts[step], starts[step + 1]):
            centre, width = gap + pull * spread, left * spread
            for term in range(local.starts[row], local.starts[row + 1]):
                centre += local.weight[term] * mean[local.part[term]]
                width += local.weight[term] ** 2 * variance[local.part[term]]
            row_out[0, row], row_out[1, row] = centre, width
            if observed[step]:
                push, firmness = _surprise(
                    centre, width, slope[row], total[row], trials[row], gaussian[row]
                )
                for term in range(local.starts[row], local.starts[row + 1]):
                    part = local.part[term]
                    share = local.weight[term] * variance[part]
                    mean[part] += push * share
                    variance[part] -= firmness * share**2
                pull += push * left
                information += firmness * left**2
                left = 1 - information * spread

        if observed[step]:
            for term in range(first, last):
                part = shared.part[term]
                if slot[part] < 0:
                    share = shared.weight[term] * variance[part]
                    mean[part] += pull * share
                    variance[part] -= information * share**2
            if slots:
                root = math.sqrt(information)
                for s in range(slots):
                    pending[queued, s] = root * link[s]
                    if holder[s] >= 0:
                        mean[holder[s]] += pull * scale[s] * link[s]
                queued += 1
        step += 1
    position[0], position[1] = step, queued


@kernel
def _surprise(
    centre: float, width: float, slope: float, total: float, trials: float, gaussian: bool
) -> tuple[float, float]:
    """The best linear update of a sum that is `Normal(centre, width)`, from one row.

    Its mean moves by the first number times `width`, and its variance falls by the second times
    `width ** 2`. The logistic curve is averaged over the uncertainty as in MacKay (1992).
    """
    if gaussian:
        doubt = 1 + trials * slope**2 * width
        return slope * (total - trials * slope * centre) / doubt, trials * slope**2 / doubt
    slope /= math.sqrt(1 + math.pi / 8 * slope**2 * width)
    p = 1 / (1 + math.exp(-slope * centre))
    sharpness = slope**2 * p * (1 - p)
    doubt = 1 + max(trials - 1, 0.0) * sharpness * width
    return slope * (total - trials * p) / doubt, trials * sharpness / doubt


@kernel
def _admit(part: int, step: int, queued: int, beliefs: Beliefs, pool: Pool) -> None:
    """Give the part the slot that has been idle longest. Its holder keeps only its variance."""
    s = pool.used.argmin()
    if pool.used[s] == step:
        return
    leaving = pool.part[s]
    if leaving >= 0:
        own = pool.cov[s, s]
        for update in range(queued):
            own -= pool.pending[update, s] ** 2
            pool.pending[update, s] = 0.0
        beliefs.variance[leaving], beliefs.slot[leaving] = own * pool.scale[s] ** 2, -1
        for other in range(len(pool.used)):
            pool.cov[s, other], pool.cov[other, s] = 0.0, 0.0
    pool.part[s], pool.used[s], pool.scale[s], beliefs.slot[part] = part, step, 1.0, s
    pool.cov[s, s] = beliefs.variance[part]


@kernel
def _add(target: Floats, factor: float, source: Floats) -> None:
    for i in range(len(target)):
        target[i] += factor * source[i]


@kernel
def fold_in(pool: Pool, learned: Floats) -> None:
    """Take `learned`, which is `pending.T @ pending`, from `cov`, and multiply `scale` into it."""
    scale = pool.scale
    for i in range(len(scale)):
        row, less, factor = pool.cov[i], learned[i], scale[i]
        for j in range(len(row)):
            row[j] = (row[j] - less[j]) * factor * scale[j]
    scale[:] = 1.0
