"""Observations as sparse matrices in playing order. No setting enters, so tuning reuses it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.memory import kept
from spikerate.model import observations
from spikerate.model.clock import Clock
from spikerate.model.effects import Sums
from spikerate.model.layers import Layers, in_use
from spikerate.model.likelihoods import Likelihood
from spikerate.model.rows import Steps
from spikerate.model.settings import FOUNDING_YEARS, Prior, Settings, prior_of
from spikerate.results.panel import Panel


class Design(NamedTuple):
    """A step either asks for a forecast or is `observed`. Its rows are `starts[i]:starts[i + 1]`.

    `asked_steps` and `asked_rows` locate the questions, in the order they were given.
    """

    layers: Layers
    keys: Ints
    born: Floats
    newcomer: Bools
    time: Floats
    clock: Clock
    observed: Bools
    shared: csr_array
    starts: Ints
    local: csr_array
    likelihoods: tuple[Likelihood, ...]
    family: Ints
    total: Floats
    trials: Floats
    asked_steps: Ints
    asked_rows: Ints

    def prior(self, settings: Settings) -> Prior:
        return prior_of(self.keys, self.newcomer, settings, self.layers)


@kept(2)
def usual_design(panel: Panel, layers: Layers) -> Design:
    """Tuning and the pass that follows it share one."""
    return design_of(panel, layers)


def design_of(
    panel: Panel, layers: Layers, questions: Steps | None = None, afterwards: Bools | None = None
) -> Design:
    """Put each question before every result that began at the same time or later.

    Those marked `afterwards` come just after the results of their time instead.
    """
    asked = observations.questions(panel, layers) if questions is None else questions
    steps, origin = asked.then(observations.observations(panel, layers)).disentangled()
    observed = origin >= len(asked.series)
    phase = observed.astype(int)
    if afterwards is not None:
        phase[np.isin(origin, np.flatnonzero(afterwards))] = 2
    order = np.lexsort((steps.series, phase, panel.turns[steps.series]))
    place = np.argsort(order)
    row_step = place[steps.rows.step]
    row_order = np.argsort(row_step, kind="stable")
    row_place = np.argsort(row_order)
    time = panel.years[steps.series[order]]

    shared, local = steps.shared, steps.rows.local
    keys = np.union1d(pd.unique(shared.key), pd.unique(local.key))
    born = np.full(len(keys), np.inf)

    def matrix(sums: Sums, places: Ints, times: Floats) -> csr_array:
        """Also notes when each effect is first used."""
        rows = places.astype(np.int32)[sums.row]
        columns = pd.Index(keys).get_indexer(pd.Index(sums.key, copy=False)).astype(np.int32)
        np.minimum.at(born, columns, times[rows])
        built = csr_array((sums.weight, (rows, columns)), (sums.count, len(keys)))
        built.eliminate_zeros()  # two teams of one region say nothing about it
        return built

    of_steps = matrix(shared, place, time)
    of_rows = matrix(local, row_place, time[row_step[row_order]])
    clocks = (layer.clock(panel, keys) for layer in in_use(layers) if layer.clock)
    return Design(
        layers=layers,
        keys=keys,
        born=born,
        newcomer=born > time[:1].sum() + FOUNDING_YEARS,
        time=time,
        clock=next(clocks, Clock.steady(len(keys))),
        observed=observed[order],
        shared=of_steps,
        starts=np.searchsorted(row_step[row_order], np.arange(len(order) + 1)),
        local=of_rows,
        likelihoods=steps.rows.likelihoods,
        family=steps.rows.family[row_order],
        total=steps.rows.total[row_order],
        trials=steps.rows.trials[row_order],
        asked_steps=place[: len(asked.series)],
        asked_rows=row_place[: len(asked.rows.step)],
    )
