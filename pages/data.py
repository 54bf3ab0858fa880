"""What is loaded, how fresh it is, and where it came from."""

import streamlit as st

from spikerate.common import home
from spikerate.common.words import counted, written
from spikerate.dashboard import selection, shell, view
from spikerate.dashboard.sections import importing, posteriors
from spikerate.dashboard.widgets import controls, draw, watching
from spikerate.dashboard.widgets.draw import Card
from spikerate.workflows.jobs import Job
from spikerate.workflows.refreshing import SOURCES


@shell.page
def show() -> None:
    current = view.current()
    dataset, panel = current.dataset, current.dataset.panel
    writable = view.may_write()

    dates = f"up to {written(panel.last_day)}" if panel.last_day else "with no dates"
    draw.lead(
        f"{{}} holds {{}} in {counted(len(panel.series), 'series')}, {dates}.",
        dataset.name,
        counted(len(panel.maps), "map"),
    )
    named = panel.box_scores.loc[panel.box_scores["player"] >= 0, "map"].nunique()
    draw.cards(
        Card("Teams", f"{len(panel.teams):,}", f"{panel.standing['active'].sum():,} active"),
        Card("Vetoes", f"{panel.vetoes['series'].nunique():,}", "series have one"),
        Card("Line-ups", f"{named:,}", "maps have them"),
    )
    for source in dataset.sources:
        draw.note(
            SOURCES[source].credit if source in SOURCES else "Results imported from your files."
        )
    if not writable:
        st.info("This copy is read-only. Its host can refresh and fit from the command line.")

    real = dataset.name if dataset.published else home.REAL
    label = "Check for new results" if dataset.published else "Get real results"
    if real not in home.datasets() or dataset.published:
        watching.offer_refresh(Job("refresh", real), label, "refresh")
    elif st.button("Open the real results"):
        view.switch_to(home.REAL)

    name, tab = controls.tabs(selection.TAB, ["Fits", "Import", "Changes"])
    with tab:
        if name == "Fits":
            posteriors.show(current)
        elif name == "Changes":
            importing.change_list(dataset)
        elif writable:
            importing.import_form(dataset)
        else:
            draw.note("Importing is off on this copy.")
