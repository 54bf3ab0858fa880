"""Each team's edge on each map, and an edge for the team that picked the map."""

import numpy as np

from spikerate.common.arrays import Ints
from spikerate.common.scoring.search import Knob
from spikerate.model.effects import Kind, Sums
from spikerate.model.layers.record import Columns, Feature, Layer, Matchups, Share
from spikerate.results.panel import NONE

TEAM_MAP = Kind(
    "team_map", number=2, per=("team", "map"), reason="Map", sd=Knob(0.15, 0.5), drift=Knob(0.15, 0)
)
PICK = Kind("pick", number=3, per=(), reason="Map", sd=Knob(0.1, 0))


def _on_map(teams: Ints, maps: Ints, attacking: Share) -> Sums:
    return Sums.of(TEAM_MAP.key(teams, maps), where=maps != NONE)


def _pick(matchups: Matchups) -> Sums:
    picker = matchups.picker
    return Sums.of(PICK.key(np.zeros(len(picker))), picker, where=picker != 0)


LAYER = Layer(
    "map",
    "Each team has its good and bad maps, and the team that picked a map has an edge.",
    Columns("maps", ("map",), "the results name no maps"),
    gives=(Feature.MAP_RATINGS,),
    effects=(TEAM_MAP, PICK),
    on_map=_on_map,
    between=_pick,
)
