"""Elo over maps, on the winner alone or on the round margin."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from spikerate.baselines.maps import Maps
from spikerate.common.arrays import Floats, Ints
from spikerate.common.logits import LOGITS_PER_POINT
from spikerate.common.scoring.search import Knob

KNOBS = {"k": Knob(32, 1.0), "shrink": Knob(0.8, 0.7), "reversion": Knob(0.3, 1.0)}
"""`shrink` scales rating gaps in forecasts. A new season keeps `exp(-reversion)` of each rating."""

PLAIN_48 = {"k": 48.0, "shrink": 1.0, "reversion": 0.0}

_TYPICAL_MARGIN = 0.25


class Elo(NamedTuple):
    """`gaps` are the log odds forecast for each map; `strengths` are final, in the same unit."""

    gaps: Floats
    strengths: Floats


def run_elo(
    maps: Maps, settings: Mapping[str, float], *, margin: bool = False, season: int | None = None
) -> Elo:
    """Rate every map. `season` is the one that the final strengths are for."""
    from spikerate.baselines.elo_kernel import sweep  # Numba is slow to import

    outcome = maps.outcome
    if margin:
        stand_in = (2 * outcome - 1) * _TYPICAL_MARGIN
        outcome = 0.5 + np.where(np.isnan(maps.margin), stand_in, maps.margin)
    ratings, gaps = np.zeros(maps.teams), np.zeros(len(outcome))
    rated_in: Ints = np.zeros(maps.teams, dtype=np.int64)
    kept = math.exp(-settings["reversion"])
    step = settings["k"] * LOGITS_PER_POINT * maps.weight
    schedule = (maps.team1, maps.team2, maps.season, maps.known)
    sweep(*schedule, outcome, step, kept, ratings, rated_in, gaps)
    latest = max(season or 0, int(maps.season.max(initial=0)))
    return Elo(
        settings["shrink"] * gaps, settings["shrink"] * ratings * kept ** (latest - rated_in)
    )
