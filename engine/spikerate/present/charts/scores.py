"""Charts of how good forecasts were."""

from collections.abc import Mapping

import pandas as pd

from spikerate.common.scoring.calibration import reliability
from spikerate.common.scoring.metrics import Calls
from spikerate.model.layers import LAYERS
from spikerate.present.charts.basic import PERCENT, bars, dots, intervals, line, saying, whiskers
from spikerate.present.charts.frame import (
    BLUE,
    GREY,
    MODEL_COLOURS,
    ORANGE,
    RED,
    Chart,
    Spec,
    faded,
)

_LARGEST_DOT = 16


def reliability_diagram(title: str, calls: Calls, colour: str, height: int = 200) -> Chart:
    """Stated against observed chances of the favourite. Larger dots hold more forecasts."""
    table = reliability(calls.p, calls.won, 20 if len(calls.p) >= 300 else 10)
    lowest = min([0.4, *table["low"]])
    margin = (1 - lowest) * _LARGEST_DOT / height
    x = PERCENT | {"title": "Chance given to the favourite", "range": [0.47, 1.03], "dtick": 0.1}
    y = PERCENT | {"title": "Favourite won", "range": [lowest - margin, 1 + margin]}
    diagonal = line("", GREY, [0.5, 1], [0.5, 1], 1, "dot", hoverinfo="skip")
    sizes = 5 + (_LARGEST_DOT - 5) * (table["n"] / table["n"].max()) ** 0.5
    seen = _observed("", table, "forecast", {"color": colour, "size": sizes.tolist()})
    return Chart(title, [diagonal, seen], x, y, height)


def _observed(name: str, table: pd.DataFrame, x: str, marker: Spec) -> Spec:
    hover = [
        f"{row['n']:,} forecasts averaging {row['forecast']:.0%}: "
        f"{row['observed']:.0%} came true ({row['low']:.0%} to {row['high']:.0%})"
        for row in table.to_dict("records")
    ]
    reach = whiskers(table, "observed", faded(marker["color"], 0.5), 2)
    return dots(name, marker, table[x], table["observed"], error_y=reach, **saying(hover))


def loss_gaps(
    title: str, board: pd.DataFrame, labels: Mapping[str, str], level: str = "90%"
) -> Chart:
    """Each model's `gap` in log loss to a reference, which is itself left out."""
    rows = board[board["gap"].fillna(0) != 0]
    table = rows.assign(mean=rows["gap"], low=rows["gap_low"], high=rows["gap_high"])
    table["model"], table["label"] = rows.index, [labels[model] for model in rows.index]
    x = {"title": f"Extra log loss, {level} interval", "hoverformat": "+.4f"}
    return intervals(title, table, "label", x, group="model", colours=MODEL_COLOURS, legend=False)


def layer_gains(title: str, table: pd.DataFrame) -> Chart:
    rows = table.assign(mean=table["gain"], layer=[LAYERS[name].label for name in table["layer"]])
    colours = {"helps": BLUE, "within noise": GREY, "hurts": RED}
    x = {"title": "Log loss saved, 90% interval", "hoverformat": "+.4f"}
    return intervals(title, rows, "layer", x, group="verdict", colours=colours)


def running_gaps(gaps: pd.DataFrame, labels: Mapping[str, str]) -> Chart:
    """A rising line is a rival falling further behind."""
    days, totals = [f"{day:%Y-%m-%d}" for day in gaps.index], gaps.round(2)
    hover = "%{x}: %{y:+.1f}"
    traces = [
        line(labels[model], MODEL_COLOURS[model], days, totals[model], hovertemplate=hover)
        for model in gaps.columns
    ]
    y = {"title": "Total extra log loss", "zeroline": True}
    return Chart("Each rival's deficit over time", traces, {"type": "date"}, y, 220)


def goal_reliability(table: pd.DataFrame, colour: str) -> Chart:
    """Stated against observed chances of a season's goals."""
    axis = PERCENT | {"range": [-0.04, 1.04], "dtick": 0.2}
    diagonal = line("", GREY, [0, 1], [0, 1], 1, "dot", hoverinfo="skip")
    table = table.fillna({"low": 0, "high": 1})
    seen = _observed("", table, "forecast", {"color": colour, "size": 8})
    x, y = axis | {"title": "Chance given"}, axis | {"title": "Goal reached"}
    return Chart("Did the chances come true?", [diagonal, seen], x, y, 260)


def weekly_losses(weeks: pd.DataFrame, labels: Mapping[str, str]) -> Chart:
    """A line for each model in `labels`, which breaks between seasons."""
    traces = [
        line(
            "" if number else label,
            MODEL_COLOURS[model],
            [f"{day:%Y-%m-%d}" for day in own["as_of"]],
            own[model].round(3),
            hovertemplate=f"{label}, %{{x}}: %{{y:.3f}}<extra></extra>",
            legendgroup=model,
        )
        for number, (_, own) in enumerate(weeks.groupby("season", sort=False))
        for model, label in labels.items()
    ]
    y = {"title": "Log loss of what was open", "rangemode": "tozero"}
    return Chart("Log loss by week", traces, {"type": "date"}, y, 260)


def forecast_and_seen(title: str, table: pd.DataFrame) -> Chart:
    """The share of each `outcome` that was forecast, beside the share that was seen."""
    seen = _observed("Seen", table, "outcome", {"color": ORANGE, "size": 8})
    forecast = bars(
        "Forecast", faded(BLUE, 0.6), table["outcome"], table["forecast"], hoverinfo="y"
    )
    return Chart(title, [forecast, seen], {"type": "category", "title": " "}, PERCENT, 200)
