"""Showing ratings of teams, players and sides."""

from datetime import date

import numpy as np
import pandas as pd
import streamlit as st

from spikerate.common.words import written
from spikerate.dashboard import selection, view
from spikerate.dashboard.sections.teams import standings
from spikerate.dashboard.widgets import controls, draw, text
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.ratings.leaderboard import FEW_MAPS, SCALE, who_is_ranked
from spikerate.forecast.ratings.player_board import ADDS, CALLING
from spikerate.forecast.ratings.players import player_ratings, side_ratings
from spikerate.present.charts import ratings as charts
from spikerate.present.charts.frame import region_colours
from spikerate.present.table import Column, Columns, Table, ranges
from spikerate.results.panel import Panel

_MOST_ON_A_MAP = 200
_MOVED = "movement_worked_out"

INTERVAL = Column("90% interval", help=text.INTERVAL)
PLAYERS: Columns = {
    "player": "Player",
    "adds": Column("Adds to team", "gain", ADDS),
    "interval": INTERVAL,
    "team": "Team",
    "maps": Column("Maps", "%d"),
    "last_played": Column("Last seen", "date"),
}
SIDES: Columns = {
    "mean": Column("Wins the map", "percent", "Against the average active team."),
    "interval": INTERVAL,
    "attack": Column("Attack", "percent", "The share of its attacking rounds that it should win."),
    "attack_interval": "Attack, 90%",
    "defence": Column("Defence", "percent", "The share of defending rounds that it should win."),
    "defence_interval": "Defence, 90%",
    "maps": Column("Maps played", "%d"),
}


def ends(table: pd.DataFrame, panel: Panel, scale: charts.Scale) -> None:
    drawn = charts.top_and_bottom(table, region_colours(panel.regions), scale)
    for number, column in enumerate(st.columns(len(drawn), gap="medium")):
        with column:
            draw.chart(drawn[number], f"end_{number}")


def teams(forecaster: Forecaster, listed: pd.DataFrame, since: date | None) -> None:
    """The teams that are `listed`, which are some rows of the standings."""
    panel, current = forecaster.panel, view.current()
    thin = f" An amber tag marks a record of fewer than {FEW_MAPS} maps, which says little."
    thin *= bool(listed["thin"].any())
    if listed["thin"].all():  # a mark on every row would single no one out
        draw.note(f"Every team here has played fewer than {FEW_MAPS} maps, so ratings are rough.")
        listed, thin = listed.assign(thin=False), ""
    columns = st.columns([3, 1], gap="medium") if since else [st.container()]
    places = [column.empty() for column in columns]

    def with_movement(day: date) -> pd.DataFrame:
        earlier = current.dataset.forecaster(current.layers, day)
        moved = view.standings(forecaster, earlier).loc[listed.index].assign(thin=listed["thin"])
        places[0].html(standings.table(moved, day))
        places[1].html(standings.risers_and_fallers(moved, day))
        return moved

    # A date's first ratings take seconds to tune, and the rest of the page need not wait for them.
    asked = panel.fingerprint, forecaster.layers, since
    ready = st.session_state.get(_MOVED) == asked
    if since and ready:
        listed = with_movement(since)
    else:
        places[0].html(standings.table(listed, None))
        if since:
            places[1].caption(f"Working out the movement since {written(since)}…")
    draw.note(f"{SCALE} {who_is_ranked(panel)}{thin}")
    labelled = _marked_ends(listed, panel)
    if since and not ready:
        listed, st.session_state[_MOVED] = with_movement(since), asked

    with st.expander("Sort, download, and see how sure the ratings are"):
        _figures(listed)
        colours = region_colours(panel.regions)
        draw.chart(charts.uncertainty(labelled, colours, charts.CHANCE), "uncertainty")
        draw.note("More maps narrow a rating, but teams change over time, so some doubt remains.")


def _marked_ends(listed: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """Draw the top and the bottom, and return the teams as they were labelled."""
    marks = {"*": ("a thin record", listed["thin"]), "†": ("an inactive team", ~listed["active"])}
    for mark, (_, marked) in marks.items():
        listed = listed.assign(team=listed["team"].mask(marked, f"{mark} " + listed["team"]))
    ends(listed, panel, charts.CHANCE)
    if used := [f"{mark} marks {what}." for mark, (what, marked) in marks.items() if marked.any()]:
        draw.note(" ".join(used))
    return listed


def _figures(table: pd.DataFrame) -> None:
    inactive = not table["active"].all()
    rows = table.assign(
        interval=ranges(table["chance_low"], table["chance_high"], ".0%"),
        ranks=ranges(table["active_rank_low"], table["active_rank_high"], "d"),
        draws=table["draws"] if table["draws"].any() else None,
        status=table["active"].map({True: "Active", False: "Inactive"}) if inactive else None,
    )
    columns: Columns = {
        "active_rank": Column("Rank", "%d"),
        "team": "Team",
        "chance": Column("Rating", "percent", SCALE),
        "interval": INTERVAL,
        "ranks": Column("Rank range", help="The model is 90% sure that the true rank is in it."),
        "rank_change": Column("Places gained", "%+d"),
        "chance_change": Column("Rating gained", "gain"),
        "wins": Column("Won", "%d"),
        "losses": Column("Lost", "%d"),
        "draws": Column("Drawn", "%d"),
        "last_five": "Last five",
        "region": "Region",
        "maps": Column("Maps", "%d"),
        "last_played": Column("Last played", "date"),
        "status": "Status",
    }
    draw.table(Table(rows.dropna(axis=1, how="all"), columns, "Team ratings"))


def players(forecaster: Forecaster, region: str | None) -> None:
    if "players" not in forecaster.layers:
        return draw.note("Player ratings need the players layer, and results with line-ups.")
    table = player_ratings(forecaster)
    if region:
        table = table[table["region"] == region]
    if table.empty:
        return draw.note("No active team here has a known line-up.")
    top = charts.top_and_bottom(
        table, region_colours(forecaster.panel.regions), charts.ADDS, "player"
    )
    draw.chart(top[0], "top_players")
    draw.note(f"{ADDS} The Players page ranks them within their roles. {CALLING}")
    return player_table(table, "Player ratings")


def player_table(table: pd.DataFrame, name: str) -> None:
    rows = table.assign(interval=ranges(table["adds_low"], table["adds_high"], "+.1%"))
    draw.table(Table(rows.dropna(axis=1, how="all"), PLAYERS, name))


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
        f"{prefix}interval": ranges(table[f"{prefix}low"], table[f"{prefix}high"], ".0%")
        for prefix in prefixes
    }
    draw.table(
        Table(table.assign(**intervals), {label: label.capitalize()} | SIDES, "Maps and sides")
    )
