"""Taking a file from a visitor. What is made of it stays in that visitor's session."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

import pandas as pd
import streamlit as st

from spikerate.common.errors import Problem
from spikerate.common.tables.columns import Fields, match_columns
from spikerate.common.tables.table import Table
from spikerate.common.tables.upload import RESULTS, Limits, Upload
from spikerate.dashboard.widgets import draw

Value = TypeVar("Value")

_UNUSED = "(none)"
_DATE_ORDERS = {"Work it out": None, "Day first": "dmy", "Month first": "mdy", "Year first": "ymd"}


def ask(label: str, key: str, limits: Limits = RESULTS) -> Upload | None:
    file = st.file_uploader(label, key=key, max_upload_size=limits.megabytes)
    return None if file is None else Upload(file.name, file.getvalue())


def remembered(slot: str, inputs: object, compute: Callable[[], Value]) -> Value:
    """The last value computed for this slot, if its inputs are the same."""
    if slot not in st.session_state or st.session_state[slot][0] != inputs:
        st.session_state[slot] = inputs, compute()
    value: Value = st.session_state[slot][1]
    return value


def columns(
    table: Table, fields: Fields, key: str, upload: Upload, usual: Sequence[str] | None = None
) -> tuple[dict[str, str], str | None]:
    """The guessed columns and date order, as the visitor has corrected them."""
    guessed, options = match_columns(table.headers, fields), [_UNUSED, *table.headers]
    file, chosen = hash(upload), {}
    with st.expander("Columns: check the guesses", expanded=True):
        st.dataframe(pd.DataFrame({h: table.cells(h, 3) for h in table.headers}), hide_index=True)
        every = usual is None or st.toggle("Show every field", key=f"{key}_every")
        with st.container(horizontal=True):
            for field in (f for f in fields if every or f in guessed or f in (usual or ())):
                with st.container(width=150, key=f"{key}_column_{field}"):
                    index = options.index(guessed.get(field, _UNUSED))
                    chosen[field] = st.selectbox(
                        _label(field), options, index, key=f"{key}_{field}_{file}"
                    )
            with st.container(width=150, key=f"{key}_date_order"):
                order = st.selectbox("Date order", _DATE_ORDERS, key=f"{key}_order_{file}")
    used = {field: header for field, header in chosen.items() if header != _UNUSED}
    return used, _DATE_ORDERS[order]


def _label(field: str) -> str:
    return re.sub(r"(\d)", r" \1", field).replace("_", " ").capitalize()


def problems(found: Sequence[Problem]) -> None:
    if found:
        rows = pd.DataFrame(found, columns=list(Problem._fields))
        rows["skipped"] = rows["skipped"].map({True: "Skipped", False: "Kept"})
        with st.expander(f"Rows with a problem: {len(found):,}", expanded=len(found) < 20):
            draw.table(rows, {"where": "Where", "skipped": "Outcome", "message": "Why"}, "Problems")
