"""A stored dataset and every question that can be put to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from spikerate.common import home
from spikerate.common.errors import SpikerateError, UnavailableError
from spikerate.common.progress import Progress, silent
from spikerate.common.tables.encoding import as_text
from spikerate.common.tables.upload import TEXT, Upload
from spikerate.common.turns import turn_for
from spikerate.common.words import counted
from spikerate.evaluate.backtest import Backtest, backtest, default_start
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match import Prediction, predict_match
from spikerate.forecast.match_list import Fixtures, forecast_fixtures
from spikerate.forecast.rankings import team_ratings
from spikerate.forecast.tournament.file import parse_tournament
from spikerate.forecast.tournament.odds import RUNS, Odds
from spikerate.forecast.veto import alternating
from spikerate.inference import passes, tuning
from spikerate.inference.draws import FITTED, METHODS, Draws, draws_from_filter
from spikerate.model.layers import Layers, parse_layers, usable
from spikerate.results.build import build_panel
from spikerate.results.names import choose_one
from spikerate.results.panel import Panel
from spikerate.results.store import database, results
from spikerate.results.store.changes import Change, merges, read_changes
from spikerate.workflows.fits import Fit, fit_key, load_draws, stored_fits
from spikerate.workflows.jobs import Job

LayerChoice = str | Iterable[str] | None
Day = str | date | None


@dataclass(frozen=True, eq=False)
class Dataset:
    """The results and fits in one file, as they were when it was loaded.

    Everywhere, `layers` is a comma list or a sequence of layer names, and None is the default set.
    `as_of` limits an answer to what was played before that day in UTC. `method` is `quick`,
    `nuts` or `svi`; None takes cached draws where they are current, and else the quick filter.
    """

    name: str
    path: Path
    panel: Panel
    meta: Mapping[str, str]
    fits: Mapping[str, tuple[datetime, Fit]]
    changes: tuple[Change, ...]

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self.panel.maps):,} maps>"

    @property
    def simulated(self) -> bool:
        return self.meta.get("source") == home.DEMO

    @property
    def sources(self) -> list[str]:
        return self.meta.get("sources", "").split()

    @property
    def published(self) -> bool:
        """Whether it is for a publisher's results, so that a refresh can bring more."""
        return self.name == home.REAL or bool(set(self.sources) - {home.DEMO, "import"})

    def info(self) -> dict[str, Any]:
        """What is loaded, with the keys of `spikerate info --json`."""
        last = self.panel.last_day
        return {
            "dataset": self.name,
            "source": self.meta.get("source"),
            "simulated": self.simulated,
            "maps": len(self.panel.maps),
            "series": len(self.panel.series),
            "teams": len(self.panel.teams),
            "last_played": last and last.isoformat(),
        }

    def predict(
        self,
        team1: str,
        team2: str,
        *,
        map_name: str | None = None,
        maps: str | Sequence[str] | None = None,
        first_pick: str | None = None,
        best_of: int | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        progress: Progress = silent,
    ) -> Prediction:
        """The first team's chance on one map, on the `maps` of a finished veto, or in a series.

        A series is a best of 3 unless told. `first_pick` is the team that picked the first map.
        """
        teams = self.panel.find_team(team1), self.panel.find_team(team2)
        if map_name is not None and maps is not None:
            raise SpikerateError("Give either one map or a list of maps, not both.")
        names = maps.split(",") if isinstance(maps, str) else maps or []
        played = [
            self.panel.find_map(name) for name in ([map_name] if map_name is not None else names)
        ]
        if played and (best_of not in (None, len(played)) or len(played) % 2 == 0):
            raise SpikerateError(
                f"{counted(len(played), 'map')} cannot make a best of {best_of or 'anything'}. "
                "List every map of the series, with the decider last."
            )
        pickers = None
        if first_pick is not None:
            if len(played) < 2 or (picker := self.panel.find_team(first_pick)) not in teams:
                raise SpikerateError(
                    "The first pick needs a list of maps, and one of the two teams."
                )
            pickers = alternating(played, 1 if picker == teams[0] else -1)
        forecaster = self.forecaster(layers, as_of, method, progress)
        return predict_match(forecaster, *teams, played, 3 if best_of is None else best_of, pickers)

    def predict_list(
        self,
        text: str,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        progress: Progress = silent,
    ) -> Fixtures:
        """The `predictions` for lines such as `FNATIC vs NRG, Bo3`, and the `problems` of any others."""
        return forecast_fixtures(self.forecaster(layers, as_of, method, progress), text)

    def simulate(
        self,
        file: str | Path,
        *,
        runs: int = RUNS,
        seed: int = 0,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """From a tournament file: `team, p_win, low, high`, then the chance to reach each round."""
        tournament = parse_tournament(as_text(Upload.of(file, TEXT)))
        odds = Odds(self.forecaster(layers, as_of, method, progress), tournament, runs, seed)
        return odds.table.reset_index(drop=True)

    def ratings(
        self,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Every team, best first, in map logits above the average active team."""
        forecaster = self.forecaster(layers, as_of, method, progress)
        return team_ratings(forecaster).reset_index(drop=True)

    def backtest(
        self,
        start: Day = None,
        *,
        models: str | Iterable[str] | None = None,
        layers: LayerChoice = None,
        progress: Progress = silent,
    ) -> Backtest:
        """Walk-forward forecasts from `start` on, by models tuned on what came before it."""
        day = parse_day(start) or default_start(self.panel)
        return backtest(self.panel, day, parse_layers(layers), models, progress)

    def fit(
        self,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str = "nuts",
        progress: Progress = silent,
    ) -> Fit:
        """Fit in a child process and cache the draws, unless current ones are cached already."""
        method, day = choose_one(method, "method", FITTED), parse_day(as_of)
        panel = self.known(day)
        chosen = usable(panel, parse_layers(layers))
        key = fit_key(panel, chosen, day, method)
        if load(self.name)._cached(key) is None:
            Job("fit", self.name).run(progress, **fit_options(chosen, day, method))
        if key not in (fits := load(self.name).fits):
            raise SpikerateError("The results changed during the fit. Load them and fit again.")
        return fits[key][1]

    def forecaster(
        self,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        progress: Progress = silent,
    ) -> Forecaster:
        day = parse_day(as_of)
        panel = self.known(day)
        chosen = usable(panel, parse_layers(layers))
        method = None if method is None else choose_one(method, "method", list(METHODS))
        latest = self
        if method in FITTED:
            self.fit(layers=chosen, as_of=day, method=method, progress=progress)
            latest = load(self.name)
        keys = (fit_key(panel, chosen, day, each) for each in ([method] if method else FITTED))
        with turn_for(panel, chosen, day):
            draws = next(filter(None, map(latest._cached, keys)), None)
            return _forecaster(panel, chosen, day, draws)

    def known(self, as_of: date | None) -> Panel:
        """The results from before that day."""
        if as_of and not self.panel.dated:
            raise SpikerateError(
                f"The results in {self.name!r} have no dates, so there is no 'as of'. Leave it out."
            )
        panel = _before(self.panel, as_of) if as_of else self.panel
        if panel.series.empty:
            raise SpikerateError(
                f"Nothing was played before {as_of}: the results start on "
                f"{self.panel.first_day}. Choose a later date."
                if as_of
                else f"The dataset {self.name!r} holds no results. Import some."
            )
        return panel

    def _cached(self, key: str) -> Draws | None:
        return _stored_draws(self, key) if key in self.fits else None


def load(dataset: str = home.REAL, *, progress: Progress = silent) -> Dataset:
    """Open a dataset. The real results and the simulated league are fetched or made if need be."""
    path = home.dataset_path(dataset)
    if not path.exists() and dataset in (home.REAL, home.DEMO):
        from spikerate.workflows import refreshing  # the HTTP client is slow to import

        refreshing.first_refresh(dataset, progress)
    if (stamp := database.stamp(path)) is None:
        raise SpikerateError(
            f"There is no dataset {dataset!r}. Stored: {', '.join(home.datasets()) or 'none'}. "
            f"Make it with `spikerate import FILE --dataset {dataset}`."
        )
    with turn_for(path, stamp):
        return _read(dataset, path, stamp)


def load_or_demo(dataset: str, progress: Progress = silent) -> tuple[Dataset, str | None]:
    """The dataset or, if real results cannot be had, the simulated league and the reason."""
    try:
        return load(dataset, progress=progress), None
    except UnavailableError as error:
        return load(home.DEMO, progress=progress), str(error.__cause__ or error)


def parse_day(day: Day) -> date | None:
    if isinstance(day, datetime):
        return day.date()
    if not isinstance(day, str):
        return day
    try:
        return date.fromisoformat(day.strip())
    except ValueError:
        raise SpikerateError(f"{day!r} is not a date. Write it as YYYY-MM-DD.") from None


def fit_options(layers: Layers, as_of: date | None, method: str) -> dict[str, Any]:
    """What the job `fit` is started with."""
    return {"layers": list(layers), "as_of": as_of.isoformat() if as_of else "", "method": method}


@lru_cache(maxsize=3)
def _read(name: str, path: Path, stamp: object) -> Dataset:
    with database.reading(path) as connection:
        tables, meta = results.read_tables(connection), database.read_meta(connection)
        made, fits = tuple(read_changes(connection)), stored_fits(connection)
    return Dataset(name, path, build_panel(tables, merges(made)), meta, fits, made)


_before = lru_cache(maxsize=4)(Panel.before)


@lru_cache(maxsize=2)
def _stored_draws(dataset: Dataset, key: str) -> Draws | None:
    return load_draws(dataset.path, key, dataset.fits[key][1])


@lru_cache(maxsize=8)
def _forecaster(
    panel: Panel, layers: Layers, as_of: date | None, draws: Draws | None
) -> Forecaster:
    if draws is None:
        settings = tuning.tuned_hierarchy(panel, layers)
        state = passes.filtered(panel, layers, settings)
        draws = draws_from_filter(state, settings, layers, panel.now(as_of))
    season = as_of.year if as_of else None
    return Forecaster(
        panel, as_of, draws, passes.elo_strengths(panel, tuning.tuned_elo(panel), season)
    )
