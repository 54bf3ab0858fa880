"""The two shapes that most results take: a list of intervals, and a set of densities."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats
from spikerate.present.charts.frame import BLUE, Chart, Spec, faded, rule, safe, short

_ROW_HEIGHT = 26


def rows_axis(labels: Sequence[object]) -> Spec:
    """One row per label, the first on top. Rows are numbered, so `007` stays a name."""
    return {
        "tickvals": list(range(len(labels))),
        "ticktext": [short(label) for label in labels],
        "range": [len(labels) - 0.5, -0.5],
        "showgrid": False,
    }


def measuring(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """With the columns `name`, `name_low` and `name_high` as the `mean, low, high` to be drawn."""
    return table.assign(mean=table[name], low=table[f"{name}_low"], high=table[f"{name}_high"])


def intervals(
    title: str,
    table: pd.DataFrame,
    label: str,
    x: Spec,
    *,
    reference: float | None = 0.0,
    group: str | None = None,
    colours: Mapping[Any, str] | None = None,
    legend: bool = True,
) -> Chart:
    """A dot at `mean` and a bar from `low` to `high` for each row, coloured by `group`."""
    mean, low, high = (table[column].to_numpy(dtype=float) for column in ("mean", "low", "high"))
    labels = table[label].tolist()
    groups = [None if pd.isna(g) else g for g in table[group]] if group else [None] * len(table)
    pattern = x.get("hoverformat", "+.2f")
    traces = []
    for name in sorted(set(groups), key=lambda name: (name is None, name)):
        rows = [i for i, own in enumerate(groups) if own == name]
        colour = colours[name] if colours else BLUE
        reach = {"array": (high - mean)[rows].tolist(), "arrayminus": (mean - low)[rows].tolist()}
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": short(name) if name and legend else "",
                "x": mean[rows].tolist(),
                "y": rows,
                "marker": {"color": colour, "size": 10},
                "cliponaxis": False,
                "error_x": reach | {"color": faded(colour, 0.5), "thickness": 4, "width": 0},
                "hoverinfo": "text",
                "hovertext": [
                    f"{safe(labels[i])}: {mean[i]:{pattern}} "
                    f"({low[i]:{pattern}} to {high[i]:{pattern}})"
                    for i in rows
                ],
            }
        )
    shapes = [] if reference is None else [rule("x", reference)]
    height = max(_ROW_HEIGHT * len(table), 70)
    return Chart(
        title, traces, {"showgrid": True, **x}, rows_axis(labels), height, {"shapes": shapes}
    )


def density(
    draws: Floats,
    name: str,
    colour: str,
    *,
    within: tuple[float, float] | None = None,
    beside: Floats | None = None,
) -> Spec:
    """A smoothed histogram, filled; only the part `within` those bounds if they are given.

    Two sets of draws that are each `beside` the other are smoothed alike, so their widths compare.
    """
    spanned = draws if beside is None else np.append(draws, beside)
    low, high = float(spanned.min()), float(spanned.max())
    pad = max(0.08 * (high - low), 1e-3)
    counts, edges = np.histogram(draws, 100, (low - pad, high + pad), density=True)
    kernel = np.exp(-0.5 * np.linspace(-3, 3, 21) ** 2)
    x, y = (edges[1:] + edges[:-1]) / 2, np.convolve(counts, kernel / kernel.sum(), "same")
    if within:
        inside = np.linspace(*within, 50)
        x, y = inside, np.interp(inside, x, y)
    return {
        "type": "scatter",
        "mode": "lines",
        "name": short(name),
        "x": x.round(4).tolist(),
        "y": y.round(3).tolist(),
        "fill": "tozeroy",
        "fillcolor": faded(colour, 0.3 if within else 0.12),
        "line": {"color": colour, "width": 0 if within else 2},
        "hoverinfo": "skip",
    }


def band(x: Sequence[object], table: pd.DataFrame, colour: str) -> list[Spec]:
    """A line through `mean`, on a band from `low` to `high`."""
    mean, low, high = (table[column].round(3).tolist() for column in ("mean", "low", "high"))
    edge = {"type": "scatter", "mode": "lines", "x": x, "line": {"width": 0}, "hoverinfo": "skip"}
    line = {"line": {"color": colour, "width": 2}, "hoverinfo": "x+y"}
    return [
        edge | {"y": high},
        edge | {"y": low, "fill": "tonexty", "fillcolor": faded(colour)},
        edge | {"y": mean} | line,
    ]


NO_AXIS: Spec = {"visible": False, "rangemode": "tozero"}
PERCENT: Spec = {"tickformat": ".0%", "hoverformat": ".0%"}
GAIN: Spec = {"tickformat": "+.1~%", "hoverformat": "+.1%"}


def bars(name: str, colour: str, x: Sequence[object], y: Sequence[object], **more: Any) -> Spec:
    return {"type": "bar", "name": short(name), "x": x, "y": y, "marker": {"color": colour}, **more}
