"""Two checks that stand apart from the backtest: the frozen ledger, and anyone else's chances."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from spikerate.common.scoring.metrics import score
from spikerate.dashboard.sections.model.scores import SCORES
from spikerate.dashboard.widgets import draw, text, uploads
from spikerate.evaluate import market
from spikerate.evaluate.backtest import Backtest
from spikerate.evaluate.ledger import Ledger
from spikerate.evaluate.rivals import LABELS, OURS
from spikerate.present.charts import scores as charts
from spikerate.present.charts.frame import MODEL_COLOURS, PINK
from spikerate.present.table import Column, Columns, Table, ranges

_TELLING = 100
_BOARD: Columns = {
    "model": "Model",
    "log_loss": Column("Surprise (log loss)", "%.4f", text.LOG_LOSS),
    "interval": "90% interval",
    **SCORES,
}
_ENTRIES: Columns = {
    "starts_at": Column("Match day", "date", "In UTC."),
    "team1": "Team 1",
    "p": Column("Chance", "percent", "Team 1's chance, as it was frozen."),
    "team2": "Team 2",
    "winner": "Winner",
    "p_elo": Column("Elo", "percent"),
    "p_win_rate": Column("Win rate", "percent"),
    "frozen_at": Column("Frozen on", "date"),
    "event": "Event",
}
_TEMPLATE = """date,team1,team2,p,odds1,odds2
2026-08-21,One team,Another,0.62,,
2026-08-22,A third,A fourth,,1.55,2.40
"""


def frozen(ledger: Ledger) -> None:
    draw.lead(ledger.summary)
    if ledger.table.empty:
        return
    draw.note(
        "These chances were written down before each match began, and are never changed. "
        "The last one before the start is graded when the result arrives."
    )
    if graded := len(ledger.graded):
        st.subheader("Scores so far", anchor=False)
        if graded < _TELLING:
            draw.note(f"With only {graded} graded, luck decides which model leads.")
        board = ledger.scoreboard()
        if board["low"].notna().any():
            board["interval"] = ranges(board["low"], board["high"], ".3f")
        draw.table(Table(board.assign(model=board.index.map(LABELS)), _BOARD, "Frozen scoreboard"))
    st.subheader("Match by match", anchor=False)
    draw.table(Table(ledger.final[::-1], _ENTRIES, "Frozen forecasts"))


def against(backtest: Callable[[], Backtest]) -> None:
    """The backtest is not run until there is a file."""
    headline = st.empty()
    upload = uploads.ask("Their chances or odds: CSV, XLSX, Parquet or JSON", "market_file")
    if upload is None:
        with headline:
            draw.lead("Upload anyone's forecasts to score them beside ours, on the same series.")
        draw.note(
            "Each row needs a series id, or a date and two teams. It also needs team 1's chance as p, "
            "or decimal odds as odds1 and odds2."
        )
        st.download_button(
            "Download a template", _TEMPLATE, "chances.csv", on_click="ignore", type="tertiary",
            icon=":material/download:",
        )  # fmt: skip
        return
    answer = st.container()
    table = uploads.remembered("market_table", upload, lambda: market.read(upload))
    columns, order = uploads.columns(table, market.FIELDS, "market", upload)
    compared = market.against(backtest(), table, dict.fromkeys(market.FIELDS, "") | columns, order)
    with headline:
        draw.lead(compared.summary)
    sides = {"Ours": (compared.ours, MODEL_COLOURS[OURS]), "The file's": (compared.theirs, PINK)}
    with answer:
        uploads.problems(compared.problems)
        scores = [{"model": name, **score(c.p, c.won)._asdict()} for name, (c, _) in sides.items()]
        draw.table(Table(pd.DataFrame(scores), _BOARD, "Scores against the file"))
        with st.container(horizontal=True, gap="medium"):
            for number, (name, (calls, colour)) in enumerate(sides.items()):
                with st.container(width=275):
                    draw.chart(charts.reliability_diagram(name, calls, colour), f"market_{number}")
        draw.note(
            "On the dotted line, chances come true as often as stated. Ours are the backtest's, "
            "worked out afterwards from earlier series alone."
        )
