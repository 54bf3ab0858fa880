"""The fitted model, on which every other question rests."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from spikerate.common.dates import Day, parse_day
from spikerate.common.names import choose_one
from spikerate.common.progress import Progress, silent
from spikerate.forecast.forecaster import Forecaster
from spikerate.inference.draws import FITTED, METHODS
from spikerate.jobs.stored_fits import Fit
from spikerate.model.layers import parse_layers
from spikerate.query.contents import Contents
from spikerate.query.forecasters import fit_of, forecaster_of
from spikerate.query.scenarios import RosterChoice, applied, checked_scenario

if TYPE_CHECKING:
    import xarray as xr

LayerChoice = str | Iterable[str] | None


class ModelQuestions(Contents):
    def fit(
        self,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str = "nuts",
        progress: Progress = silent,
    ) -> Fit:
        """Fit in a child process and cache the draws, unless current ones are cached already."""
        method = choose_one(method, "method", FITTED)
        return fit_of(self, parse_layers(layers), parse_day(as_of), method, progress)

    def posterior(
        self,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str = "nuts",
        progress: Progress = silent,
    ) -> "xr.DataTree":
        """Labelled draws and replicated outcomes for ArviZ. A fit that is not cached is run first."""
        from spikerate.forecast.posterior.arviz_tree import posterior_of  # xarray imports slowly

        return posterior_of(self.forecaster(layers, as_of, method, progress))

    def forecaster(
        self,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        progress: Progress = silent,
        rosters: RosterChoice = None,
    ) -> Forecaster:
        method = None if method is None else choose_one(method, "method", list(METHODS))
        actual = forecaster_of(self, parse_layers(layers), parse_day(as_of), method, progress)
        return applied(actual, checked_scenario(rosters, actual)) if rosters else actual
