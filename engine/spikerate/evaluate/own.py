"""A user's own function as a model on the scoreboard. It is shown only the past."""

import inspect
from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from spikerate.common.arrays import Bools
from spikerate.common.errors import SpikerateError
from spikerate.evaluate.own_tables import OwnTables
from spikerate.evaluate.rivals import Forecasts
from spikerate.forecast.match.series import LONGEST, chance_on_equal_maps
from spikerate.results.panel import Panel

OwnModel = Callable[..., ArrayLike]
"""From the maps of earlier days and the series about to begin, to team 1's chance of each series."""

_SURE = 1e-6


def own_forecasts(
    name: str, model: OwnModel, panel: Panel, scored: Bools, *, announced: bool
) -> Forecasts:
    """One call for each starting time. A map's chance is the one that gives the series' chance."""
    tables, wanted, series = OwnTables(panel, announced=announced), _wanted(model), panel.series
    of_map, p_series = panel.maps["series"].to_numpy(), np.full(len(series), 0.5)
    for start in np.unique(panel.years[scored]):
        rows = np.flatnonzero(panel.years == start)
        turn = panel.turns[rows[0]]
        further = {table: tables.further(table, turn) for table in wanted}
        answer = model(tables.past(turn), tables.matches(rows), **further)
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


def _wanted(model: OwnModel) -> list[str]:
    """The further tables that the function names after its first two parameters, and lacks."""
    try:
        parameters = list(inspect.signature(model).parameters.values())[2:]
    except ValueError:  # some compiled functions have no signature
        return []
    unset = [p.name for p in parameters if p.default is p.empty or p.default is None]
    return [name for name in unset if name in OwnTables.FURTHER]
