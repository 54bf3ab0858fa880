"""Showing scores of forecasts."""

import pandas as pd

from spikerate.dashboard.widgets import draw, text
from spikerate.dashboard.widgets.draw import Column
from spikerate.evaluate.models import LABELS, OURS

SCORES: draw.Columns = {
    "accuracy": Column("Accuracy", "percent", "How often the favourite won."),
    "brier": Column("Brier", "%.3f", text.BRIER),
    "ece": Column("ECE", "%.3f", text.ECE),
    "winner_probability": Column("Given to winner", "percent", "The mean chance of the winner."),
}


def lead(board: pd.DataFrame, scored: str) -> None:
    rivals = board.drop(OURS)
    rival, ours = rivals.iloc[0], board["log_loss"][OURS]
    standing = "beats" if ours < rival["log_loss"] else "trails"
    certainty = "within" if rival["verdict"] == "within noise" else "larger than"
    draw.lead(
        f"Over {scored}, the hierarchy's log loss of {{}} {standing} its best rival, {{}}, at "
        f"{rival['log_loss']:.3f}; the gap is {certainty} noise.",
        f"{ours:.3f}",
        LABELS[rivals.index[0]],
    )


def scoreboard(board: pd.DataFrame) -> None:
    rows = board.assign(
        model=[LABELS[model] for model in board.index],
        interval=draw.ranges(board["low"], board["high"], ".3f"),
        gap_interval=draw.ranges(board["gap_low"], board["gap_high"], "+.3f"),
    )
    columns: draw.Columns = {
        "model": "Model",
        "log_loss": Column("Log loss", "%.4f", text.LOG_LOSS),
        "interval": Column("90% interval", help="From resampling whole series."),
        "gap_interval": Column("Gap to ours", help="90% interval of the paired difference."),
        "verdict": Column("Verdict", help="Whether the rival is really worse than the hierarchy."),
        "slope": Column("Slope", "%.2f", text.SLOPE),
    }
    draw.table(rows, columns | SCORES, "Scoreboard")
