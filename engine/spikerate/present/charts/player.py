"""A player's rating over time."""

import pandas as pd

from spikerate.present.charts.basic import GAIN, RING, band, dots, measuring, saying
from spikerate.present.charts.frame import BLUE, ORANGE, Chart, rule, safe


def rating_history(player: str, ratings: pd.DataFrame, *, dated: bool) -> Chart:
    when = ratings["played_at"].astype(str).tolist() if dated else list(range(1, len(ratings) + 1))
    ratings = measuring(ratings, "adds")
    traces = band(when, ratings, BLUE)
    traces[-1]["name"] = "Rating, 90% band"
    joined = ratings["team"].ne(ratings["team"].shift()).to_numpy().nonzero()[0].tolist()
    marker, firsts = RING | {"color": ORANGE}, ratings.iloc[joined]
    said = saying([safe(team) for team in firsts["team"]])
    days = [when[i] for i in joined]
    traces.append(dots("First series for a team", marker, days, firsts["mean"].round(3), **said))
    x = {"type": "date"} if dated else {"title": "Series played"}
    y = GAIN | {"title": "Adds"}
    return Chart(f"Rating of {player} over time", traces, x, y, 230, {"shapes": [rule("y", 0)]})
