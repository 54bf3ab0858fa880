"""What is loaded, how fresh it is, and where it came from."""

import pandas as pd
import streamlit as st

from spikerate import home
from spikerate.bayes.posterior import METHODS
from spikerate.layers import describe
from spikerate.ui import draw, study, view, watching
from spikerate.ui.draw import Card, Column
from spikerate.words import counted, written
from spikerate.workflows.dataset import fit_options
from spikerate.workflows.jobs import Job
from spikerate.workflows.refreshing import SOURCES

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
    draw.note(SOURCES[source].credit if source in SOURCES else "Results imported from your files.")
if not writable:
    st.info("This copy is read-only. Its host can refresh and fit from the command line.")

st.header("Refresh")
published = not dataset.simulated and any(source in SOURCES for source in dataset.sources)
refreshing = Job("refresh", dataset.name if published else home.REAL)
if not watching.watch(refreshing):
    label = "Check for new results" if published else "Get real results"
    if st.button(label, key="refresh", icon=":material/refresh:", disabled=not writable):
        st.session_state["refreshed"] = refreshing.start(source="auto")
        st.rerun()
    if st.session_state.get("refreshed"):
        watching.say_outcome(refreshing)
    if not published and home.REAL in home.datasets():
        st.button("Open the real results", on_click=view.switch_to, args=[home.REAL])

st.header("Fits")
forecaster = current.forecaster()
st.markdown(
    "Pages answer at once with the quick filter. A NUTS fit samples the full posterior in the "
    "background, in about a minute; SVI approximates it in a few seconds. Once a fit is stored, "
    "pages use it whenever the layers and results match."
)
fitting = Job("fit", dataset.name)
if not watching.watch(fitting):
    made_by = forecaster.draws.method
    with st.container(horizontal=True):
        for method, key in (("nuts", "fit"), ("svi", "fit_svi")):
            spent = made_by in ("nuts", method) or not writable
            if st.button(f"Fit with {METHODS[method]}", key=key, disabled=spent):
                fitting.start(**fit_options(forecaster.layers, None, method))
                st.rerun()
    current.say_basis(forecaster)
    if (status := fitting.status()) and status.state != "done":
        watching.say_outcome(fitting)

if dataset.fits:
    rows = [
        vars(fit)
        | {
            "method": METHODS[fit.method],
            "layers": describe(tuple(fit.layers)),
            "fitted_at": fitted_at,
            "status": "Did not converge" if fit.faults else "Converged",
            "current": "Yes" if dataset.is_current(key) else "No",
        }
        for key, (fitted_at, fit) in dataset.fits.items()
    ]
    columns: dict[str, Column | str] = {
        "method": "Method",
        "layers": "Layers",
        "status": "Status",
        **study.CHECKS,
        "current": Column("Current", help="A fit is used only while its results are unchanged."),
        "as_of": "As known on",
        "seconds": Column("Seconds", "%.0f"),
        "fitted_at": Column("Fitted", "date"),
    }
    draw.table(pd.DataFrame(rows).dropna(axis=1, how="all"), columns, "Fits")
