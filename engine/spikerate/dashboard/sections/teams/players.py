"""Players within their roles, and one player's history."""

import pandas as pd
import streamlit as st

from spikerate.dashboard import selection
from spikerate.dashboard.sections.teams.rankings import INTERVAL
from spikerate.dashboard.widgets import controls, draw
from spikerate.forecast.ratings.player_board import ADDS, CALLING, player_history
from spikerate.present.charts import ratings as charts
from spikerate.present.charts.basic import intervals
from spikerate.present.charts.frame import region_colours
from spikerate.present.table import Column, Columns, Table, ranges
from spikerate.results.line_ups.roles import RECENT_MAPS
from spikerate.results.panel import Panel

_CHARTED, _MOST_AGENTS = 8, 3
_FIGURES: Columns = {
    "acs": Column("ACS", "%.0f", "Average combat score.", 50),
    "over_agent": Column("v agent", "%+.0f", "ACS, less what that agent had usually scored.", 65),
    "kd": Column("K/D", "%.2f", "Kills per death.", 50),
    "agents": Column("Agents", help="With the maps on each."),
}
# The widths add up to what a laptop has beside the sidebar.
_RANKED: Columns = {
    "player": Column("Player", width=100),
    "adds": Column("Adds", "gain", ADDS, 60),
    "team": Column("Team", width=152),
    "role": Column("Role", width=80),
    "rank": Column("In role", "%d", "The player's rank within the role.", 60),
    "interval": INTERVAL._replace(width=115),
    "maps": Column("Maps", "%d", width=55),
    **_FIGURES,
    "agents": Column("Agents", help="The three most played, with the maps on each.", width=215),
}


def ranked(table: pd.DataFrame, panel: Panel) -> None:
    rows = table.assign(interval=ranges(table["adds_low"], table["adds_high"], "+.1%"))
    rows["agents"] = rows["agents"].map(
        lambda pool: ", ".join(pool.split(", ")[:_MOST_AGENTS]), na_action="ignore"
    )
    draw.table(Table(rows.dropna(axis=1, how="all"), _RANKED, "Players"))
    draw.note(
        f"Roles, combat scores (ACS), K/D and agents are from a player's last {RECENT_MAPS} maps. "
        + CALLING
    )
    charted = charts.ADDS.of(table).fillna({"role": "All"}).groupby("role").head(_CHARTED)
    span = [min(charted["low"].min(), 0) - 0.005, max(charted["high"].max(), 0) + 0.005]
    x = charts.ADDS.axis | {"range": span}
    colours = region_colours(panel.regions)
    with st.container(horizontal=True, gap="medium"):
        for role, top in charted.groupby("role"):
            with st.container(width=460):
                title = f"{role} players, from the top"
                chart = intervals(title, top, "player", x, group="region", colours=colours)
                draw.chart(chart, f"role_{role}")


def history(table: pd.DataFrame, panel: Panel) -> None:
    name = controls.choice("Player", selection.PLAYER, list(dict.fromkeys(table["player"])))
    columns: Columns = {"event": "Event", "team": "Team", "maps": Column("Maps", "%d")}
    columns |= {**_FIGURES, "last_played": Column("Last map", "date")}
    draw.table(
        Table(player_history(panel, name).dropna(axis=1, how="all"), columns, "Player history")
    )
