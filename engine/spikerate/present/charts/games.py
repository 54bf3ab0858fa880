"""Charts of rating systems and of the players they rate."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats
from spikerate.present.charts.basic import PERCENT, band, bars, dots, intervals, rows_axis, saying
from spikerate.present.charts.frame import BLUE, GREEN, GREY, ORANGE, Chart


def forecast_gaps(table: pd.DataFrame, labels: Sequence[str], contenders: Sequence[str]) -> Chart:
    ends = {"mean": "log_loss_gap", "low": "log_loss_gap_low", "high": "log_loss_gap_high"}
    rows = table.assign(
        **{end: table[column] for end, column in ends.items()},
        label=labels,
        verdict=np.where(table.index.isin(contenders), "best, or within noise", "worse"),
    ).sort_values("log_loss", kind="stable")
    rows["label"] = [f"{place}. {label}" for place, label in enumerate(rows["label"], 1)]
    x = {"title": "Extra log loss once tuned, 90% interval", "hoverformat": "+.4f"}
    colours = {"best, or within noise": BLUE, "worse": GREY}
    return intervals(
        "How far each trails the best", rows, "label", x, group="verdict", colours=colours
    )


def accuracy_and_speed(
    losses: "pd.Series[float]", speeds: "pd.Series[float]", labels: Sequence[str]
) -> Chart:
    """Numbered by accuracy, because names would overlap. The best corner is the lower right."""
    ranked = np.argsort(losses.to_numpy(), kind="stable").tolist()
    marker = {"color": BLUE, "size": 19, "opacity": 0.85}
    hover = [f"{labels[i]}: {losses.iloc[i]:.4f}, {speeds.iloc[i]:,.0f} a second" for i in ranked]
    trace = dots("", marker, speeds.iloc[ranked], losses.iloc[ranked], **saying(hover)) | {
        "mode": "markers+text",
        "text": [str(place + 1) for place in range(len(ranked))],
        "textfont": {"color": "white", "size": 11},
    }
    x = {"title": "Games rated a second", "type": "log", "dtick": 1}
    return Chart("Accuracy against speed", [trace], x, {"title": "Log loss (lower is better)"}, 300)


def order_effect(table: pd.DataFrame, labels: Sequence[str]) -> Chart:
    markers = {
        "chronological": {"color": BLUE, "symbol": "circle"},
        "shuffled": {"color": ORANGE, "symbol": "diamond"},
        "reversed": {"color": GREEN, "symbol": "x"},
    }
    rows, look = range(len(table)), {"size": 10, "opacity": 0.85}
    traces = [
        dots(order, marker | look, table[order], rows, hovertemplate="%{x:.2%}")
        for order, marker in markers.items()
    ]
    x = PERCENT | {"title": "Holdout error", "showgrid": True, "tickformat": ".1~%"}
    return Chart("The effect of the order of games", traces, x, rows_axis(labels), 26 * len(table))


def skill_distribution(mu: Floats) -> Chart:
    counts, edges = np.histogram(mu[np.isfinite(mu)], 40)
    trace = bars("", BLUE, (edges[1:] + edges[:-1]) / 2, counts, hoverinfo="y")
    return Chart("How skill is spread", [trace], {"title": "Rating"}, {"title": "Players"}, 260)


def player_history(name: str, history: pd.DataFrame) -> Chart:
    traces = band(history.index.tolist(), history, BLUE)
    return Chart(
        f"{name}, game by game", traces, {"title": "Games played"}, {"title": "Rating"}, 220
    )
