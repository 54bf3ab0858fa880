"""Showing the 2023 study."""

import streamlit as st

from spikerate.api.dataset import Dataset
from spikerate.dashboard.widgets import draw, job_status
from spikerate.jobs.runner import Job
from spikerate.present.answers import study as answers
from spikerate.present.charts import scores as charts
from spikerate.present.charts.frame import MODEL_COLOURS
from spikerate.query.study import protocol_of
from spikerate.study.protocol import MODELS
from spikerate.study.report import Study

FLAWS = """
The article's cross-regional test trains on league matches that were played *after* the matches it
predicts. Its chronological test freezes the Bayesian models while Elo goes on learning. Its
intervals resample maps, although the maps of a series move together. Below, every model forecasts
each series from earlier series alone, and whole series are resampled.
"""


def obtain(dataset: Dataset) -> Study:
    """The cached study. If there is none, start it, show its progress and end the page there."""
    protocol, job = protocol_of(dataset.panel), Job("study", dataset.name)
    if study := Study.cached(protocol):
        return study
    status = job.status()
    tried = st.session_state.get("study_started") == protocol.key
    if status and status.state != "running" and tried:
        draw.lead("The study has not been run on these results.")
        job_status.say_outcome(job)
        if not st.button("Run it again", type="primary"):
            st.stop()
    st.session_state["study_started"] = protocol.key
    job.start(key=protocol.key, official=dataset.official_only)
    draw.lead("Rerunning the study on these results. It takes about half a minute, once.")
    return st.stop() if job_status.watch(job, cancellable=False) else st.rerun()


def holdout(study: Study, name: str, *, past_only: bool) -> None:
    part = answers.holdout(study, name, past_only=past_only, detail=True)
    [table] = part.tables
    st.header(part.title)
    draw.table(table)
    gaps = charts.loss_gaps("Each model against Elo", table.rows, MODELS, "95%")
    calls = study.calls(name, "full", past_only=past_only)
    title = "Calibration of the full model"
    rates = charts.reliability_diagram(title, calls, MODEL_COLOURS["full"])
    draw.side_by_side({f"gaps_{name}": gaps, f"rates_{name}": rates})


def other_flaws(study: Study) -> None:
    if study.protocol.holdouts["cross_regional"].test.any():
        change = study.calibration_gain()
        st.header("Is calibration really better?")
        st.markdown(
            f"Under the article's cross-regional protocol the full model's ECE differs from Elo's "
            f"by {change.mean:+.3f}, with a 95% interval of {change.low:+.3f} to "
            f"{change.high:+.3f}. That is "
            f"{'within' if change.within_noise else 'larger than'} noise."
        )
        st.header("Hidden maps cannot rank regions")
        hidden, seen = (study.regions(name).gaps for name in ("cross_regional", "chronological"))
        st.markdown(
            "With every cross-regional map hidden, nothing identifies the region means: the surest "
            f"gap has a {hidden['p_stronger'].max():.0%} chance of pointing the right way, which "
            f"is the prior's coin flip. With those maps it has {seen['p_stronger'].max():.0%}."
        )
    st.header("Only the product of the two scales is identified")
    draw.table(answers.scales(study))
    draw.note("So spikerate's own model fixes beta at 1, and its ratings are plain log odds.")
