"""Showing a background job. It lives in another process, so a reload finds it again."""

import streamlit as st

from spikerate.dashboard import view
from spikerate.dashboard.widgets.text import plain
from spikerate.workflows.jobs import Job


def watch(job: Job, *, cancellable: bool = True) -> bool:
    """Show the job's progress if it is running, and say whether it is."""
    if running := job.is_running():
        _progress(job, cancellable)
    return running


def offer_refresh(job: Job, label: str, key: str) -> None:
    """A button that starts the job, its progress, and how it went for whoever pressed it."""
    if not watch(job, cancellable=False):
        if st.button(label, key=key, icon=":material/refresh:", disabled=not view.may_write()):
            st.session_state[f"pressed_{key}"] = job.start(source="auto")
            st.rerun()
        if st.session_state.get(f"pressed_{key}"):
            say_outcome(job)


def say_outcome(job: Job) -> None:
    """How the job last ended."""
    status = job.status()
    if status and status.state != "running":
        {"done": st.success, "cancelled": st.info}.get(status.state, st.error)(plain(status.step))


@st.fragment(run_every=0.7)
def _progress(job: Job, cancellable: bool) -> None:
    status = job.status()
    if status is None or status.state != "running":
        st.rerun()
    st.progress(status.fraction, plain(f"{status.step} ({status.fraction:.0%})"))
    if cancellable and view.may_write():
        st.button("Cancel", key=f"cancel_{job.task}", on_click=job.cancel)
