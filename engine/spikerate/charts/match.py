"""Charts of one match-up."""

import pandas as pd

from spikerate.charts.basic import NO_AXIS, PERCENT, density, intervals
from spikerate.charts.frame import MODEL_COLOURS, Chart, rule, short
from spikerate.predict.match import Prediction


def chance_posterior(prediction: Prediction) -> Chart:
    """How sure the hierarchy is of its chance, with the rivals' single numbers marked."""
    bayes, colour = prediction.bayes, MODEL_COLOURS["bayes"]
    curve = density(prediction.draws, "", colour)
    middle = density(prediction.draws, "", colour, within=(bayes.low or 0, bayes.high or 0))
    marks = [
        {
            "type": "scatter",
            "mode": "lines",
            "name": name,
            "x": [chance.p] * 2,
            "y": [0, max(curve["y"]) * 1.05],
            "line": {"color": MODEL_COLOURS[model], "width": 2, "dash": dash},
            "hoverinfo": "text",
            "hovertext": f"{name}: {chance.p:.1%}",
        }
        for model, name, chance, dash in (
            ("bayes", "Hierarchy", bayes, "solid"),
            ("elo", "Elo", prediction.elo, "dash"),
            ("win_rate", "Win rate", prediction.win_rate, "dot"),
        )
    ]
    x = PERCENT | {
        "title": f"Chance that {short(prediction.team1)} wins (90% shaded)",
        "range": [0, 1],
    }
    return Chart(
        prediction.title, [curve, middle, *marks], x, NO_AXIS, 170, {"shapes": [rule("x", 0.5)]}
    )


def chances_by(title: str, table: pd.DataFrame, label: str, team: str) -> Chart:
    """The team's chance in each row of a table of intervals."""
    x = PERCENT | {"title": f"Chance that {short(team)} wins, 90% interval", "range": [0, 1]}
    return intervals(title, table, label, x, reference=0.5)
