"""The design as NumPyro samples it: each drifting effect takes a value at a few knots in time.

An effect has a knot only in periods when it played. Periods are short near the present, which is all
that the draws describe, and lengthen with age. Times are each effect's own, as its clock reads.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, eye_array

from spikerate.common.arrays import Floats, Ints
from spikerate.model.design import Design
from spikerate.model.effects import kind_of
from spikerate.model.layers import in_use, kinds
from spikerate.model.likelihoods import Likelihood
from spikerate.model.settings import Settings
from spikerate.results.panel import NONE

POINTWISE_MAPS = 1000
"""How many of the latest maps keep a log likelihood by draw. NUTS stores 26 MB for so many."""


class Terms(NamedTuple):
    """A sparse matrix from knots to `rows` sums, sorted by row."""

    row: Ints
    knot: Ints
    weight: Floats
    rows: int

    def matrix(self, knots: int) -> csr_array:
        return csr_array((self.weight, (self.row, self.knot)), (self.rows, knots))


class Outcomes(NamedTuple):
    """The rows of one likelihood. Each depends on `slope * (shared[step] + local)`."""

    likelihood: Likelihood
    step: Ints
    local: Terms
    slope: float
    total: Floats
    trials: Floats


class Pointwise(NamedTuple):
    """The latest results as binomial rows, none merged. Row i is part of the map `maps[of_map[i]]`."""

    maps: Ints
    of_map: Ints
    step: Ints
    local: Terms
    slope: Floats
    total: Floats
    trials: Floats


class Knots(NamedTuple):
    """At knot i its effect changes by `start[i]` plus a shock of sd `shock[i]`.

    Knots are sorted by effect and then by time. `paths` adds up what is left of each knot's changes,
    and of the earlier ones of its effect, to give its value. `scale[i]` is the position in `scales`
    of the setting that sets the size of the shock, or -1 if that is fixed. `last` is the latest
    knot of each effect in `effects`, the positions in the design of those that have any.
    """

    paths: Terms
    start: Floats
    shock: Floats
    scale: Ints
    scales: tuple[str, ...]
    effects: Ints
    last: Ints
    time: Floats
    shared: Terms
    outcomes: tuple[Outcomes, ...]
    pointwise: Pointwise


def knots_of(design: Design, settings: Settings) -> Knots:
    prior, kind, declared = design.prior(settings), kind_of(design.keys), kinds()
    steps = np.flatnonzero(design.observed)
    row_step = np.repeat(np.arange(len(design.time)), np.diff(design.starts))
    rows = np.flatnonzero(design.observed[row_step])
    shared, local = design.shared[steps].tocoo(), design.local[rows].tocoo()

    effect = np.concatenate([shared.col, local.col]).astype(np.int64)
    when = design.time[np.concatenate([steps[shared.row], row_step[rows][local.row]])]
    when = design.clock.read(settings, effect, when)
    months = np.array([declared[number].months_per_knot for number in kind.tolist()])
    age = np.log1p(design.time.max() - when) * 12 / months[effect] * (prior.drift[effect] > 0)
    names, knot = np.unique(effect * 1024 + 1023 - age.astype(int), return_inverse=True)
    owner, time = names // 1024, np.bincount(knot, when) / np.bincount(knot)

    first = np.diff(owner, prepend=-1) != 0
    own = prior.take(owner)
    born = design.clock.read(settings, owner, design.born[owner])
    kept, added = own.over(np.maximum(time - np.where(first, born, np.roll(time, 1)), 0))
    code = 2 * kind[owner] + ~first
    fixed = [each.number for layer in in_use(design.layers) for each in layer.fixed_scales]
    codes = np.unique(code[~np.isin(kind[owner], fixed)])
    scale = np.where(np.isin(code, codes), np.searchsorted(codes, code), -1)
    last = np.flatnonzero(np.roll(first, -1))

    def on_knots(row: Ints, knot: Ints, weight: Floats, count: int) -> csr_array:
        return csr_array((weight, (row, knot)), (count, len(owner)))

    shared = on_knots(shared.row, knot[: shared.nnz], shared.data, len(steps))
    local = on_knots(local.row, knot[len(knot) - local.nnz :], local.data, len(rows))
    distinct, merged_step = _distinct(shared)
    step = merged_step[np.searchsorted(steps, row_step[rows])]
    return Knots(
        paths=_paths(np.where(first, 0, kept)),
        start=np.where(first, kept * own.mean, 0),
        shock=np.sqrt(added + first * (kept * own.sd) ** 2),
        scale=scale,
        scales=tuple(f"{declared[c // 2].name}.{'drift' if c % 2 else 'sd'}" for c in codes),
        effects=owner[last],
        last=last,
        time=time,
        shared=_terms(shared[distinct]),
        outcomes=tuple(
            _outcomes(design, settings, family, rows, step, local)
            for family in np.unique(design.family[rows])
        ),
        pointwise=_pointwise(design, settings, rows, step, local),
    )


def _paths(kept: Floats) -> Terms:
    """The matrix that solves `value[i] = kept[i] * value[i - 1] + change[i]`."""
    back = diags_array(kept[1:], offsets=-1, shape=(len(kept),) * 2).tocsr()
    paths = eye_array(len(kept), format="csr")
    while back.count_nonzero():
        paths, back = paths + back @ paths, back @ back
    return _terms(paths)


def _outcomes(
    design: Design, settings: Settings, family: int, rows: Ints, step: Ints, local: csr_array
) -> Outcomes:
    """One likelihood's rows, with those that depend on the same sum added together."""
    own = np.flatnonzero(design.family[rows] == family)
    distinct, merged = _distinct(local[own], step[own])
    likelihood = design.likelihoods[family]
    slope, weight = likelihood.link(settings)
    total, trials = (
        weight * np.bincount(merged, n[rows[own]]) for n in (design.total, design.trials)
    )
    return Outcomes(
        likelihood, step[own][distinct], _terms(local[own[distinct]]), slope, total, trials
    )


def _pointwise(
    design: Design, settings: Settings, rows: Ints, step: Ints, local: csr_array
) -> Pointwise:
    result = design.result[rows]
    maps = np.unique(result[result != NONE])[-POINTWISE_MAPS:]
    own = np.flatnonzero(np.isin(result, maps))
    links = np.array([each.link(settings) for each in design.likelihoods])
    slope, weight = links[design.family[rows[own]]].T
    total, trials = (weight * n[rows[own]] for n in (design.total, design.trials))
    of_map = np.searchsorted(maps, result[own])
    return Pointwise(maps, of_map, step[own], _terms(local[own]), slope, total, trials)


def _distinct(matrix: csr_array, group: Ints | None = None) -> tuple[Ints, Ints]:
    """One row of each set of equal rows within a group, and which set each row is in."""
    signature = matrix @ np.random.default_rng(0).normal(size=matrix.shape[1])
    groups = np.zeros(len(signature)) if group is None else group
    pairs = np.column_stack([groups, signature.round(11)])
    _, distinct, merged = np.unique(pairs, axis=0, return_index=True, return_inverse=True)
    return distinct, merged.ravel()


def _terms(matrix: csr_array) -> Terms:
    entries = matrix.tocoo()
    return Terms(entries.row, entries.col, entries.data, matrix.shape[0])
