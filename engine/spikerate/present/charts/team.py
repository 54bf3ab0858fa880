"""A team's rating over time."""

import pandas as pd

from spikerate.present.charts.basic import PERCENT, band, measuring
from spikerate.present.charts.frame import BLUE, ORANGE, Chart, rule


def rating_history(team: str, history: pd.DataFrame, *, dated: bool) -> Chart:
    when = history["played_at"].astype(str).tolist() if dated else list(range(1, len(history) + 1))
    traces = band(when, measuring(history, "chance"), BLUE)
    traces[-1]["name"] = "Rating, 90% band"
    if changed := history["new_players"].to_numpy().nonzero()[0].tolist():
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": "A new player",
                "x": [when[i] for i in changed],
                "y": history["chance"].iloc[changed].round(3).tolist(),
                "marker": {"color": ORANGE, "size": 10, "symbol": "diamond"},
                "hoverinfo": "x+name",
            }
        )
    x = {"type": "date"} if dated else {"title": "Series played"}
    return Chart(
        f"Rating of {team} over time",
        traces,
        x,
        PERCENT | {"title": "Rating"},
        230,
        {"shapes": [rule("y", 0.5)]},
    )
