"""Players within their roles, and one player's history."""

import pandas as pd
import streamlit as st

from spikerate.charts.basic import intervals
from spikerate.charts.frame import region_colours
from spikerate.dashboard import selection
from spikerate.dashboard.sections.rankings import PLAYERS
from spikerate.dashboard.widgets import controls, draw
from spikerate.dashboard.widgets.draw import Column
from spikerate.forecast.player_board import player_history
from spikerate.results.panel import Panel
from spikerate.results.roles import RECENT_MAPS

_CHARTED = 8
_FIGURES: draw.Columns = {
    "acs": Column("Combat score", "%.0f"),
    "over_agent": Column("Over agent", "%+.0f", "Less what that agent had usually scored."),
    "kd": Column("K/D", "%.2f", "Kills per death."),
    "agents": Column("Agents", help="With the maps on each."),
}


def ranked(table: pd.DataFrame, panel: Panel) -> None:
    rows = table.assign(interval=draw.ranges(table["low"], table["high"], "+.2f"))
    columns: draw.Columns = {"player": "Player", "role": "Role"}
    columns |= {"rank": Column("Rank in role", "%d"), **PLAYERS, **_FIGURES}
    del columns["last_played"]
    draw.table(rows.dropna(axis=1, how="all"), columns, "Players")
    draw.note(f"Roles, combat scores, K/D and agents are from a player's last {RECENT_MAPS} maps.")
    charted = table.fillna({"role": "All"}).groupby("role").head(_CHARTED)
    span = [min(charted["low"].min(), 0) - 0.02, max(charted["high"].max(), 0) + 0.02]
    x = {"title": "Adds to team, 90% interval", "range": span}
    colours = region_colours(panel.regions)
    with st.container(horizontal=True, gap="medium"):
        for role, top in charted.groupby("role"):
            with st.container(width=460):
                title = f"{role} players, from the top"
                chart = intervals(title, top, "player", x, group="region", colours=colours)
                draw.chart(chart, f"role_{role}")


def history(table: pd.DataFrame, panel: Panel) -> None:
    name = controls.choice("Player", selection.PLAYER, list(dict.fromkeys(table["player"])))
    columns: draw.Columns = {"event": "Event", "team": "Team", "maps": Column("Maps", "%d")}
    columns |= {**_FIGURES, "last_played": Column("Last map", "date")}
    draw.table(player_history(panel, name).dropna(axis=1, how="all"), columns, "Player history")
