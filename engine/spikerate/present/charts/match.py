"""Charts of one match-up."""

import pandas as pd

from spikerate.common.arrays import Floats
from spikerate.common.words import sides
from spikerate.forecast.match import round_scores as rounds
from spikerate.forecast.match.prediction import Prediction
from spikerate.present.charts.basic import (
    NO_AXIS,
    PERCENT,
    bars,
    density,
    intervals,
    line,
    rows_axis,
)
from spikerate.present.charts.frame import BLUE, GREY, MODEL_COLOURS, ORANGE, Chart, rule, short


def chance_posterior(prediction: Prediction) -> Chart:
    """How sure the hierarchy is of its chance, with the rivals' single numbers marked."""
    bayes, colour = prediction.bayes, MODEL_COLOURS["bayes"]
    curve = density(prediction.draws, "", colour)
    middle = density(prediction.draws, "", colour, within=(bayes.low or 0, bayes.high or 0))
    upright = [0, max(curve["y"]) * 1.05]
    marks = [
        line(f"{name} {sides(p)[0]}", MODEL_COLOURS[model], [p, p], upright, dash=dash)
        | {"hoverinfo": "text", "hovertext": f"{name}: {p:.1%}"}
        for model, name, p, dash in (
            ("bayes", "spikerate", bayes.p, "solid"),
            ("elo", "Elo", prediction.elo.p, "dash"),
            ("win_rate", "Win rate", prediction.win_rate.p, "dot"),
        )
    ]
    x = PERCENT | {
        "title": f"Chance that {short(prediction.team1)} wins (90% shaded)",
        "range": [0, 1],
    }
    title = f"{prediction.title}: {sides(bayes.p)[0]} for {prediction.team1}"
    return Chart(title, [curve, middle, *marks], x, NO_AXIS, 170, {"shapes": [rule("x", 0.5)]})


def chances_by(title: str, table: pd.DataFrame, label: str, team: str) -> Chart:
    """The team's chance in each row of a table of intervals."""
    x = PERCENT | {"title": f"Chance that {short(team)} wins, 90% interval", "range": [0, 1]}
    return intervals(title, table, label, x, reference=0.5)


def round_scores(chances: Floats, prediction: Prediction, where: str) -> Chart:
    """`chances` follow `rounds.SCORES`."""
    labels = [score.replace(" in overtime", " OT") for score in rounds.SCORES]
    halves = ((prediction.team1, BLUE, slice(13)), (prediction.team2, ORANGE, slice(13, None)))
    traces = [
        bars(team, colour, labels[own], chances[own], hovertemplate="%{x}: %{y:.1%}")
        for team, colour, own in halves
    ]
    x = {"type": "category", "tickangle": -90, "tickfont": {"size": 10}, "title": " "}
    return Chart(f"Round score {where}", traces, x, PERCENT, 170)


def likely_maps(table: pd.DataFrame, teams: list[str]) -> Chart:
    roles = {
        "picked_by_1": (teams[0], BLUE),
        "picked_by_2": (teams[1], ORANGE),
        "decider": ("Decider", GREY),
    }
    rows = range(len(table))
    traces = [
        bars(name, colour, table[role], rows, orientation="h", hovertemplate="%{x:.0%}")
        for role, (name, colour) in roles.items()
    ]
    x = PERCENT | {"title": "Chance of being in the series, by who picks it", "showgrid": True}
    y = rows_axis(table["map"].tolist())
    return Chart("Likely maps", traces, x, y, 26 * len(rows), {"barmode": "stack"})
