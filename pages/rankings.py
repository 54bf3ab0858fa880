"""Who is best, and how sure is that?"""

import streamlit as st

from spikerate.common.words import written
from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections import rankings
from spikerate.dashboard.widgets import controls, draw

EVERYWHERE = "All regions"


@shell.page
def show() -> None:
    current = view.current()
    everything = current.dataset.panel
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        region = EVERYWHERE
        if everything.regions:
            region = controls.choice(
                "Region", selection.REGION, [region, *sorted(everything.regions)]
            )
        forecaster = current.forecaster(controls.as_of(everything))
        inactive = controls.toggle(
            "Show inactive teams",
            selection.INACTIVE,
            help="Teams that have not played in the last 200 days of results.",
        )

    teams = view.team_ratings(forecaster, inactive=inactive)
    if region != EVERYWHERE:
        teams = teams[teams["region"] == region]
    if teams.empty:
        st.info("No team of this region was active then. Choose another region or date.")
        return

    best = teams.iloc[0]
    with answer:
        when = f"As known on {written(forecaster.as_of)}, " if forecaster.as_of else ""
        where = " in its region" * (region != EVERYWHERE)
        doubt = (
            f"though its true rank could be anywhere from {best['rank_low']} to {best['rank_high']}"
        )
        doubt = doubt if best["rank_low"] < best["rank_high"] else "with little doubt"
        draw.lead(f"{when}{{}} rates highest{where}, {doubt}.", best["team"])

    name, tab = controls.tabs(selection.RANKINGS_TAB, ["Teams", "Players", "Attack and defence"])
    with tab:
        if name == "Teams":
            rankings.teams(teams, everything)
        elif name == "Players":
            rankings.players(forecaster, None if region == EVERYWHERE else region)
        else:
            rankings.sides(forecaster, teams)
    current.say_basis(forecaster)
