"""How the teams' chances moved through an event."""

import pandas as pd

from spikerate.common.words import written
from spikerate.present.charts.basic import PERCENT, line, saying
from spikerate.present.charts.frame import GREY, PALETTE, Chart, Spec, faded, safe


def chances_by_day(title: str, days: pd.DataFrame, goal: str, follow: str | None = None) -> Chart:
    """The team to `follow` has a colour, or else those whose chance has ranged the most."""
    table = days.pivot_table(goal, "as_of", "team")
    moved = (table.max() - table.min()).sort_values(ascending=False, kind="stable")
    named = table[moved.index[:6]].iloc[-1].sort_values(ascending=False, kind="stable").index
    colours = dict(zip([follow] if follow else named, PALETTE, strict=False))
    dates = [str(day) for day in table.index]

    def path(team: str) -> Spec:
        chances = table[team].round(4)
        each_day = zip(table.index, table[team], strict=True)
        hover = saying([f"{safe(team)}: {p:.0%} as of {written(day)}" for day, p in each_day])
        if team not in colours:
            return line("", faded(GREY, 0.4), dates, chances, 1) | hover
        marked = {"mode": "lines+markers", "marker": {"size": 5}}
        return line(team, colours[team], dates, chances) | marked | hover

    traces = [path(team) for team in [*table.columns.drop(list(colours)), *colours]]
    x = {"type": "date", "tickformat": "%-d %b", "showgrid": False}
    y = PERCENT | {"range": [-0.02, min(1.04 * table.to_numpy().max() + 0.02, 1.03)]}
    return Chart(title, traces, x, y, 300, {"hovermode": "closest"})
