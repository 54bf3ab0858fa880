"""The Rating systems page: taking a visitor's log of games, and saying how it was read."""

import streamlit as st

from spikerate.common.tables.spreadsheet import ENCODING
from spikerate.common.tables.table import Table
from spikerate.dashboard.widgets import draw, uploads
from spikerate.dashboard.widgets.text import plain
from spikerate.games import Games, log_file
from spikerate.games.logs import column_roles
from spikerate.games.logs.shapes import SHAPES, Plan

_LOW_WINS = "Low score wins"


def ask() -> Games | None:
    upload = uploads.ask("Your games", "games_file")
    if upload is None:
        _templates()
        return None
    table = uploads.remembered("games_table", upload, lambda: log_file.games_table(upload))
    guessed = uploads.remembered("games_plan", upload, lambda: column_roles.guess(table))
    summary = st.container()
    plan, order, low_wins = _corrected(table, guessed, hash(upload))
    games = uploads.remembered(
        "games_read",
        (upload, plan, order, low_wins),
        lambda: log_file.games_from(table, plan, order, low_wins=low_wins),
    )
    assert games.reading
    sentences = games.reading.sentences(len(games), f"turn on “{_LOW_WINS}”")
    summary.info("  \n".join(map(plain, sentences)))
    uploads.problems(games.problems)
    return games


def _templates() -> None:
    draw.note("Your log can have any of these shapes, or be Halite's JSON. Download a template:")
    with st.container(horizontal=True):
        for name, shape in SHAPES.items():
            st.download_button(
                shape.label.capitalize(), shape.template.encode(ENCODING), f"{name}.csv",
                key=f"games_template_{name}", on_click="ignore", icon=":material/download:",
            )  # fmt: skip


def _corrected(table: Table, guessed: Plan, file: int) -> tuple[Plan, str | None, bool]:
    """The controls start afresh for each file."""
    names = {shape.label.capitalize(): name for name, shape in SHAPES.items()}
    columns = {}
    with uploads.guesses(table):
        with st.container(horizontal=True, vertical_alignment="bottom"):
            index = list(SHAPES).index(guessed.shape)
            shape = names[st.selectbox("Shape", names, index, key=f"games_shape_{file}", width=220)]
            order = uploads.date_order("games", file)
            low_wins = st.toggle(_LOW_WINS, key=f"games_low_{file}")
        with st.container(horizontal=True):
            for field in SHAPES[shape].fields:
                with st.container(width=220, key=f"games_column_{field}"):
                    chosen = st.multiselect(
                        uploads.field_label(field), table.headers, guessed.columns.get(field),
                        key=f"games_{field}_{file}", placeholder="(none)",
                    )  # fmt: skip
                    columns[field] = tuple(chosen)
    return column_roles.settled(Plan(shape, columns)), order, low_wins
