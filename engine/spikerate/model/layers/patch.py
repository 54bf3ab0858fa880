"""A new patch ages every effect at once, and those of the agents that it changed by more."""

import numpy as np

from spikerate.common.arrays import Ints
from spikerate.common.scoring.search import Knob
from spikerate.model.clock import Clock
from spikerate.model.effects import kind_of, owner_of
from spikerate.model.layers.agents import AGENT
from spikerate.model.layers.record import Columns, Layer
from spikerate.results.line_ups.compositions import patch_changes, picks
from spikerate.results.panel import Panel


def _clock(panel: Panel, keys: Ints) -> Clock:
    """Each agent has a track, after the one that all other effects share."""
    changes = patch_changes(panel)
    changed = np.zeros((1 + len(picks(panel).names), len(changes)), bool)
    for column, change in enumerate(changes):
        changed[1 + np.array(change.agents, int), column] = True
    return Clock(
        times=panel.years[[change.series for change in changes]],
        track=np.where(kind_of(keys) == AGENT.number, 1 + owner_of(keys), 0),
        jumps={"patch.years": np.ones_like(changed), "patch.agent_years": changed},
    )


LAYER = Layer(
    "patch",
    "A new patch makes old results count for less, above all for the agents that it changed.",
    Columns("series", ("patch",), "the results name no patches"),
    clock=_clock,
    settings=(("patch.years", Knob(0.02, 0.7)), ("patch.agent_years", Knob(0.5, 0))),
    default=False,
    needs="time",
)
