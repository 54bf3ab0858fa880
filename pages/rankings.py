"""Who is best, and how sure is that?"""

import streamlit as st

from spikerate.common.words import written
from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections.teams import rankings
from spikerate.dashboard.widgets import controls, draw

EVERYWHERE = "All regions"
_WIDTH = 170
"""Two dates fit across a phone."""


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
        forecaster = current.forecaster(controls.as_of(everything, _WIDTH))
        since = controls.since(forecaster, _WIDTH)
        inactive = controls.toggle(
            "Inactive teams",
            selection.INACTIVE,
            help="Also list the teams that have not played in the last 200 days of results.",
        )

    teams = view.standings(forecaster)
    teams = teams if inactive else teams[teams["active"]]
    if region != EVERYWHERE:
        teams = teams[teams["region"] == region]
    if teams.empty:
        st.info("No team of this region was active then. Choose another region or date.")
        return

    best = teams.sort_values("active_rank", kind="stable").iloc[0]
    with answer:
        when = f"As known on {written(forecaster.as_of)}, " if forecaster.as_of else ""
        where = " in its region" * (region != EVERYWHERE)
        said = (
            f"{when}{{}} rates highest{where}, and would win {{}} of maps against an average team."
        )
        draw.lead(said, best["team"], f"{best['chance']:.0%}")
        if best["active"] and (low := best["active_rank_low"]) < (high := best["active_rank_high"]):
            overall = " among all regions" * bool(where)
            draw.note(f"Its true rank{overall} could be anywhere from {low} to {high}.")

    name, tab = controls.tabs(selection.TAB, ["Teams", "Players", "Attack and defence"])
    with tab:
        if name == "Teams":
            rankings.teams(forecaster, teams, since)
        elif name == "Players":
            rankings.players(forecaster, None if region == EVERYWHERE else region)
        else:
            rankings.sides(forecaster, teams)
    current.say_basis(forecaster)
