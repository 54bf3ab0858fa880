"""The numbers behind a site's charts and its picker."""

from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.words import written
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match.prediction import every_pairing
from spikerate.forecast.match.veto import Maps
from spikerate.forecast.ratings.leaderboard import tier_names
from spikerate.present.site.pages import LENGTHS, team_page
from spikerate.results.groups import NEVER_MET, groups
from spikerate.results.panel import NONE

_MOST_POINTS = 120


class Trend(NamedTuple):
    """SVG points in a square of 100 that spans 0% to 100%, and when the `first` was."""

    line: str
    band: str
    first: str


def trend(history: pd.DataFrame, today: Mapping[Hashable, Any], *, dated: bool) -> Trend | None:
    """A team's rating after each of its latest series. The line ends on today's rating."""
    history = history.tail(_MOST_POINTS)
    if len(history) < 2:
        return None
    x = np.linspace(0, 100, len(history) + 1)

    def points(key: str) -> list[str]:
        y = 100 - 100 * np.append(history[key], today[key])
        return [f"{across:.1f},{down:.1f}" for across, down in zip(x, y, strict=True)]

    band = points("chance_high") + points("chance_low")[::-1]
    first = written(history["played_at"].iloc[0]) if dated else f"{len(history)} series ago"
    return Trend(" ".join(points("chance")), " ".join(band), first)


def picker(forecaster: Forecaster, teams: pd.DataFrame, pool: Maps) -> dict[str, Any]:
    """Chances are whole percentages, rounded here so that the script only looks them up."""
    panel = forecaster.panel
    chances = every_pairing(forecaster, teams.index.to_numpy(), LENGTHS, pool)
    found, ranks = groups(panel), teams["active_rank"]
    if len(tier_names(forecaster)) > 1:
        ranks = ranks.astype(str) + " in " + teams["tier"]
    return {
        "teams": teams["team"].tolist(),
        "pages": [team_page(name) for name in teams["team"]],
        "ranks": ranks.tolist(),
        "groups": (found.of_team[teams.index] if found.sd else np.full(len(teams), NONE)).tolist(),
        "never_met": NEVER_MET,
        "thin": teams["thin"].tolist(),
        "lengths": LENGTHS,
        "maps": [panel.map_names[number] for number in pool],
        "chances": np.rint(100 * chances).astype(int).ravel().tolist(),
    }
