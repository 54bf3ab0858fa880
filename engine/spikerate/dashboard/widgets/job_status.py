"""Showing a background job. It lives in another process, so a reload finds it again."""

import streamlit as st

from spikerate.common.words import written
from spikerate.dashboard import view
from spikerate.dashboard.widgets.text import plain
from spikerate.ingest.source_status import last_check, named
from spikerate.jobs.runner import Job


def watch(job: Job, *, cancellable: bool = True) -> bool:
    """Show the job's progress if it is running, and say whether it is."""
    if running := job.is_running():
        _progress(job, cancellable)
    return running


def offer_refresh(job: Job, label: str, key: str) -> None:
    """A button that starts the job, its progress, and how it went for whoever pressed it."""
    if _awaited(job):
        return  # `say_awaited` shows it, above the page
    pressed = f"pressed_{key}"
    if not watch(job, cancellable=False):
        if st.button(label, key=key, icon=":material/refresh:", disabled=not view.may_write()):
            st.session_state[pressed] = True  # first, as a second click may cut this run short
            job.start(source="auto")
            st.rerun()
        if st.session_state.get(pressed):
            say_outcome(job)


def say_awaited(dataset: str) -> None:
    """What a first start is still downloading."""
    job = Job("refresh", dataset)
    if waiting := _awaited(job):
        with st.container(key="downloading", gap="xsmall"):
            st.info(
                f"**Still downloading {named(waiting)}.** Some results may be missing until "
                "then. This page will update by itself.",
                icon=":material/downloading:",
            )
            _progress(job, False, waiting)


def say_missed(dataset: str) -> None:
    check = last_check(dataset)
    missed = check.missed + check.waiting if check else []
    if missed and not Job("refresh", dataset).is_running():
        st.caption(f"The last check did not get {named(missed)}.")


def _awaited(job: Job) -> list[str]:
    """The sources that the dataset was opened without, while they download."""
    check = last_check(job.dataset)
    return check.waiting if check and check.waiting and check.sources and job.is_running() else []


def say_outcome(job: Job) -> None:
    """How the job last ended."""
    status = job.status()
    if status and status.state != "running":
        check = last_check(job.dataset) if job.task == "refresh" else None
        done = st.warning if check and any(each.troubled for each in check.sources) else st.success
        {"done": done, "cancelled": st.info}.get(status.state, st.error)(plain(status.step))


def say_sources(dataset: str) -> None:
    """What each source said at the last check, whoever made it."""
    if not (check := last_check(dataset)):
        return
    when = f"{written(check.at.date())}, {check.at:%H:%M} UTC"
    with st.container(border=True, gap="xsmall", key="sources"):
        st.markdown(f"**Last checked {when}**")
        for each in check.sources:
            mark = ":orange[:material/warning:]" if each.troubled else ":gray[:material/check:]"
            # A problem can name the host's folders and mirror, which are not for its visitors.
            told = (
                each._replace(problem="Its host can see what went wrong.")
                if each.troubled and not view.may_write()
                else each
            )
            st.markdown(f"{mark} **{each.name.capitalize()}**: {plain(told.outcome)}")
        state = "Still downloading" if Job("refresh", dataset).is_running() else "Not finished"
        for name in check.waiting:
            st.markdown(f":gray[:material/downloading:] **{name.capitalize()}**: {state}.")


@st.fragment(run_every=0.7)
def _progress(job: Job, cancellable: bool, awaited: list[str] | None = None) -> None:
    status = job.status()
    if status is None or status.state != "running" or (awaited and awaited != _awaited(job)):
        st.rerun()
    st.progress(status.fraction, plain(f"{status.step} ({status.fraction:.0%})"))
    if cancellable and view.may_write():
        st.button("Cancel", key=f"cancel_{job.task}", on_click=job.cancel)
