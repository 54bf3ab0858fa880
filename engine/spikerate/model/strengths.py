"""The sums of effects that make a team's strength. Fitting and forecasting both build them here."""

from spikerate.common.arrays import Ints
from spikerate.model.effects import Sums
from spikerate.model.layers import Layers, in_use
from spikerate.model.layers.record import Matchups, Share
from spikerate.results.line_ups.squads import Squads


def strength(squads: Squads, layers: Layers) -> Sums:
    """Each squad's strength before the map is known."""
    added = (layer.strength(squads, layers) for layer in in_use(layers) if layer.strength)
    return sum(added, Sums.empty(len(squads.team)))


def map_effect(teams: Ints, maps: Ints, layers: Layers, attacking: Share = 0.5) -> Sums:
    """What each team gains on the map beside it, when it attacks in that share of the rounds."""
    added = (layer.on_map(teams, maps, attacking) for layer in in_use(layers) if layer.on_map)
    return sum(added, Sums.empty(len(teams)))


def map_gap(matchups: Matchups, layers: Layers) -> Sums:
    """What the map adds to team 1's lead."""
    first = map_effect(matchups.team1, matchups.map, layers, matchups.attacking)
    second = map_effect(matchups.team2, matchups.map, layers, 1 - matchups.attacking)
    return sum((it.between(matchups) for it in in_use(layers) if it.between), first - second)
