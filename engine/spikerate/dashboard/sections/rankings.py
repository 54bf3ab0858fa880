"""Showing ratings of teams, players and sides."""

import numpy as np
import pandas as pd
import streamlit as st

from spikerate.charts import ratings as charts
from spikerate.charts.frame import region_colours
from spikerate.dashboard import selection
from spikerate.dashboard.widgets import controls, draw, text
from spikerate.dashboard.widgets.draw import Column
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.player_board import CALLING
from spikerate.forecast.players import player_ratings, side_ratings
from spikerate.results.panel import Panel

_MOST_ON_A_MAP = 200

INTERVAL = Column("90% interval", help=text.INTERVAL)
PLAYERS: draw.Columns = {
    "player": "Player",
    "mean": Column("Adds to team", "%+.2f", "To the team's rating, over an average player."),
    "interval": INTERVAL,
    "team": "Team",
    "maps": Column("Maps", "%d"),
    "last_played": Column("Last seen", "date"),
}
SIDES: draw.Columns = {
    "mean": Column("Wins the map", "percent", "Against the average active team."),
    "interval": INTERVAL,
    "attack": Column("Attack", "percent", "The share of its attacking rounds that it should win."),
    "attack_interval": "Attack, 90%",
    "defence": Column("Defence", "percent", "The share of defending rounds that it should win."),
    "defence_interval": "Defence, 90%",
    "maps": Column("Maps played", "%d"),
}


def ends(table: pd.DataFrame, panel: Panel) -> None:
    drawn = charts.top_and_bottom(table, region_colours(panel.regions))
    for number, column in enumerate(st.columns(len(drawn), gap="medium")):
        with column:
            draw.chart(drawn[number], f"end_{number}")


def teams(table: pd.DataFrame, panel: Panel) -> None:
    inactive = not table["active"].all()
    labelled = table.assign(team=table["team"].where(table["active"], "† " + table["team"]))
    ends(labelled, panel)
    draw.note(f"Rating: {text.RATING}" + " † marks an inactive team." * inactive)
    rows = table.assign(
        interval=draw.ranges(table["low"], table["high"], "+.2f"),
        ranks=draw.ranges(table["rank_low"], table["rank_high"], "d"),
        status=table["active"].map({True: "Active", False: "Inactive"}) if inactive else None,
    )
    columns: draw.Columns = {
        "rank": Column("Rank", "%d"),
        "team": "Team",
        "mean": Column("Rating", "%+.2f", text.RATING),
        "interval": INTERVAL,
        "ranks": Column("Rank range", help="The model is 90% sure that the true rank is in it."),
        "region": "Region",
        "maps": Column("Maps", "%d"),
        "last_played": Column("Last played", "date"),
        "status": "Status",
    }
    draw.table(rows.dropna(axis=1, how="all"), columns, "Team ratings")
    draw.chart(charts.uncertainty(labelled, region_colours(panel.regions)), "uncertainty")
    draw.note("More maps narrow a rating, but with the time layer on, drift sets a floor.")


def players(forecaster: Forecaster, region: str | None) -> None:
    if "players" not in forecaster.layers:
        return draw.note("Player ratings need the players layer, and results with line-ups.")
    table = player_ratings(forecaster)
    if region:
        table = table[table["region"] == region]
    if table.empty:
        return draw.note("No active team here has a known line-up.")
    top = charts.top_and_bottom(table, region_colours(forecaster.panel.regions), "player")
    draw.chart(top[0], "top_players")
    draw.note(f"The Players page ranks them within their roles. {CALLING}")
    return player_table(table, "Player ratings")


def player_table(table: pd.DataFrame, name: str) -> None:
    rows = table.assign(interval=draw.ranges(table["low"], table["high"], "+.2f"))
    draw.table(rows.dropna(axis=1, how="all"), PLAYERS, name)


def sides(forecaster: Forecaster, listed: pd.DataFrame) -> None:
    panel = forecaster.panel
    if "side" not in forecaster.layers or not panel.map_pool:
        return draw.note("This needs the side layer, and results with rounds by side.")
    name = controls.choice(
        "Map",
        selection.SIDES_MAP,
        controls.known_maps(panel),
        panel.map_names[panel.map_pool[0]],
        resolve=lambda typed: controls.known_map(forecaster, typed),
    )
    numbers = listed.index.to_numpy()[:_MOST_ON_A_MAP]
    table = side_ratings(forecaster, numbers, np.full(len(numbers), panel.find_map(name)))
    draw.chart(charts.attack_and_defence(table, region_colours(panel.regions), name), "sides")
    draw.note(
        "Expected shares against the average active team, with the map's own bias included. Teams "
        "lie near one line because results show little real lean toward either side."
    )
    return side_table(table, "team")


def side_table(table: pd.DataFrame, label: str) -> None:
    prefixes = [prefix for prefix in ("", "attack_", "defence_") if f"{prefix}low" in table]
    intervals = {
        f"{prefix}interval": draw.ranges(table[f"{prefix}low"], table[f"{prefix}high"], ".0%")
        for prefix in prefixes
    }
    draw.table(table.assign(**intervals), {label: label.capitalize()} | SIDES, "Maps and sides")
