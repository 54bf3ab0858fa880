"""Players, and teams by map and side."""

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats, Ints
from spikerate.common.cache.memory import kept
from spikerate.common.logits import logistic
from spikerate.forecast.forecaster import Forecaster, Interval
from spikerate.forecast.ratings.rankings import as_gains
from spikerate.model.effects import Sums
from spikerate.model.layers import Feature, Layers, gives
from spikerate.model.layers.players import PLAYER
from spikerate.model.layers.side import SIDE_BIAS
from spikerate.model.layers.tier import PLAYERS_SHARE, level, pasts
from spikerate.results.line_ups.squads import FIVE, Squads
from spikerate.results.panel import NONE

_LINE_UP_YEARS = 1


def current_players(forecaster: Forecaster, teams: Ints | None = None) -> Ints:
    """Those in the last known line-up of these teams, or of any active team."""
    players = np.unique(forecaster.squads(forecaster.active if teams is None else teams).players)
    return np.asarray(players[players != NONE])


def worth(squads: Squads, players: Ints, layers: Layers) -> Sums:
    """What each player brings to the squad beside them: skill, and their share of a tier's level."""
    skill = Sums.of(PLAYER.key(players), 1 / FIVE)
    if not gives(layers, Feature.TIER_RATINGS):
        return skill
    shares = pasts(squads._replace(players=players[:, None]), layers)[1][:, 0]
    return skill + level(squads.panel, shares) * (PLAYERS_SHARE / FIVE)


def player_draws(forecaster: Forecaster, players: Ints) -> Floats:
    """What each adds to a team's rating, over the average current player of the top tier."""
    return np.asarray(
        forecaster.draws.of(_worth_now(forecaster, players)) - _average_player(forecaster)
    )


def _worth_now(forecaster: Forecaster, players: Ints) -> Sums:
    """The team matters only to a player with no past, whom only a scenario can have signed."""
    signed = _signed(forecaster)
    squads = forecaster.squads([signed.get(player, 0) for player in players])
    return worth(squads, players, forecaster.layers)


def _signed(forecaster: Forecaster) -> dict[int, int]:
    return {player: team for team, five in forecaster.fives.items() for player in five}


@kept(1)
def _average_player(forecaster: Forecaster) -> Floats:
    players = current_players(forecaster, forecaster.top_teams)
    players = players if len(players) else current_players(forecaster)
    return forecaster.draws.of(_worth_now(forecaster, players).mean())


def player_ratings(forecaster: Forecaster, players: Ints | None = None) -> pd.DataFrame:
    """Best first and indexed by number, and by default the current players.

    Those leave out anyone whose team has changed tier in the long time since they were seen.

    Each has the team and tier that a scenario gives them, or else those they were last seen in.
    `mean` is in map logits, and `adds` is what that adds to an average team's chance of a map.
    """
    panel = forecaster.panel
    current_only = players is None
    players = current_players(forecaster) if players is None else players
    players = players[np.isin(players, panel.box_scores["player"])]  # a rookie has no record
    lines = panel.box_scores[panel.box_scores["player"].isin(players)].groupby("player")
    last = lines[["team", "series"]].last().reindex(players)
    signed = _signed(forecaster)
    teams = np.array([signed.get(p, t) for p, t in zip(players, last["team"], strict=True)], int)
    regions = panel.standing["region"].to_numpy()[teams]
    seen_in = panel.entries.set_index(["team", "series"])["tier"][pd.MultiIndex.from_frame(last)]
    seated = (forecaster.squads(teams).players == players[:, None]).any(axis=1)
    # A player goes up or down with their team, unless its last known line-up is long out of date.
    lately = panel.years[last["series"].to_numpy(int)] > panel.now() - _LINE_UP_YEARS
    seated &= lately | np.isin(players, list(signed))
    tiers = np.where(seated, forecaster.tiers_of(teams), seen_in)
    table = {
        "player": [panel.players[player] for player in players],
        "team": [panel.teams[team] for team in teams],
        "region": [panel.region_name(region) for region in regions],
        "tier": [panel.tiers[tier] for tier in tiers],
        **Interval.of(draws := player_draws(forecaster, players))._asdict(),
        **as_gains(draws),
        "maps": lines.size().reindex(players).to_numpy(),
        "last_played": panel.series["played_at"].to_numpy()[last["series"].to_numpy(dtype=int)],
    }
    found = pd.DataFrame(table, index=players)
    found = found[tiers == forecaster.tiers_of(teams)] if current_only else found
    return found.sort_values("mean", ascending=False)


def side_draws(forecaster: Forecaster, teams: Ints, maps: Ints) -> dict[str, Floats]:
    """Against the average active team: the chance of the `map`, and of a round on each side."""
    ratings = forecaster.ratings(teams)
    draws = {"map": logistic(ratings + forecaster.map_effects(teams, maps))}
    if forecaster.rates_sides:
        bias = forecaster.draws.of(Sums.of(SIDE_BIAS.key(0, maps)))
        slope = forecaster.draws.settings["rounds.slope"]
        for side, attacking, sign in (("attack", 1, 1), ("defence", 0, -1)):
            edge = ratings + forecaster.map_effects(teams, maps, attacking) + sign * bias
            draws[side] = logistic(slope * edge)
    return draws


def side_ratings(forecaster: Forecaster, teams: Ints, maps: Ints) -> pd.DataFrame:
    """One row per team and the map beside it, best first.

    `mean, low, high` are the chance of the map. With the side layer, `attack` and `defence` are the
    shares of rounds expected on each side, each with its own `_low` and `_high`.
    """
    panel, draws = forecaster.panel, side_draws(forecaster, teams, maps)
    pairs = pd.concat(
        [panel.maps[[f"team{n}", "map"]].set_axis(["team", "map"], axis=1) for n in (1, 2)]
    )
    played = pairs.value_counts().reindex(pd.MultiIndex.from_arrays([teams, maps]), fill_value=0)
    table = {
        "team": [panel.teams[team] for team in teams],
        "region": [panel.region_name(r) for r in panel.standing["region"].to_numpy()[teams]],
        "map": [panel.map_names[number] for number in maps],
        "maps": played.to_numpy(),
        **Interval.of(draws.pop("map"))._asdict(),
    }
    for side, shares in draws.items():
        table |= Interval.of(shares).named(side)
    return pd.DataFrame(table).sort_values("mean", ascending=False, ignore_index=True)
