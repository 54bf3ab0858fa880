"""A dataset's changes: undoing one, redoing the last undo, and deleting the dataset."""

import pandas as pd
import streamlit as st

from spikerate.api.dataset import Dataset
from spikerate.common.words import written
from spikerate.dashboard import selection
from spikerate.dashboard.widgets import actions, draw, uploads
from spikerate.dashboard.widgets.text import plain
from spikerate.ingest.changes import delete_dataset, deletion_warning, redo, undo
from spikerate.present.table import Table
from spikerate.results.store.changes import Change


def show(dataset: Dataset) -> None:
    """For the owner alone."""
    if dataset.undone:
        last = dataset.undone[-1]
        if _row(f"Undone: change {last.number}, the {last}", "Redo", last):
            redo(dataset.name, last.number)
            actions.finish(f"Redid change {last.number}, the {last}.")
    elif not dataset.changes:
        draw.note(
            "Imports, edits, merges and season rules are listed here, and each can be undone."
        )
    for change in reversed(dataset.changes):
        line = f"Change {change.number}, {written(change.made_at)}: {change}"
        if _row(line, "Undo", change):
            actions.ask(change)
        if actions.asked(change):
            _confirm_undo(dataset, change)

    st.divider()
    deletion = "delete", dataset.name
    if st.button("Delete this dataset", "delete_dataset", icon=":material/delete:"):
        actions.ask(deletion)
    if actions.asked(deletion):
        _confirm_deletion(dataset)


def _row(line: str, verb: str, change: Change) -> bool:
    """The button belongs to the change's number, so a stale page cannot act on another."""
    action = verb.lower()
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.text(line, width="stretch")
        key = f"{action}_{change.number}"
        return st.button(verb, key, icon=f":material/{action}:")


def _confirm_undo(dataset: Dataset, change: Change) -> None:
    plan = uploads.remembered(
        "undo_plan", (dataset, change), lambda: undo(dataset.name, change.number, dry_run=True)
    )
    with st.container(border=True):
        st.markdown(f"**Undo change {change.number}?** {plan.summary} You can redo it afterwards.")
        rows = [("Removed", row) for row in plan.removed]
        rows += [("Brought back", row) for row in plan.restored]
        if rows:
            table = pd.DataFrame(rows, columns=["fate", "row"])
            draw.table(
                Table(table, {"row": "Row", "fate": "Would be"}, "Rows to undo"), most_rows=6
            )
        elif change.brings_results:
            draw.note("Whatever a later import also held stays.")
        if actions.confirmed(f"Undo change {change.number}", dataset):
            done = undo(dataset.name, change.number)
            actions.finish(f"Undid change {change.number}, the {done.change}.")


def _confirm_deletion(dataset: Dataset) -> None:
    with st.container(border=True):
        st.markdown(
            f"**Delete {plain(dataset.name)} for good?** This cannot be undone. "
            f"{deletion_warning(dataset.name)}"
        )
        if actions.confirmed(f"Delete {dataset.name}", dataset):
            delete_dataset(dataset.name)
            selection.DATASET.set(None)
            actions.finish(f"Deleted {dataset.name}.")
