"""Taking a file from a visitor. What is made of it is kept for that visitor alone."""

import re
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from spikerate.common.cache.memory import kept
from spikerate.common.errors import Problem, SpikerateError
from spikerate.common.tables import workbook
from spikerate.common.tables.columns import Fields, match_columns
from spikerate.common.tables.encoding import as_text
from spikerate.common.tables.table import Table
from spikerate.common.tables.upload import OLD_EXCEL, RESULTS, Limits, Upload, unpacked
from spikerate.dashboard import gate
from spikerate.dashboard.widgets import draw
from spikerate.present.table import Table as ShownTable

Value = TypeVar("Value")

_UNPACKED = 4
_UNUSED = "(none)"
_DATE_ORDERS = {"Work it out": None, "Day first": "dmy", "Month first": "mdy", "Year first": "ymd"}
_ENCODINGS = {
    "Work it out": None,
    "Unicode (utf-8)": "utf-8",
    "Unicode (utf-16)": "utf-16",
    "Western (cp1252)": "cp1252",
    "Central European (cp1250)": "cp1250",
    "Turkish (cp1254)": "cp1254",
    "Baltic (cp1257)": "cp1257",
    "Cyrillic (cp1251)": "cp1251",
    "Greek (cp1253)": "cp1253",
    "Hebrew (cp1255)": "cp1255",
    "Arabic (cp1256)": "cp1256",
    "Thai (cp874)": "cp874",
    "Vietnamese (cp1258)": "cp1258",
    "Japanese (cp932)": "cp932",
    "Korean (cp949)": "cp949",
    "Simplified Chinese (gb18030)": "gb18030",
    "Traditional Chinese (cp950)": "cp950",
    "Old Mac (mac-roman)": "mac-roman",
    "DOS (cp850)": "cp850",
}


def ask(label: str, key: str, limits: Limits = RESULTS) -> Upload | None:
    owner = gate.is_owner()
    megabytes = limits.megabytes if owner else min(limits.megabytes, gate.VISITOR_MEGABYTES)
    file = st.file_uploader(label, key=key, max_upload_size=megabytes)
    if file is None:
        return None
    upload = Upload(file.name, file.getvalue())
    if not owner:  # a small file can unpack to a very large one
        limits = limits._replace(megabytes=_UNPACKED * megabytes)
        if unpacked(upload, limits).startswith(OLD_EXCEL):  # nothing tells its size beforehand
            raise SpikerateError(f"{file.name} is an old or locked Excel file. Save it as .xlsx.")
    if file.name.lower().endswith((".xlsx", ".xlsm", ".xls", ".ods")):
        return upload._replace(sheets=_tabs(upload, key, limits))
    if file.name.lower().endswith(".parquet"):
        return upload
    chosen = st.selectbox("Encoding", _ENCODINGS, key=f"{key}_encoding_{hash(upload)}", width=280)
    return upload._replace(encoding=_ENCODINGS[chosen])


def _tabs(upload: Upload, key: str, limits: Limits) -> tuple[str, ...]:
    names = remembered(f"{key}_tabs", upload, lambda: workbook.tab_names(upload, limits))
    if len(names) < 2:
        return ()
    chosen = st.multiselect(
        "Tabs to read",
        names,
        key=f"{key}_tabs_{hash(upload)}",
        placeholder="Work it out",
        select_all=False,
        width=580,
    )
    return tuple(chosen)


def text(upload: Upload) -> str:
    """The content of a short text file. The page says how it was read."""
    content, encoding = as_text(upload)
    _say_encoding(encoding)
    return content


def _say_encoding(encoding: str | None) -> None:
    if encoding:
        st.caption(f"Read as {encoding}. If names look wrong, choose another encoding.")


def remembered(slot: str, inputs: object, compute: Callable[[], Value]) -> Value:
    """The visitor's last value for this slot, if its inputs are the same and it is still kept."""
    made = _made_for(_visitor())
    if slot not in made or made[slot][0] != inputs:
        made[slot] = inputs, compute()
    value: Value = made[slot][1]
    return value


def forget() -> None:
    """Free all that was made of this visitor's files."""
    _made_for(_visitor()).clear()


def _visitor() -> object:
    return st.session_state.setdefault("visitor", object())


@kept(4)
def _made_for(visitor: object) -> dict[str, tuple[object, Any]]:
    """Not in the session's state, so that many visitors' large files cannot fill the memory."""
    return {}


def columns(
    table: Table,
    fields: Fields,
    key: str,
    upload: Hashable,
    usual: Sequence[str] | None = None,
    *,
    guessed: Mapping[str, str] | None = None,
    order: str | None = None,
    box: Any = None,
) -> tuple[dict[str, str], str | None]:
    """The guessed columns and date order, as the visitor has corrected them.

    The controls start afresh for each `upload`. They are drawn in `box`, or in one of their own.
    """
    guessed, options = guessed or match_columns(table.headers, fields), [_UNUSED, *table.headers]
    file, chosen = hash(upload), {}
    with guesses(table, box):
        every = usual is None or st.toggle("Show every field", key=f"{key}_every")
        with st.container(horizontal=True):
            for field in (f for f in fields if every or f in guessed or f in (usual or ())):
                with st.container(width=150, key=f"{key}_column_{field}"):
                    index = options.index(guessed.get(field, _UNUSED))
                    chosen[field] = st.selectbox(
                        field_label(field), options, index, key=f"{key}_{field}_{file}"
                    )
            order = date_order(key, file, order)
    used = {field: header for field, header in chosen.items() if header != _UNUSED}
    return used, order


@contextmanager
def guesses(table: Table, box: Any = None) -> Iterator[None]:
    """A place for the controls that correct a guess, under the table's first rows."""
    _say_encoding(table.encoding)
    with box or st.expander("Columns: check the guesses", expanded=True):
        st.dataframe(pd.DataFrame({h: table.cells(h, 3) for h in table.headers}), hide_index=True)
        yield


def date_order(key: str, file: int, order: str | None = None) -> str | None:
    with st.container(width=150, key=f"{key}_date_order"):
        index = list(_DATE_ORDERS.values()).index(order)
        return _DATE_ORDERS[
            st.selectbox("Date order", _DATE_ORDERS, index, key=f"{key}_order_{file}")
        ]


def field_label(field: str) -> str:
    return re.sub(r"(\d)", r" \1", field).replace("_", " ").capitalize()


def problems(found: Sequence[Problem]) -> None:
    if found:
        rows = pd.DataFrame(found, columns=list(Problem._fields))
        rows["skipped"] = rows["skipped"].map({True: "Skipped", False: "Kept"})
        with st.expander(f"Rows with a problem: {len(found):,}", expanded=len(found) < 20):
            draw.table(
                ShownTable(
                    rows, {"where": "Where", "skipped": "Outcome", "message": "Why"}, "Problems"
                )
            )
