"""Each team's strength in each run of a season, as it drifts from one event to the next."""

from dataclasses import replace
from datetime import date

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.forecast.forecaster import Forecaster
from spikerate.model.settings import prior_of
from spikerate.model.strengths import strength


class Drift:
    """A run keeps one posterior draw. That fades as the model says, and gathers shocks on the way.

    On any day, a team's strengths over the runs are then those that a forecast for that day has.
    """

    def __init__(self, forecaster: Forecaster, teams: Ints, runs: int) -> None:
        self._forecaster, self._teams = forecaster, teams
        self._columns = np.arange(runs) % forecaster.draws.count
        self._shocks = np.zeros((len(teams), runs), np.float32)
        self._variance = np.zeros(len(teams))
        self._lasting = forecaster.levels(teams) + forecaster.allowed(teams)

    def on(self, day: date | None, rows: Ints, rng: np.random.Generator) -> Floats:
        """The strengths of the teams in these rows, by run. No team's day may go backwards."""
        now = self._forecaster
        later = replace(now, day=max(day, now.day)) if day and now.day else now
        sums = strength(later.squads(self._teams[rows]), now.layers)
        prior = prior_of(sums.key, np.zeros(len(sums.key), bool), now.draws.settings, now.layers)
        years = now.panel.now(later.day) - now.panel.now(now.day)
        lasting, added = prior.over(np.full(len(sums.key), years))
        variance = np.bincount(sums.row, sums.weight**2 * added, len(rows))
        if (more := np.maximum(variance - self._variance[rows], 0)).any():
            luck = rng.standard_normal((len(rows), self._shocks.shape[1]), np.float32)
            self._shocks[rows] += np.sqrt(more, dtype=np.float32)[:, None] * luck
            self._variance[rows] += more
        faded = now.draws.of(replace(sums, weight=sums.weight * lasting))
        faded += self._lasting[rows]
        return np.asarray(faded.take(self._columns, axis=1) + self._shocks[rows])
