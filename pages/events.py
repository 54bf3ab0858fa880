"""How does an event stand, and did we see it coming?"""

from functools import partial

import streamlit as st

from spikerate.common.words import counted, written
from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections.forecasts import event as section
from spikerate.dashboard.sections.forecasts import event_odds
from spikerate.dashboard.widgets import controls, draw
from spikerate.query.events import all_events
from spikerate.results.events.catalogue import Event, find_event

TABS = ["Standings", "Odds", "Results", "Upsets"]


def extent(event: Event) -> str:
    days = dict.fromkeys(map(written, event.days[:1] + event.days[-1:]))
    parts = [
        " to ".join(days),
        counted(len(event.teams), "team"),
        counted(len(event.series), "series"),
    ]
    if event.fixtures:
        parts.append(counted(len(event.fixtures), "fixture"))
    return " · ".join(filter(None, parts))


@shell.page
def show() -> None:
    current = view.current()
    if not (names := list(all_events(current.dataset))):
        draw.lead("This dataset holds only scrims, which belong to no event.")
        return

    answer = st.container()
    with st.container(width=480, gap="xsmall"):
        name = controls.choice(
            "Event", selection.EVENT, names, names[0], resolve=partial(find_event, names=names)
        )
        draw.note(extent(all_events(current.dataset)[name]))
    part, tab = controls.tabs(selection.TAB, TABS)
    if part == "Odds":
        with tab:
            event_odds.show(all_events(current.dataset)[name], section.tiebreakers(), answer)
        return
    with tab, st.spinner("Forecasting the event's series"):
        report = current.dataset.event(
            name, tiebreakers=section.tiebreakers(), layers=current.layers
        )
    with answer:
        draw.lead(report.summary.replace("{}", "{ }"))

    with tab:
        if part == "Standings":
            section.standings(report)
        elif part == "Results":
            section.results(report, current.dataset.panel)
        elif part == "Upsets":
            section.forecasts(report)
    current.say_quick_basis(*report.notes)
