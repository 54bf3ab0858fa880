"""An effect for each agent on each map, and an edge for players who know their agents."""

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.common.scoring.search import Knob
from spikerate.model.effects import Kind, Sums
from spikerate.model.layers.record import Columns, Feature, Layer, Matchups
from spikerate.results.line_ups.compositions import Fielded, picks
from spikerate.results.panel import NONE, Panel

AGENT = Kind(
    "agent",
    number=11,
    per=("agent", "map"),
    reason="Agents",
    sd=Knob(0.08, 0.5),
    drift=Knob(0.08, 0.5),
    months_per_knot=4,
)
EXPERIENCE = Kind("experience", number=12, per=(), reason="Agents", sd=Knob(0.3, 0))

_HALF_LEARNT = 10
"""After this many maps on an agent, a player has half of all that experience gives."""


def _familiarity(team: Fielded) -> Floats:
    return np.asarray((team.experience / (team.experience + _HALF_LEARNT)).mean(axis=1))


def _lead(matchups: Matchups) -> Sums:
    """Only differences are identified, so nothing counts unless it is known of both teams."""
    maps, known = matchups.map, matchups.compositions
    if known is None:
        return Sums.empty(len(maps))
    first, second = (known.of(teams, maps) for teams in (matchups.team1, matchups.team2))
    edge = np.nan_to_num(_familiarity(first) - _familiarity(second))
    lead = Sums.of(EXPERIENCE.key(np.zeros(len(maps))), edge, where=edge != 0)
    both = (first.agents[:, 0] != NONE) & (second.agents[:, 0] != NONE)
    for sign, team in ((1, first), (-1, second)):
        for agents in team.agents.T:
            lead += Sums.of(AGENT.key(agents, maps), sign, where=both)
    return lead


def _has_compositions(panel: Panel) -> bool:
    return bool((picks(panel).agents != NONE).any())


LAYER = Layer(
    "agents",
    "Each agent suits some maps, and players do better on agents that they know. A forecast "
    "assumes each team's last composition on the map.",
    Columns("box_scores", ("agent",), "the results have no compositions", _has_compositions),
    gives=(Feature.AGENT_RATINGS,),
    effects=(AGENT, EXPERIENCE),
    between=_lead,
    default=False,
)
