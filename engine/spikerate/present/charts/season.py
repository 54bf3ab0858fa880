"""How one team's chances moved through a season."""

from collections.abc import Sequence
from itertools import cycle

import pandas as pd

from spikerate.common.words import written
from spikerate.forecast.season.rules import Goal
from spikerate.present.charts.basic import PERCENT, line, saying
from spikerate.present.charts.frame import PALETTE, Chart, safe
from spikerate.present.table import Odds


def goals_by_day(title: str, days: pd.DataFrame, goals: Sequence[Goal]) -> Chart:
    """A line for each goal, which ends where its chance comes to rest at none or all."""
    traces = []
    for goal, colour in zip(goals, cycle(PALETTE), strict=False):
        path = days.set_index("as_of")[goal.id]
        at_rest = (path.eq(path.iloc[-1]) & path.isin([0, 1]))[::-1].cummin().sum()
        path = path.iloc[: len(path) - at_rest + 1]
        each_day = zip(path.index, path, strict=True)
        said = [f"{safe(goal.label)}: {safe(Odds(p))} on {written(day)}" for day, p in each_day]
        marked = {"mode": "lines+markers", "marker": {"size": 5}, **saying(said)}
        traces.append(line(goal.label, colour, path.index.map(str), path.round(4)) | marked)
    x = {"type": "date", "tickformat": "%-d %b", "showgrid": False}
    return Chart(title, traces, x, PERCENT | {"range": [-0.03, 1.03]}, 260)
