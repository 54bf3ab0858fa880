"""Draws of what pages show or build on, with a name for every team, player, region and map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.ratings.players import current_players, player_draws, side_draws
from spikerate.forecast.ratings.rankings import region_ratings, tier_ratings
from spikerate.model.effects import Sums
from spikerate.model.layers import in_use

_ON_A_MAP = {"map": "map_chance", "attack": "attack_share", "defence": "defence_share"}


class Quantity(NamedTuple):
    """`draws` has an axis for each entry of `labels`, and the draws along its last."""

    labels: dict[str, Sequence[str]]
    draws: Floats


def shown(forecaster: Forecaster) -> dict[str, Quantity]:
    """Convergence is judged on these. Their order depends on the results, never on the draws."""
    panel, active = forecaster.panel, forecaster.active
    teams = np.flatnonzero(panel.standing["maps"])
    found = {
        "rating": Quantity({"team": [panel.teams[n] for n in teams]}, forecaster.ratings(teams))
    }
    for name in ["region_rating", "region_mean"] if forecaster.rates_regions else ["region_rating"]:
        regions = region_ratings(forecaster, layer_only=name == "region_mean")
        order = np.argsort(regions.names)
        found[name] = Quantity({"region": [regions.names[n] for n in order]}, regions.draws[order])
    if tiers := tier_ratings(forecaster):
        order = np.argsort(tiers.names)
        found["tier_rating"] = Quantity({"tier": sorted(tiers.names)}, tiers.draws[order])
    if forecaster.rates_players:
        players = current_players(forecaster)
        names = [panel.players[n] for n in players]
        found["skill"] = Quantity({"player": names}, player_draws(forecaster, players))
    if forecaster.rates_maps and panel.map_pool:
        by_map = [side_draws(forecaster, active, np.full(len(active), n)) for n in panel.map_pool]
        for side in by_map[0]:
            found[_ON_A_MAP[side]] = Quantity(
                {"active_team": [panel.teams[n] for n in active], "map": _pool(forecaster)},
                np.stack([each[side] for each in by_map], axis=1),
            )
    return {name: quantity for name, quantity in found.items() if quantity.draws.size}


def common_effects(forecaster: Forecaster) -> dict[str, Quantity]:
    """The effects that belong to no team, such as the picker's edge and each map's side bias."""
    draws, found = forecaster.draws, {}
    for kind in (kind for layer in in_use(forecaster.layers) for kind in layer.effects):
        if not kind.per and kind.key() in draws.keys:
            found[kind.name] = Quantity({}, draws.of(Sums.of(kind.key([0])))[0])
        elif kind.per == ("map",):
            effects = Sums.of(kind.key(0, forecaster.panel.map_pool))
            found[kind.name] = Quantity({"map": _pool(forecaster)}, draws.of(effects))
    return found


def _pool(forecaster: Forecaster) -> list[str]:
    return [forecaster.panel.map_names[number] for number in forecaster.panel.map_pool]
