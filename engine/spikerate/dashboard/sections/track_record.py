"""Two checks that stand apart from the backtest: the frozen ledger, and anyone else's chances."""

import streamlit as st

from spikerate.charts import scoring as charts
from spikerate.charts.frame import MODEL_COLOURS
from spikerate.dashboard.sections.scoring import SCORES
from spikerate.dashboard.widgets import draw, text, uploads
from spikerate.dashboard.widgets.draw import Column
from spikerate.evaluate import market
from spikerate.evaluate.backtest import Backtest
from spikerate.evaluate.grading import Ledger
from spikerate.evaluate.models import LABELS, OURS

_ENTRIES: draw.Columns = {
    "starts_at": Column("Match day", "date"),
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
    draw.note(
        "These chances were written down before each match began, and are never changed. "
        "The last one before the start is graded when the result arrives."
    )
    if len(ledger.graded):
        board = ledger.scoreboard()
        columns = {
            "model": "Model",
            "log_loss": Column("Log loss", "%.4f", text.LOG_LOSS),
            **SCORES,
        }
        draw.table(board.assign(model=board.index.map(LABELS)), columns, "Frozen scoreboard")
    if len(ledger.table):
        draw.table(ledger.final[::-1], _ENTRIES, "Frozen forecasts")


def against(test: Backtest) -> None:
    draw.note(
        "Score anyone's forecasts beside the backtest's, on the same series. Each row needs a series id, "
        "or a date and two teams. It also needs team 1's chance as p, or decimal odds as odds1 and odds2."
    )
    upload = uploads.ask("Their chances or odds: CSV, XLSX, Parquet or JSON", "market_file")
    st.download_button(
        "Download a template", _TEMPLATE, "chances.csv", on_click="ignore", type="tertiary",
        icon=":material/download:",
    )  # fmt: skip
    if upload is None:
        return
    answer = st.container()
    table = uploads.remembered("market_table", upload, lambda: market.read(upload))
    columns, order = uploads.columns(table, market.FIELDS, "market", upload)
    compared = market.against(test, table, dict.fromkeys(market.FIELDS, "") | columns, order)
    with answer:
        draw.lead(compared.summary)
        uploads.problems(compared.problems)
        with st.container(horizontal=True, gap="medium"):
            for name, calls, model in (
                ("Ours", compared.ours, OURS),
                ("Theirs", compared.theirs, "elo"),
            ):
                with st.container(width=275):
                    draw.chart(
                        charts.reliability_diagram(name, calls, MODEL_COLOURS[model]),
                        f"market_{name}",
                    )
