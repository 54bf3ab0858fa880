"""A skill for each player, and a lift for a line-up that has just changed."""

import numpy as np

from spikerate.common.arrays import Ints
from spikerate.common.scoring.search import Knob
from spikerate.model.effects import Kind, Sums
from spikerate.model.layers.record import Columns, Feature, Layer, Layers, lift
from spikerate.results.line_ups.squads import Squads
from spikerate.results.panel import NONE

PLAYER = Kind(
    "player",
    number=4,
    per=("player",),
    reason="Players",
    sd=Knob(1.0, 0.5),
    drift=Knob(0.5, 0.5),
    fade=Knob(0.35, 0.7),
    newcomer=Knob(-0.3, 0.4, signed=True),
    months_per_knot=4,
)
UNKNOWN_FIVE = Kind(
    "unknown_five",
    number=5,
    per=("team",),
    reason="Players",
    sd=Knob(0.45, 0),
    drift=Knob(0.25, 0),
    newcomer=Knob(-0.3, 0.4, signed=True),
)
"""Stands for the mean skill of a team whose line-up has never been named."""

NEW_LINE_UP = Kind("new_line_up", number=9, per=(), reason="Players", sd=Knob(0.3, 0))


def _mean_skill(players: Ints) -> Sums:
    """The mean of each row of players."""
    row, place = np.nonzero(players != NONE)
    weight = 1 / np.bincount(row)[row]
    return Sums(len(players), row, PLAYER.key(players[row, place]), weight)


def _strength(squads: Squads, layers: Layers) -> Sums:
    unknown = Sums.of(UNKNOWN_FIVE.key(squads.team), where=squads.players[:, 0] == NONE)
    return (
        _mean_skill(squads.players)
        + lift(NEW_LINE_UP, squads, squads.since_change, 0.5, layers)
        + unknown
    )


LAYER = Layer(
    "players",
    "A team is its five players plus chemistry, so skill follows a player who moves.",
    Columns("box_scores", ("player",), "the results have no line-ups"),
    gives=(Feature.PLAYER_RATINGS,),
    effects=(PLAYER, UNKNOWN_FIVE, NEW_LINE_UP),
    strength=_strength,
)
