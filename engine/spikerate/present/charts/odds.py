"""How the teams' chances moved through an event."""

import pandas as pd

from spikerate.common.words import written
from spikerate.present.charts.basic import PERCENT
from spikerate.present.charts.frame import GREY, PALETTE, Chart, Spec, faded, safe, short


def chances_by_day(title: str, days: pd.DataFrame, goal: str, follow: str | None = None) -> Chart:
    """The team to `follow` has a colour, or else those whose chance has ranged the most."""
    table = days.pivot_table(goal, "as_of", "team")
    moved = (table.max() - table.min()).sort_values(ascending=False, kind="stable")
    named = table[moved.index[:6]].iloc[-1].sort_values(ascending=False, kind="stable").index
    colours = dict(zip([follow] if follow else named, PALETTE, strict=False))
    traces: list[Spec] = [
        {
            "type": "scatter",
            "mode": "lines+markers" if team in colours else "lines",
            "name": short(team) if team in colours else "",
            "x": [str(day) for day in table.index],
            "y": table[team].round(4).tolist(),
            "line": {"color": colours.get(team, faded(GREY, 0.4)), "width": 1 + (team in colours)},
            "marker": {"size": 5},
            "hoverinfo": "text",
            "hovertext": [
                f"{safe(team)}: {p:.0%} as of {written(day)}"
                for day, p in zip(table.index, table[team], strict=True)
            ],
        }
        for team in [*(team for team in table.columns if team not in colours), *colours]
    ]
    x = {"type": "date", "tickformat": "%-d %b", "showgrid": False}
    y = PERCENT | {"range": [-0.02, min(1.04 * table.to_numpy().max() + 0.02, 1.03)]}
    return Chart(title, traces, x, y, 300, {"hovermode": "closest"})
