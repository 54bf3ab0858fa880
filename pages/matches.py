"""What is coming, and how did the last forecasts do?"""

from functools import partial

import streamlit as st

from spikerate.dashboard import selection, shell, view, what_if
from spikerate.dashboard.sections.forecasts.schedule import by_day, visitors_zone
from spikerate.dashboard.widgets import controls, draw
from spikerate.dashboard.widgets.text import plain
from spikerate.query import schedule

EVERY_EVENT, EVERY_TEAM = "Every event", "Every team"


@shell.page
def show() -> None:
    current, zone = view.current(), visitors_zone()
    dataset, panel = current.dataset, current.dataset.panel
    answer = st.container()
    with st.container(horizontal=True, wrap=False, width=640):
        event = controls.choice(
            "Event",
            selection.ONLY_EVENT,
            [EVERY_EVENT, *schedule.events(dataset)],
            resolve=partial(schedule.find_event, dataset),
        )
        teams = [panel.teams[number] for number in controls.team_options(panel).values()]
        team = controls.choice(
            "Team",
            selection.ONLY_TEAM,
            [EVERY_TEAM, *teams, *schedule.newcomers(dataset)],
            resolve=partial(schedule.find_team, dataset),
        )
    scenario = None
    if what_if.is_asked() and current.forecaster().fives:
        scenario = what_if.chosen(current.actual())
    with st.spinner("Forecasting the matches"):
        found = dataset.matches(
            event=None if event == EVERY_EVENT else event,
            team=None if team == EVERY_TEAM else team,
            layers=current.layers,
            rosters=scenario,
        )
    if not found.upcoming:
        what_if.say_nothing()
    with answer:
        draw.lead(found.summary.replace("{}", "{ }"))

    if found.upcoming:
        st.header("Coming up", anchor=False)
        by_day(found.upcoming, panel, zone)
    if found.awaiting:
        with st.expander(f"Begun, with no result yet: {len(found.awaiting):,}"):
            by_day(found.awaiting, panel, zone)
    if found.recent:
        st.header(plain(found.last_event or "Latest results"), anchor=False)
        if any(match.basis == "backtest" for match in found.recent):
            replayed = " A backtest's chance was worked out afterwards, from earlier days alone."
            draw.note(found.record + replayed)
        elif found.record:
            draw.note(found.record)
        by_day(found.recent, panel, zone)
    current.say_quick_basis(
        f"Times are in {str(zone).replace('_', ' ')}. Chances are spikerate's, before the veto."
    )
    if what_if.in_use():
        draw.note("The what-if rosters change only the chances of matches still to come.")
    if not dataset.fixtures:
        draw.note("Fixtures come with a refresh, or from the rows of a sheet that have no score.")
    elif "feed" in dataset.sources:
        st.caption(
            "The feed's fixtures are from [Liquipedia](https://liquipedia.net) (CC BY-SA 3.0)."
        )
