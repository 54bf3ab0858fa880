"""Asking before a dataset is changed, and saying afterwards what was done."""

from typing import NoReturn

import streamlit as st

from spikerate.api.dataset import Dataset
from spikerate.dashboard import selection
from spikerate.dashboard.widgets.text import plain

_QUESTION, _OUTCOME = "open_question", "last_outcome"


def ask(subject: object) -> None:
    """Open the question about this subject, and close any other. None closes them all."""
    st.session_state[_QUESTION] = subject
    forget_outcome()


def asked(subject: object) -> bool:
    return bool(st.session_state.get(_QUESTION) == subject)


def confirmed(label: str, dataset: Dataset) -> bool:
    """The answer to the open question. A click counts only for the state that the visitor saw."""
    seen = hash((dataset.name, dataset.changes, label))
    with st.container(horizontal=True):
        yes = st.button(plain(label), f"yes_{seen}", type="primary")
        st.button("Cancel", "cancel", on_click=ask, args=[None])
    return yes


def finish(outcome: str) -> NoReturn:
    """Draw the whole page again, with this message on the open tab."""
    ask(None)
    st.session_state[_OUTCOME] = _place(), outcome
    st.rerun()


def say_outcome() -> None:
    """It stays until the visitor goes on to something else. Its place is kept either way."""
    slot = st.empty()
    place, outcome = st.session_state.get(_OUTCOME, (None, ""))
    if place == _place():
        slot.success(plain(outcome), icon=":material/check:")
    else:
        forget_outcome()


def forget_outcome() -> None:
    st.session_state.pop(_OUTCOME, None)


def _place() -> tuple[str | None, str | None]:
    return selection.DATASET.get(), selection.TAB.get()
