"""Importing in the browser: upload, check the columns, preview, review names, confirm. And undoing."""

import streamlit as st

from spikerate.common import home
from spikerate.common.errors import SpikerateError
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS
from spikerate.common.words import counted, written
from spikerate.dashboard import view
from spikerate.dashboard.widgets import draw, uploads
from spikerate.dashboard.widgets.draw import Card
from spikerate.dashboard.widgets.text import plain
from spikerate.results.sheets import fields
from spikerate.results.sheets.reading import read_results
from spikerate.workflows.changing import undo
from spikerate.workflows.dataset import Dataset
from spikerate.workflows.storing import Imported, add_reading

_NEW, _COPY, _HERE = "A new dataset", "A copy of the pro results", "This dataset"
_PREVIEW = {
    "date": "Date",
    "map": "Map",
    "team1": "Team 1",
    "score1": "Score 1",
    "score2": "Score 2",
    "team2": "Team 2",
    "winner": "Winner",
}


def import_form(dataset: Dataset) -> None:
    if done := st.session_state.get("imported"):
        st.success(plain(done))
    upload = uploads.ask(
        "Your results, one row per map: CSV, TSV, XLSX, Parquet or JSON",
        f"results_file_{st.session_state.get('imports', 0)}",
    )
    st.download_button(
        "Download a template", fields.TEMPLATE, "template.csv", key="template",
        on_click="ignore", type="tertiary", icon=":material/download:",
    )  # fmt: skip
    if upload is None:
        return
    st.session_state.pop("imported", None)
    table = uploads.remembered(
        "results_table", upload, lambda: read_table(upload, fields.FIELDS, RESULTS)
    )
    columns, order = uploads.columns(table, fields.FIELDS, "results", upload, usual=fields.USUAL)
    team = (
        None
        if "team1" in columns
        else st.text_input("The file names only opponents. Your team is", key="own_team")
    )
    if team == "" and "team2" in columns:
        draw.note("Type its name to go on, or choose its column as Team 1.")
        return
    choices = upload, columns, order, team
    reading = uploads.remembered(
        "results_read", choices, lambda: read_results(table, columns, order, team)
    )

    places = [
        _NEW,
        *[_COPY] * (home.REAL in home.datasets()),
        *[_HERE] * (dataset.name not in (home.REAL, home.DEMO)),
    ]
    with st.container(horizontal=True):
        place = st.radio("Import into", places, key="import_into")
        name = dataset.name
        if place != _HERE:
            name = st.text_input(
                "Name it", home.dataset_name_for(upload.name), key=f"name_{hash(upload)}"
            )
            if home.dataset_path(name).exists():
                raise SpikerateError(
                    f"There is a dataset {name!r} already. Choose another name, or open that one."
                )
    base = home.REAL if place == _COPY else None
    preview = uploads.remembered(
        "results_preview",
        (choices, name, base, dataset.changes),
        lambda: add_reading(reading, name, copy_of=base, dry_run=True),
    )
    _show(preview)
    if preview.lookalikes:
        st.markdown(
            "**These names look alike.** Tick any that are the same team; the rest stay apart."
        )
    merges = [pair for pair in preview.lookalikes if st.checkbox(plain(f"{pair[0]} is {pair[1]}"))]
    if st.button(
        f"Import {counted(preview.added, 'map')}",
        key="confirm",
        type="primary",
        disabled=not preview.added,
    ):
        with st.spinner("Importing"):
            added = add_reading(reading, name, label=upload.name, copy_of=base, merges=merges).added
        st.session_state["imported"] = f"Imported {counted(added, 'map')} into {name}."
        st.session_state["imports"] = st.session_state.get("imports", 0) + 1
        view.switch_to(name)


def _show(preview: Imported) -> None:
    draw.cards(
        Card("To add", f"{preview.added:,}", "maps"),
        Card("Already there", f"{preview.repeated:,}", "maps"),
        Card("Skipped", f"{preview.skipped - preview.repeated:,}", "rows with a problem"),
    )
    uploads.problems(preview.problems)
    if preview.added:
        rows = fields.to_table(preview.sample)
        if "date" in rows:
            rows["date"] = rows["date"].str[:10]
        draw.note("The first of the maps to add:")
        draw.table(rows, _PREVIEW, "Maps to add", most_rows=6)


def change_list(dataset: Dataset) -> None:
    if not dataset.changes:
        draw.note("Imports and merges of names are listed here, and each can be undone.")
    for change in reversed(dataset.changes):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(f"{written(change.made_at)}: {change}")
            if st.button(
                "Undo",
                f"undo_{change.number}",
                icon=":material/undo:",
                disabled=not view.may_write(),
            ):
                undo(dataset.name, change.number)
                st.session_state.pop("imported", None)
                st.rerun()
