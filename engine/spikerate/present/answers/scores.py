"""The columns of the scores of forecasts, so that each has one name and one explanation."""

from spikerate.common.scoring import metrics
from spikerate.present.table import Column, Columns

LOG_LOSS = Column("Log loss", "%.4f", metrics.LOG_LOSS)
ACCURACY = Column("Called right", "percent", metrics.ACCURACY)
ECE = Column(
    "Off by (ECE)",
    "%.3f",
    "Expected calibration error: how far the chances given were from how often they came true. "
    "0.02 means that a 60% favourite typically won 58% or 62% of the time.",
)
SLOPE = Column(
    "Slope",
    "%.2f",
    "1 is well calibrated. Below 1 the model was over-confident, above 1 too cautious.",
)
FINER: Columns = {
    "brier": Column(
        "Brier",
        "%.3f",
        "The mean squared error of the chances. Lower is better: a coin scores 0.25.",
    ),
    "winner_probability": Column("Given to winner", "percent", "The mean chance of the winner."),
}
"""Scores that a terminal has no room for."""
