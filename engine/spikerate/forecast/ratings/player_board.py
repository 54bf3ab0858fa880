"""Players ranked within their roles, with the figures and history behind each."""

import pandas as pd

from spikerate.common.errors import SpikerateError
from spikerate.common.names import choose_one, find, fold
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.ratings.players import player_ratings
from spikerate.results.line_ups.roles import RECENT_MAPS, ROLES, player_roles, usual_for_agent
from spikerate.results.panel import Panel

ADDS = (
    "A player's rating is what they add to an average team's chance of winning a map, in place of "
    "an average player: +3% takes it from 50% to 53%."
)
CALLING = (
    "Calling is not measured. Box scores count kills and damage, so in-game leaders are likely "
    "rated too low, and what their calling is worth goes to the team."
)


def player_board(
    forecaster: Forecaster, role: str | None = None, team: str | None = None
) -> pd.DataFrame:
    """Current players, best first and indexed by number. `rank` is within the role."""
    if not forecaster.rates_players:
        raise SpikerateError("Player ratings need the players layer, and results with line-ups.")
    panel, table = forecaster.panel, player_ratings(forecaster)
    table.insert(2, "role", player_roles(panel).reindex(table.index))
    table.insert(0, "rank", table.groupby("role", dropna=False).cumcount() + 1)
    table = table.join(_figures(_lines(panel).groupby("player").tail(RECENT_MAPS), "player"))
    if role is not None:
        table = table[table["role"] == choose_one(role, "role", ROLES)]
    if team is not None:
        table = table[table["team"] == panel.teams[panel.find_team(team)]]
    return table


def player_history(panel: Panel, player: str) -> pd.DataFrame:
    """One row for each event and team of a player's, from the latest."""
    lookup = {fold(name): number for number, name in enumerate(panel.players)}
    lines = _lines(panel)
    lines = lines[lines["player"] == find(player, "player", panel.players, lookup)]
    lines = lines.join(panel.series[["event", "played_at"]], on="series")
    lines = lines.assign(spell=lines.groupby(["event", "team"], dropna=False).ngroup())
    table = lines.groupby("spell").agg(
        event=("event", "last"),
        team=("team", "last"),
        last_played=("played_at", "last"),
        maps=("map", "size"),
    )
    table["team"] = [panel.teams[team] for team in table["team"]]
    table = table.join(_figures(lines, "spell"))
    return table.sort_values("last_played", ascending=False, ignore_index=True)


def _lines(panel: Panel) -> pd.DataFrame:
    lines = panel.box_scores
    return lines.assign(over_agent=lines["acs"] - usual_for_agent(panel, "acs"))


def _figures(lines: pd.DataFrame, by: str) -> pd.DataFrame:
    """`acs, over_agent, kd`, and the `agents` with their maps, most played first."""
    table = lines.groupby(by)[["acs", "over_agent"]].mean()
    duels = lines.dropna(subset=["kills", "deaths"]).groupby(by)[["kills", "deaths"]].sum()
    pools = {
        owner: ", ".join(f"{agent} {maps}" for agent, maps in agents.value_counts().items())
        for owner, agents in lines.dropna(subset="agent").groupby(by)["agent"]
    }
    kd = duels["kills"] / duels["deaths"].clip(lower=1)
    return table.assign(kd=kd, agents=pd.Series(pools, dtype=object))
