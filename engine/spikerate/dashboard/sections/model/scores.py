"""Showing scores of forecasts."""

import pandas as pd
import streamlit as st

from spikerate.common.scoring.calibration import for_favourite, reliability
from spikerate.common.scoring.metrics import Calls, score
from spikerate.dashboard.widgets import bars, draw, text
from spikerate.evaluate.backtest import Backtest, Target
from spikerate.evaluate.rivals import LABELS, OURS
from spikerate.present.charts import scores as charts
from spikerate.present.charts.frame import MODEL_COLOURS
from spikerate.present.table import Column, Columns, Table, ranges

DIAGRAM = (
    "On the diagram's dotted line, chances come true exactly as often as stated. Larger dots hold "
    "more forecasts, and the line through each is the 90% range that luck allows."
)
SCORES: Columns = {
    "accuracy": Column("Called right", "percent", "How often the favourite won."),
    "brier": Column("Brier", "%.3f", text.BRIER),
    "ece": Column("Off by (ECE)", "%.3f", text.ECE),
    "winner_probability": Column("Given to winner", "percent", "The mean chance of the winner."),
}


def lead(calls: Calls, scored: str) -> None:
    """`scored` says what was forecast, such as `120 series`."""
    expected = float(for_favourite(calls.p, calls.won)[0].mean())
    scored = scored.replace("{}", "{ }")
    draw.lead(
        f"spikerate picked the winner in {{}} of {scored}. It expected to be right {{}} of the time.",
        f"{score(calls.p, calls.won).accuracy:.0%}",
        f"{expected:.0%}",
    )


def came_true(calls: Calls) -> None:
    """Whether the chances can be taken at their word, as a diagram and in figures."""
    left, right = st.columns(2, gap="medium")
    with left:
        chart = charts.reliability_diagram(
            "Did the chances come true?", calls, MODEL_COLOURS[OURS], 250
        )
        draw.chart(chart, "reliability")
    lines = []
    for row in reliability(calls.p, calls.won).to_dict("records"):
        band = 10 * min(int(10 * row["forecast"] + 1e-9), 9)
        bar = bars.filled(row["observed"], f"{row['observed']:.0%} of {row['n']:,}")
        tooltip = f"Allowing for luck: {row['low']:.0%} to {row['high']:.0%}."
        lines.append((f"Given {band}–{band + 10}%", bar, tooltip))
    with right:
        bars.rows(
            "How often the favourite won",
            lines,
            f"A team given 70% should win 7 times in 10, and lose the other 3. {DIAGRAM}",
        )


def against_rivals(test: Backtest, target: Target, board: pd.DataFrame) -> None:
    rivals = board.drop(OURS)
    rival, ours = rivals.iloc[0], board["log_loss"][OURS]
    standing = "beats" if ours < rival["log_loss"] else "trails"
    close = rival["verdict"] == "within noise"
    gap = "though the gap could be luck" if close else "by more than luck explains"
    st.markdown(
        f"**spikerate {standing} its best rival ({LABELS[rivals.index[0]]}), {gap}.** "
        f"They score {ours:.3f} and {rival['log_loss']:.3f} for surprise, or log loss. Lower is "
        "better: a coin flip scores 0.693, and confident misses cost the most."
    )
    scoreboard(board)
    left, right = st.columns(2, gap="medium")
    with left:
        title = "How far each rival trails spikerate" + ", announced five" * test.announced
        draw.chart(charts.loss_gaps(title, board, LABELS), "gaps")
        draw.note("A bar that crosses zero is within noise: the rival may be just as good.")
    with right:
        draw.chart(charts.running_gaps(test.running_gaps(target), LABELS), "running")


def scoreboard(board: pd.DataFrame) -> None:
    rows = board.assign(
        model=[LABELS[model] for model in board.index],
        interval=ranges(board["low"], board["high"], ".3f"),
        gap_interval=ranges(board["gap_low"], board["gap_high"], "+.3f"),
    )
    columns: Columns = {
        "model": "Model",
        "log_loss": Column("Surprise (log loss)", "%.4f", text.LOG_LOSS),
        "interval": Column("90% interval", help="From resampling whole series."),
        "gap_interval": Column("Gap to ours", help="90% interval of the paired difference."),
        "verdict": Column("Verdict", help="Whether the rival is really worse than spikerate."),
        "slope": Column("Slope", "%.2f", text.SLOPE),
    }
    draw.table(Table(rows, columns | SCORES, "Scoreboard"))
