"""A level for each tier, with its own spread of teams and its own start for newcomers.

A team or player that crosses keeps the level of the tier that they came from, and sheds it as fast
as their own effects fade. So a promoted team brings its record. `record.lift` gives each tier its
own lifts, and `inference.tuning` keeps the lower tiers' results from the top tier's scales.
"""

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.common.scoring.search import Knob
from spikerate.model.effects import Kind, Sums
from spikerate.model.layers.record import Columns, Feature, Layer, Layers
from spikerate.results.line_ups.careers import Spells, spells
from spikerate.results.line_ups.squads import Squads
from spikerate.results.panel import Panel

LEVEL = Kind("tier", number=20, per=("tier",), reason="Tier", sd=Knob(0.7, 0))
STEP = Kind("tier_step", number=21, per=(), reason="Tier", sd=Knob(0.3, 0), mean=-1.0)
"""What each step down from the top is worth. A tier's level is its steps plus its own `LEVEL`."""

START = Kind("tier_start", number=22, per=("tier",), reason="Team", sd=Knob(0.3, 0))
SECOND_TIER_TEAM = Kind(
    "second_tier_team",
    number=23,
    per=("team",),
    reason="Team",
    sd=Knob(0.4, 0.7),
    drift=Knob(0.4, 0.7),
    fade=Knob(0.2, 0),
    months_per_knot=4,
)
"""What sets a lower tier's teams further apart. It fades slowly, since its share falls too."""

LOWER_TIER_TEAM = SECOND_TIER_TEAM._replace(name="lower_tier_team", number=24)

TEAM_MEMORY, PLAYER_MEMORY = 1.25, 3.0
"""The years in which a past in another tier fades by a factor of e."""

PLAYERS_SHARE = 0.5
"""How much of a tier's level goes with a team's five players. The rest stays with the team."""

_LEAST = 0.01


def _careers(panel: Panel, layers: Layers) -> tuple[Spells, Spells]:
    return spells(panel, *((TEAM_MEMORY, PLAYER_MEMORY) if "time" in layers else (np.inf,) * 2))


def pasts(squads: Squads, layers: Layers) -> tuple[Floats, Floats]:
    """The share that each tier holds of each team's past, and of each of its five players'.

    Whoever has no past takes their team's, and a team with none is wholly of its tier.
    """
    teams, players = _careers(squads.panel, layers)
    spell, unseen = teams.at(squads.team, squads.known), np.eye(teams.tiers)[squads.tier]
    team = np.where(spell[:, None] < 0, unseen, teams.shares(spell, squads.now))
    spell = players.at(squads.players, squads.known[:, None])
    own = players.shares(spell, squads.now[:, None])
    return team, np.where((spell[..., None] < 0) | ("players" not in layers), team[:, None], own)


def level(panel: Panel, shares: Floats) -> Sums:
    """The tiers' levels in these shares, which have a column for each tier. Tier 1's is zero."""
    steps, (row, below) = shares @ (panel.tier_ranks - 1), np.nonzero(shares[:, 1:])
    own = Sums(len(shares), row, LEVEL.key(below + 1), shares[row, below + 1])
    return own + Sums.of(STEP.key(0 * steps), steps, where=steps > 0)


def _strength(squads: Squads, layers: Layers) -> Sums:
    panel, (team, five) = squads.panel, pasts(squads, layers)
    found = level(panel, (1 - PLAYERS_SHARE) * team + PLAYERS_SHARE * five.mean(axis=1))
    second = panel.tier_ranks[1:] <= 2
    for kind, tiers in ((SECOND_TIER_TEAM, second), (LOWER_TIER_TEAM, ~second)):
        share = team[:, 1:] @ tiers
        found += Sums.of(kind.key(squads.team), share, where=share > _LEAST)
    return found + _start(squads, layers) if "time" in layers else found


def _start(squads: Squads, layers: Layers) -> Sums:
    teams = _careers(squads.panel, layers)[0]
    spell, unseen = teams.at(squads.team, squads.known), np.eye(teams.tiers)[squads.tier]
    shares = np.where(spell[:, None] < 0, unseen, teams.starts(spell, squads.now))
    row, tier = np.nonzero(shares > _LEAST)
    return Sums(len(shares), row, START.key(tier), shares[row, tier])


def _has_two_tiers(panel: Panel) -> bool:
    return len(panel.tiers_played) > 1


LAYER = Layer(
    "tier",
    "Each tier has its own level, learned from the teams and players that cross between tiers.",
    Columns("entries", ("tier",), "the results hold one tier", _has_two_tiers),
    gives=(Feature.TIER_RATINGS,),
    effects=(LEVEL, STEP, START, SECOND_TIER_TEAM, LOWER_TIER_TEAM),
    strength=_strength,
)
