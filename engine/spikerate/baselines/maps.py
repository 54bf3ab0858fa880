"""Maps as the baselines read them."""

from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.results.panel import Panel, outcomes


class Maps(NamedTuple):
    """In playing order. The forecast of map i may use the first `known[i]` maps.

    `outcome` is 1, a half or 0 as team 1 won, drew or lost, and `weight` is what the map counts for.
    `margin` is `(score1 - score2) / (score1 + score2)`, or NaN. `season` is the calendar year.
    """

    team1: Ints
    team2: Ints
    outcome: Floats
    weight: Floats
    margin: Floats
    season: Ints
    known: Ints
    teams: int

    @classmethod
    def of(cls, panel: Panel) -> "Maps":
        """Each map is forecast from the series that began before its own."""
        maps, series = panel.maps, panel.maps["series"].to_numpy()
        season = panel.series["played_at"].dt.year.fillna(0).to_numpy(dtype=int)
        return cls(
            team1=maps["team1"].to_numpy(copy=True),
            team2=maps["team2"].to_numpy(copy=True),
            outcome=outcomes(maps),
            weight=maps["weight"].to_numpy(),
            margin=(
                (maps["score1"] - maps["score2"]) / (maps["score1"] + maps["score2"])
            ).to_numpy(),
            season=season[series],
            known=np.searchsorted(series, panel.turns[series]),
            teams=len(panel.teams),
        )
