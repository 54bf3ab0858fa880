"""Players ranked within their roles, with the figures and history behind each."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from spikerate.common.arrays import Floats, Ints
from spikerate.common.cache.memory import kept
from spikerate.common.errors import SpikerateError
from spikerate.common.names import choose_one, find, fold
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.ratings.leaderboard import ALL_TIERS, chosen_tier
from spikerate.forecast.ratings.players import player_ratings
from spikerate.results.line_ups.roles import RECENT_MAPS, ROLES, player_roles, usual_for_agent
from spikerate.results.panel import NONE, Panel

ADDS = (
    "A player's rating is what they add to an average team's chance of winning a map, in place of "
    "an average player of the top tier: +3 pts (percentage points) takes it from 50% to 53%."
)
NEEDS_PLAYERS = "Player ratings need the players layer, and results with line-ups."
CALLING = (
    "Box scores count kills and damage, so in-game leaders are likely rated too low here. Rosters "
    "and Candidates measure a known caller against other callers."
)


def player_board(
    forecaster: Forecaster,
    role: str | None = None,
    team: str | None = None,
    tier: str | None = None,
) -> pd.DataFrame:
    """One tier's current players, best first and indexed by number. `rank` is within role and tier.

    The tier is by default the team's, or else the top one. It may be `all`.
    """
    panel = forecaster.panel
    table = profiles(forecaster)
    if team is not None and tier is None:
        tier = panel.tiers[forecaster.tiers_of([panel.find_team(team)])[0]]
    if (tier := chosen_tier(forecaster, tier)) != ALL_TIERS:
        table = table[table["tier"] == tier]
    table.insert(0, "rank", table.groupby(["tier", "role"], dropna=False).cumcount() + 1)
    if role is not None:
        table = table[table["role"] == choose_one(role, "role", ROLES)]
    if team is not None:
        table = table[table["team"] == panel.teams[panel.find_team(team)]]
    return table


def profiles(forecaster: Forecaster, players: Ints | None = None) -> pd.DataFrame:
    """`player_ratings`, with each one's role, recent figures, and all their `wins` and `losses`."""
    if not forecaster.rates_players:
        raise SpikerateError(NEEDS_PLAYERS)
    panel, table = forecaster.panel, player_ratings(forecaster, players)
    table.insert(2, "role", _roles(panel).reindex(table.index))
    lines = lines_of(panel, table.index)
    recent = figures(lines.groupby("player").tail(RECENT_MAPS), "player")
    record = lines.groupby("player")[["wins", "losses"]].sum()
    return table.join(recent[["acs", "over_agent", "kd", "agents"]]).join(record)


@kept(2)
def everyone(panel: Panel) -> dict[str, int]:
    """Whoever has played, by name and in the order of names."""
    players = set(panel.box_scores["player"].unique().tolist()) - {NONE}
    return {panel.players[p]: p for p in sorted(players, key=lambda p: fold(panel.players[p]))}


def find_player(panel: Panel, typed: str) -> int:
    lookup = {fold(name): number for number, name in enumerate(panel.players)}
    player = find(typed, "player", panel.players, lookup)
    if panel.players[player] not in everyone(panel):
        raise SpikerateError(f"{panel.players[player]} had not played by then. Try a later date.")
    return player


def player_history(panel: Panel, player: str) -> pd.DataFrame:
    """One row for each event and team of a player's, from the latest."""
    lines = lines_of(panel, [find_player(panel, player)])
    return spells(panel, lines, ["event", "team", "official"]).drop(columns="series")


def lines_of(panel: Panel, players: ArrayLike) -> pd.DataFrame:
    """Their box scores, with each map's occasion. A scrim is neither of `wins` nor of `losses`."""
    lines = panel.box_scores.assign(over_agent=panel.box_scores["acs"] - _usual_acs(panel))
    lines = lines[np.isin(lines["player"], players)]
    series, maps = panel.series.iloc[lines["series"]], panel.maps.iloc[lines["map"]]
    first = lines["team"].to_numpy() == maps["team1"].to_numpy()
    official = panel.official[lines["series"]]
    won, decided = maps["won"].to_numpy() == first, official & ~maps["drawn"].to_numpy()
    return lines.assign(
        event=np.where(official, series["event"], "Scrims"),
        played_at=series["played_at"].to_numpy(),
        tier=np.where(first, series["tier1"], series["tier2"]),
        official=official,
        wins=decided & won,
        losses=decided & ~won,
    )


def spells(panel: Panel, lines: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """One player's `lines_of` in groups, from the latest. `series` is the last of each."""
    lines = lines.assign(spell=lines.groupby(by, dropna=False).ngroup())
    table = lines.groupby("spell").agg(
        event=("event", "last"),
        team=("team", "last"),
        tier=("tier", "last"),
        first_played=("played_at", "first"),
        last_played=("played_at", "last"),
        series=("series", "last"),
    )
    table["team"] = [panel.teams[team] for team in table["team"]]
    table["tier"] = [panel.tiers[tier] for tier in table["tier"]]
    table = table.join(figures(lines, "spell"))
    return table.sort_values("series", ascending=False, ignore_index=True)


def figures(lines: pd.DataFrame, by: str) -> pd.DataFrame:
    """`maps`, how many of them were `scrims`, `wins, losses, acs, over_agent, kd`, and `agents`
    with their maps, most played first.
    """
    table = (
        lines.assign(scrim=~lines["official"])
        .groupby(by)
        .agg(
            maps=("map", "size"),
            scrims=("scrim", "sum"),
            wins=("wins", "sum"),
            losses=("losses", "sum"),
            acs=("acs", "mean"),
            over_agent=("over_agent", "mean"),
        )
    )
    duels = lines.dropna(subset=["kills", "deaths"]).groupby(by)[["kills", "deaths"]].sum()
    pools = {
        owner: ", ".join(f"{agent} {maps}" for agent, maps in agents.value_counts().items())
        for owner, agents in lines.dropna(subset="agent").groupby(by)["agent"]
    }
    kd = duels["kills"] / duels["deaths"].clip(lower=1)
    return table.assign(kd=kd, agents=pd.Series(pools, dtype=object))


_roles = kept(2)(player_roles)


@kept(2)
def _usual_acs(panel: Panel) -> Floats:
    return usual_for_agent(panel, "acs")
