"""The quick filter's inner loop: assumed-density filtering over a pool of correlated effects.

The effects that the top tier used most recently each hold a slot, and slots keep their full
covariance. Every other effect keeps a variance only. So a league gets the exact Kalman recursion, and
a circuit of thousands of teams still costs the same per match.

The covariance of the slots is `scale * (cov - pending.T @ pending) * scale`. Fading touches only
`scale`, and updates queue in `pending` until one matrix product applies them all. That product
keeps only the lower triangle of `cov` current, and a row is made whole when it is next read.
"""

import math
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.cache.jit import inlined, kernel
from spikerate.model.likelihoods import moments

_moments = kernel(moments)


class Sparse(NamedTuple):
    """Indices here are unsigned where they can be, so Numba need not check for negative ones."""

    starts: Ints
    effect: Ints
    weight: Floats


class Jumps(NamedTuple):
    """An effect's own time at a step is the step's less `to_come[track[effect], era[step]]`."""

    track: Ints
    era: Ints
    to_come: Floats


class State(NamedTuple):
    """Per effect. `clock` is the time that its mean and variance refer to; `slot` is -1 if none."""

    mean: Floats
    variance: Floats
    clock: Floats
    drift: Floats
    fade: Floats
    slot: Ints


class Pool(NamedTuple):
    """Per slot. `effect` is -1 while it is free, and `used` is the last step that needed it.

    `whole` marks the rows of `cov` that are current above the diagonal too.
    """

    effect: Ints
    used: Ints
    whole: Bools
    scale: Floats
    cov: Floats
    pending: Floats


class Outcomes(NamedTuple):
    """The first three are per row, and the rest per `family` of likelihood."""

    family: Ints
    total: Floats
    trials: Floats
    slope: Floats
    weight: Floats
    gaussian: Bools


@kernel
def sweep(
    time: Floats,
    jumps: Jumps,
    observed: Bools,
    foremost: Bools,
    shared: Sparse,
    starts: Ints,
    local: Sparse,
    outcomes: Outcomes,
    state: State,
    pool: Pool,
    step_out: Floats,
    row_out: Floats,
    position: Ints,
) -> None:
    """Run steps from `position[0]` until the end, or until the queue of updates is full.

    `position[1]` counts the queued updates. The means and variances that each step and row had
    before its outcome was used are written to `step_out` and `row_out`.
    """
    mean, variance, clock, drift, fade, slot = state
    holder, used, whole, scale, cov, pending = pool
    family, total, trials, slope, counted, gaussian = outcomes
    track, era, to_come = jumps
    slots = len(holder)
    cross_cov = np.zeros(slots)  # covariance of each slot with the shared sum, before `scale`
    step, queued = position[0], position[1]
    overlaps = np.zeros(len(pending))
    while step < len(time) and queued < len(pending):
        first, last = shared.starts[step], shared.starts[step + 1]
        pooled = slots > 0 and foremost[step]
        if slots:
            for term in range(first, last):
                if slot[shared.effect[term]] >= 0:
                    used[slot[shared.effect[term]]], pooled = step, True
            # A question evicts nothing, or it would change the answer to the next one.
            for term in range(first, last):
                if foremost[step] and slot[shared.effect[term]] < 0:
                    _admit(shared.effect[term], step, queued, state, pool)

        local_first, local_last = local.starts[starts[step]], local.starts[starts[step + 1]]
        today, this_era = time[step], era[step]
        for term in range(first, last + local_last - local_first):
            effect = shared.effect[term] if term < last else local.effect[term - last + local_first]
            now = today - to_come[track[effect], this_era]
            years = now - clock[effect]
            if years > 0 and drift[effect] > 0:
                rate = max(fade[effect], 1e-9)
                lost = -math.expm1(-rate * years)
                kept = max(1 - lost, 1e-3)
                added = drift[effect] ** 2 * lost * (2 - lost) / (2 * rate)
                mean[effect] *= kept
                s = slot[effect]
                if s < 0:
                    variance[effect] = variance[effect] * kept**2 + added
                else:
                    scale[s] *= kept
                    cov[s, s] += added / scale[s] ** 2
            clock[effect] = now

        shared_mean = shared_var = 0.0
        for term in range(first, last):
            effect, weight = shared.effect[term], shared.weight[term]
            shared_mean += weight * mean[effect]
            if slot[effect] < 0:
                shared_var += weight**2 * variance[effect]
        if pooled:
            cross_cov[:], overlaps[:] = 0.0, 0.0
            for term in range(first, last):
                s = slot[shared.effect[term]]
                if s >= 0:
                    if not whole[s]:
                        for other in range(s + 1, slots):
                            cov[s, other] = cov[other, s]
                        whole[s] = True
                    weight = shared.weight[term] * scale[s]
                    for other in range(slots):
                        cross_cov[other] += weight * cov[s, other]
                    for update in range(queued):
                        overlaps[update] += weight * pending[update, s]
            for u in range(0, queued, 4):  # four at a time is twice as fast; spare rows are zero
                a, b, c, d = overlaps[u], overlaps[u + 1], overlaps[u + 2], overlaps[u + 3]
                for s in range(slots):
                    early = a * pending[u, s] + b * pending[u + 1, s]
                    cross_cov[s] -= early + c * pending[u + 2, s] + d * pending[u + 3, s]
            for term in range(first, last):
                s = slot[shared.effect[term]]
                if s >= 0:
                    shared_var += shared.weight[term] * scale[s] * cross_cov[s]
        step_out[0, step], step_out[1, step] = shared_mean, shared_var

        # So far the rows have moved the shared sum by `correction * shared_var`, and a share
        # `remaining` of its variance is left. No local effect holds a slot: see `disentangled`.
        correction, remaining, information = 0.0, 1.0, 0.0
        for row in range(starts[step], starts[step + 1]):
            row_mean, row_var = shared_mean + correction * shared_var, remaining * shared_var
            for term in range(local.starts[row], local.starts[row + 1]):
                row_mean += local.weight[term] * mean[local.effect[term]]
                row_var += local.weight[term] ** 2 * variance[local.effect[term]]
            row_out[0, row], row_out[1, row] = row_mean, row_var
            if observed[step]:
                kind = np.uint32(family[row])
                seen, tried = counted[kind] * total[row], counted[kind] * trials[row]
                row_correction, row_information = _update(
                    row_mean, row_var, slope[kind], seen, tried, gaussian[kind]
                )
                for term in range(local.starts[row], local.starts[row + 1]):
                    effect = local.effect[term]
                    cross_var = local.weight[term] * variance[effect]
                    mean[effect] += row_correction * cross_var
                    variance[effect] -= row_information * cross_var**2
                correction += row_correction * remaining
                information += row_information * remaining**2
                remaining = 1 - information * shared_var

        if observed[step]:
            for term in range(first, last):
                effect = shared.effect[term]
                if slot[effect] < 0:
                    cross_var = shared.weight[term] * variance[effect]
                    mean[effect] += correction * cross_var
                    variance[effect] -= information * cross_var**2
            if pooled:
                root = math.sqrt(information)
                for s in range(slots):
                    pending[queued, s] = root * cross_cov[s]
                for s in range(slots):
                    if holder[s] >= 0:
                        mean[np.uint32(holder[s])] += correction * scale[s] * cross_cov[s]
                queued += 1
        step += 1
    position[0], position[1] = step, queued


