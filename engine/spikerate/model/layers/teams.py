"""The base that every layer builds on: a strength per team, learned from who won each map."""

import numpy as np
import pandas as pd

from spikerate.common.scoring.search import Knob
from spikerate.model.effects import Kind, Sums
from spikerate.model.layers.record import Columns, Counts, Layer
from spikerate.model.likelihoods import Likelihood
from spikerate.results.panel import outcomes

TEAM = Kind(
    "team",
    number=1,
    per=("team",),
    reason="Team",
    sd=Knob(0.5, 0.5),
    drift=Knob(0.4, 0.5),
    fade=Knob(0.8, 0.9),
    newcomer=Knob(-0.3, 0.4, signed=True),
    months_per_knot=1,
)
WIN = Likelihood("win")


def winners(maps: pd.DataFrame) -> list[Counts]:
    """A draw is half a win for each team."""
    won = outcomes(maps)
    return [Counts(WIN, maps, np.column_stack([won, 1 - won]))]


LAYER = Layer(
    "teams",
    "Each team has one strength, and the stronger is likelier to win a map.",
    Columns("maps", ("won",), "there are no results"),
    effects=(TEAM,),
    likelihoods=(WIN,),
    strength=lambda squads, layers: Sums.of(TEAM.key(squads.team)),
    counts=winners,
)
