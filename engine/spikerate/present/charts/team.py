"""A team's rating over time."""

import pandas as pd

from spikerate.present.charts.basic import PERCENT, band, dots, measuring
from spikerate.present.charts.frame import BLUE, ORANGE, Chart, rule


def rating_history(team: str, history: pd.DataFrame, *, dated: bool) -> Chart:
    when = history["played_at"].astype(str).tolist() if dated else list(range(1, len(history) + 1))
    traces = band(when, measuring(history, "chance"), BLUE)
    traces[-1]["name"] = "Rating, 90% band"
    if changed := history["new_players"].to_numpy().nonzero()[0].tolist():
        marker = {"color": ORANGE, "size": 10, "symbol": "diamond"}
        days, ratings = [when[i] for i in changed], history["chance"].iloc[changed].round(3)
        traces.append(dots("A new player", marker, days, ratings, hoverinfo="x+name"))
    x = {"type": "date"} if dated else {"title": "Series played"}
    y = PERCENT | {"title": "Rating"}
    return Chart(f"Rating of {team} over time", traces, x, y, 230, {"shapes": [rule("y", 0.5)]})