@kernel
def _update(
    row_mean: float, row_var: float, slope: float, total: float, trials: float, gaussian: bool
) -> tuple[float, float]:
    """The Kalman update of a sum that is `Normal(row_mean, row_var)`, from one row's outcome.

    Returns the innovation over its variance, and the information gained. The sum's mean moves by
    the first times `row_var`, and its variance falls by the second times `row_var ** 2`.
    """
    if not gaussian:
        # The logistic curve is averaged over the uncertainty, as in MacKay (1992).
        slope /= math.sqrt(1 + math.pi / 8 * slope**2 * row_var)
    expected, noise = _moments(slope * row_mean, gaussian)
    information = slope**2 * noise
    # A binomial's `noise` already holds one trial's share of the uncertainty in the sum.
    sharing = trials if gaussian else max(trials - 1, 0.0)
    innovation, innovation_var = total - trials * expected, 1 + sharing * information * row_var
    return slope * innovation / innovation_var, trials * information / innovation_var


@inlined
def _admit(effect: int, step: int, queued: int, state: State, pool: Pool) -> None:
    """Give the effect the slot that has been idle longest. Its holder keeps only its variance."""
    s, idlest = 0, step
    for other in range(len(pool.used)):  # several times as fast as Numba's argmin
        if pool.used[other] < idlest:
            s, idlest = other, pool.used[other]
    if idlest == step:
        return
    leaving = pool.effect[s]
    if leaving >= 0:
        own = pool.cov[s, s]
        for update in range(queued):
            own -= pool.pending[update, s] ** 2
            pool.pending[update, s] = 0.0
        state.variance[leaving], state.slot[leaving] = own * pool.scale[s] ** 2, -1
        for other in range(len(pool.used)):
            pool.cov[s, other], pool.cov[other, s] = 0.0, 0.0
    pool.effect[s], pool.used[s], pool.scale[s], state.slot[effect] = effect, step, 1.0, s
    pool.cov[s, s], pool.whole[s] = state.variance[effect], True


@kernel
def fold_in(pool: Pool, learned: Floats) -> None:
    """Take `learned`, the lower triangle of `pending.T @ pending`, from `cov`, and apply `scale`."""
    scale = pool.scale
    for i in range(len(scale)):
        row, less, factor = pool.cov[i], learned[i], scale[i]
        for j in range(i + 1):
            row[j] = (row[j] - less[j]) * factor * scale[j]
    scale[:], pool.whole[:] = 1.0, False
