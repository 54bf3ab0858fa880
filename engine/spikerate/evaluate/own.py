"""A user's own function as a model on the scoreboard. It is shown only the past."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from spikerate.common.arrays import Bools
from spikerate.common.errors import SpikerateError
from spikerate.evaluate.rivals import Forecasts
from spikerate.forecast.match.series import LONGEST, chance_on_equal_maps
from spikerate.results.panel import Panel

OwnModel = Callable[[pd.DataFrame, pd.DataFrame], ArrayLike]
"""From the maps of earlier days and the series about to begin, to team 1's chance of each series."""

_SURE = 1e-6


def own_forecasts(name: str, model: OwnModel, panel: Panel, scored: Bools) -> Forecasts:
    """One call for each starting time. A map's chance is the one that gives the series' chance."""
    series, maps = _tables(panel)
    of_map, p_series = panel.maps["series"].to_numpy(), np.full(len(series), 0.5)
    for start in np.unique(panel.years[scored]):
        rows = np.flatnonzero(panel.years == start)
        turn = panel.turns[rows[0]]
        past = maps.iloc[: np.searchsorted(of_map, turn)].copy()
        answer = model(past, series.iloc[rows].reset_index(drop=True))
        chances = pd.to_numeric(np.ravel(np.array(answer, dtype=object)), errors="coerce")
        if len(chances) != len(rows) or not ((chances >= 0) & (chances <= 1)).all():
            raise SpikerateError(
                f"The model {name!r} returned {answer!r:.80} for the {len(rows)} series of "
                f"{panel.day_of(int(turn))}. Return one chance from 0 to 1 for each row of the matches."
            )
        p_series[rows] = np.clip(chances, _SURE, 1 - _SURE)
    p_map, grid = np.empty_like(p_series), np.linspace(0, 1, 4001)
    lengths = np.minimum(series["best_of"].to_numpy() | 1, LONGEST)
    for length in np.unique(lengths):
        curve = chance_on_equal_maps(grid, length)
        p_map[lengths == length] = np.interp(p_series[lengths == length], curve, grid)
    return Forecasts(p_series, p_map, p_map[of_map])


def _tables(panel: Panel) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Each series as it was known beforehand, and each map with its series' columns and its result."""
    series = panel.series[["series_id", "played_at", "event", "stage", "best_of"]].copy()
    for column, names in (("team", panel.teams), ("region", panel.regions)):
        for side in (f"{column}1", f"{column}2"):
            series[side] = np.array([*names, None], dtype=object)[panel.series[side]]
    maps = series.iloc[panel.maps["series"]].reset_index(drop=True)
    maps["map"] = np.array([*panel.map_names, None], dtype=object)[panel.maps["map"]]
    return series, maps.join(panel.maps[["won", "drawn", "score1", "score2", "weight"]])
