"""Starting fits, and listing those that are stored."""

import pandas as pd
import streamlit as st

from spikerate.dashboard import view
from spikerate.dashboard.widgets import draw, job_status
from spikerate.forecast.forecaster import Forecaster
from spikerate.inference.draws import METHODS
from spikerate.jobs.runner import Job
from spikerate.jobs.stored_fits import fit_options
from spikerate.model.layers import describe
from spikerate.present.answers.fit import CHECKS
from spikerate.present.table import Column, Columns, Table
from spikerate.query.basis import is_current


def offer(current: view.View, forecaster: Forecaster) -> None:
    """Buttons that fit this forecaster's layers, or the progress of the fit that is running."""
    fitting = Job("fit", current.dataset.name)
    if not view.may_write():
        current.say_basis(forecaster)
    elif not job_status.watch(fitting):
        made_by = forecaster.draws.method
        with st.container(horizontal=True):
            for method, key in (("nuts", "fit"), ("svi", "fit_svi")):
                spent = made_by in ("nuts", method)
                if st.button(f"Fit with {METHODS[method]}", key=key, disabled=spent):
                    fitting.start(**fit_options(forecaster.layers, None, method))
                    st.rerun()
        current.say_basis(forecaster)
        if (status := fitting.status()) and status.state != "done":
            job_status.say_outcome(fitting)


def show(current: view.View) -> None:
    dataset = current.dataset
    st.markdown(
        "Pages answer at once with a quick estimate. A full fit samples the posterior by NUTS in the "
        "background, in a minute or two, and SVI approximates it sooner. Once a fit is stored, "
        "pages use it whenever the layers and results match."
    )
    offer(current, current.actual())

    fresh = {key: is_current(dataset, key, fit) for key, (_, fit) in dataset.fits.items()}
    # Any other fit may have been made with scrims.
    if listed := [key for key in fresh if fresh[key] or not dataset.official_only]:
        rows = [
            vars(fit)
            | {
                "method": METHODS[fit.method],
                "layers": describe(tuple(fit.layers)),
                "fitted_at": fitted_at,
                "status": "Did not converge" if fit.faults else "Converged",
                "current": "Yes" if fresh[key] else "No",
            }
            for key, (fitted_at, fit) in dataset.fits.items()
            if key in listed
        ]
        columns: Columns = {
            "method": "Method",
            "layers": "Layers",
            "status": "Status",
            **CHECKS,
            "current": Column(
                "Current", help="A fit is used only while its results are unchanged."
            ),
            "as_of": "As known on",
            "seconds": Column("Seconds", "%.0f"),
            "fitted_at": Column("Fitted", "date"),
        }
        draw.table(Table(pd.DataFrame(rows).dropna(axis=1, how="all"), columns, "Fits"))
