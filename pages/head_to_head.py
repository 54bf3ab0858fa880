"""Who wins, on this map or in this series?"""

import streamlit as st

from spikerate.charts import match as charts
from spikerate.predict.match import by_map, predict_match, results_of
from spikerate.predict.reasons import reasons
from spikerate.ui import controls, draw, match, view

SERIES = {"Best of 3": 3, "Best of 5": 5, "Best of 1": 1}

current = view.current()
everything = current.dataset.panel
answer = st.container()
teams_row, options_row = (column.container(horizontal=True, wrap=False) for column in st.columns(2))
with options_row:
    occasions = [*SERIES, *sorted(set(everything.map_names) - set(SERIES))]
    occasion = controls.choice(
        "Series or map",
        "map",
        occasions,
        occasions[0],
        resolve=lambda typed: everything.map_names[everything.find_map(typed)],
        help="A series is forecast before its veto. Choose a map for the chance on that map alone.",
    )
    forecaster = current.forecaster(controls.as_of(everything, "stretch"))
with teams_row:
    team1, team2 = controls.match_up(everything, forecaster)

panel = forecaster.panel
maps = [] if occasion in SERIES else [everything.find_map(occasion)]
prediction = predict_match(forecaster, team1, team2, maps, SERIES.get(occasion, 1))
with answer:
    match.lead(prediction)
match.cards(prediction)
match.warn_of_thin_records(panel, team1, team2)

left, right = st.columns(2, gap="medium")
with left:
    draw.chart(charts.chance_posterior(prediction), "posterior")
with right:
    if pool := list(dict.fromkeys([*panel.map_pool, *maps])):
        chances = by_map(forecaster, team1, team2, pool)
        draw.chart(charts.chances_by("Map by map", chances, "map", prediction.team1), "maps")
        if "map" not in forecaster.layers:
            draw.note("Switch the map layer on to tell the maps apart.")
current.say_basis(forecaster)

name, tab = draw.tabs("detail", ["Why", "Past meetings"])
with tab:
    if name == "Why":
        match.why(reasons(forecaster, team1, team2, maps, prediction.draws), prediction)
    else:
        match.meetings(results_of(panel, team1, team2), prediction.team1)
