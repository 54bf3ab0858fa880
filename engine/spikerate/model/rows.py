"""The form in which observations, and questions, reach every method of inference."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats, Ints
from spikerate.model.effects import Sums
from spikerate.model.likelihoods import Likelihood
from spikerate.results.panel import NONE


class Rows(NamedTuple):
    """Outcomes that depend on their step's shared sum of effects plus their own `local` sum.

    Row i is `trials[i]` outcomes that add up to `total[i]`, under `likelihoods[family[i]]`.
    `result[i]` is the row of the panel's maps whose result it is part of, or NONE.
    """

    step: Ints
    local: Sums
    likelihoods: tuple[Likelihood, ...]
    family: Ints
    total: Floats
    trials: Floats
    result: Ints

    @classmethod
    def of(
        cls, step: Ints, local: Sums, likelihood: Likelihood, total: Floats, trials: Floats
    ) -> "Rows":
        family, result = np.zeros(len(step), int), np.full(len(step), NONE)
        return cls(step, local, (likelihood,), family, total * 1.0, trials * 1.0, result)

    def then(self, other: "Rows", first_step: int = 0) -> "Rows":
        likelihoods = tuple(dict.fromkeys(self.likelihoods + other.likelihoods))
        renumbered = np.array([likelihoods.index(each) for each in other.likelihoods])
        return Rows(
            np.concatenate([self.step, other.step + first_step]),
            self.local.then(other.local),
            likelihoods,
            np.concatenate([self.family, renumbered[other.family]]),
            np.concatenate([self.total, other.total]),
            np.concatenate([self.trials, other.trials]),
            np.concatenate([self.result, other.result]),
        )


class Steps(NamedTuple):
    """Groups of rows that share one sum of effects, as the maps of a series share the teams' gap."""

    series: Ints
    shared: Sums
    rows: Rows

    def then(self, other: "Steps") -> "Steps":
        return Steps(
            np.concatenate([self.series, other.series]),
            self.shared.then(other.shared),
            self.rows.then(other.rows, len(self.series)),
        )

    def disentangled(self) -> tuple["Steps", Ints]:
        """The same rows with no effect both shared and local, and the step that each step came from.

        The filter tracks correlations for shared effects only. So a row whose local sum uses one
        moves to a new step of its own, which shares that term.
        """
        local, count = self.rows.local, len(self.series)
        entangled = pd.Series(local.key).isin(pd.unique(self.shared.key)).to_numpy()
        moved = np.unique(local.row[entangled])
        parents, step = self.rows.step[moved], self.rows.step.copy()
        step[moved] = count + np.arange(len(moved))
        shared = self.shared.then(self.shared.take(parents) + local.terms(entangled).take(moved))
        origin = np.concatenate([np.arange(count), parents])
        rows = self.rows._replace(step=step, local=local.terms(~entangled))
        return Steps(self.series[origin], shared, rows), origin
