"""How did this team get here, who plays, and where is it strong?"""

import numpy as np
import pandas as pd
import streamlit as st

from spikerate.charts.team import rating_history
from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections import line_up, match, rankings
from spikerate.dashboard.widgets import controls, draw, text
from spikerate.dashboard.widgets.draw import Column
from spikerate.evaluate.history import histories
from spikerate.forecast.habits import HABITS, habit_table
from spikerate.forecast.match import results_of
from spikerate.forecast.players import side_ratings


@shell.page
def show() -> None:
    current = view.current()
    answer = st.container()
    with st.container(horizontal=True):
        picker = st.container()
        forecaster = current.forecaster(controls.as_of(current.dataset.panel))
    panel, ratings = forecaster.panel, view.team_ratings(forecaster, inactive=False)
    with picker:
        team = int(ratings.index[0])
        if not selection.TEAM.get():  # start on Head to head's first team, as `/team?team1=X` asks
            team = controls.named_team(selection.TEAM1, panel, team)
        team = controls.team("Team", selection.TEAM, panel, team)
    name = panel.teams[team]

    played = bool(panel.standing["maps"][team])
    if not played and team not in ratings.index:
        with answer:
            draw.lead("{} had not played by then.", name)
        return
    active = team in ratings.index
    now = (ratings if active else view.team_ratings(forecaster, inactive=True)).loc[[team]].iloc[0]
    with answer:
        place = f"number {now['rank']} of {len(ratings):,} active teams" if active else "inactive"
        draw.lead(
            "{} is {}, with a rating of {}.", name, place, f"{now['mean']:+.2f}".replace("-", "−")
        )
    match.warn_of_thin_records(panel, team)

    with st.spinner("Replaying every series"):
        history = histories(current.actual(forecaster.as_of).panel, forecaster.layers)
    history = history[history["team"] == team]
    today = now[["mean", "low", "high"]].to_dict() | {"new_players": False}
    today["played_at"] = pd.Timestamp(forecaster.as_of or panel.series["played_at"].iloc[-1])
    path = pd.concat([history, pd.DataFrame([today])]) if active and panel.dated else history
    if played:
        draw.chart(rating_history(name, path, dated=panel.dated), "history")
        draw.note(
            f"Each point is the quick filter's rating just after that series. Rating: {text.RATING}"
        )

    part, tab = controls.tabs(
        selection.TAB, ["Line-up", "Maps and sides", "Veto habits", "Recent results"]
    )
    with tab:
        pool = np.array(panel.map_pool, dtype=int)
        if part == "Line-up":
            line_up.show(forecaster, team)
        elif part == "Recent results":
            results = match.with_scores(results_of(panel, team))
            columns: draw.Columns = {
                "played_at": Column("Date", "date"),
                "opponent": "Opponent",
                "score": "Score",
                "forecast": Column(
                    "Forecast", "percent", "Its chance beforehand, as Calibration scores it."
                ),
                "moved": Column(
                    "Rating moved",
                    "%+.3f",
                    "It can fall after a win that was closer than expected.",
                ),
                "maps": "Maps",
                "event": "Event",
            }
            draw.table(
                results.join(history.set_index("series")[["forecast", "moved"]]),
                columns,
                "Recent results",
            )
        elif not len(pool):
            draw.note("These results name no maps.")
        elif part == "Maps and sides":
            rankings.side_table(side_ratings(forecaster, np.full(len(pool), team), pool), "map")
        elif not (panel.vetoes["team"] == team).any():
            draw.note("These results hold no veto of this team's.")
        else:
            shares: draw.Columns = {habit: Column(habit, "percent") for habit in HABITS}
            habits = habit_table(panel, team).sort_values(HABITS[0], ascending=False)
            draw.table(habits, {"map": "Map", **shares}, "Veto habits")
            draw.note(
                "How likely each map is to be its choice when all are open, from recent vetoes."
            )
    current.say_basis(forecaster)
