"""Showing one match-up."""

import pandas as pd
import streamlit as st

from spikerate.charts import match as charts
from spikerate.charts.frame import MODEL_COLOURS
from spikerate.common.arrays import Floats
from spikerate.common.words import counted, written
from spikerate.dashboard.widgets import draw
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast import rounds
from spikerate.forecast.forecaster import Forecaster, Interval
from spikerate.forecast.match import Chance, Prediction, by_map
from spikerate.model.layers.region import BACK_FROM_ABROAD
from spikerate.results.panel import Panel

_FEW_MAPS = 15


def lead(prediction: Prediction) -> None:
    p, teams = prediction.bayes.p, (prediction.team1, prediction.team2)
    where = prediction.occasion.replace("{", "{{").replace("}", "}}")
    if round(p, 2) == 0.5:
        draw.lead(f"{{}} against {{}} is a coin flip {where}.", *teams)
    else:
        favourite, other = teams if p > 0.5 else teams[::-1]
        sentence = f"{{}} has a {{}} chance of beating {{}} {where}."
        draw.lead(sentence, favourite, f"{max(p, 1 - p):.0%}", other)


def cards(prediction: Prediction) -> None:
    def card(model: str, name: str, chance: Chance, meaning: str) -> draw.Card:
        low, high = chance.low or chance.p, chance.high or chance.p
        doubt = "Gives no range" if chance.low is None else f"90% sure: {low:.0%} to {high:.0%}"
        bar = (chance.p, low, high)
        return draw.Card(name, f"{chance.p:.1%}", doubt, meaning, bar, MODEL_COLOURS[model])

    with st.container(gap="xsmall", key="chances"):
        draw.note(f"The chance that {prediction.team1} wins, by three models")
        draw.cards(
            card("bayes", "Hierarchy", prediction.bayes, "Our Bayesian model, with your layers."),
            card("elo", "Elo", prediction.elo, "Points won and lost per map, tuned on the past."),
            card("win_rate", "Win rate", prediction.win_rate, "Share of maps won, against anyone."),
        )


def overview(
    forecaster: Forecaster, teams: tuple[int, int], prediction: Prediction, pool: list[int]
) -> None:
    left, right = st.columns(2, gap="medium")
    with left:
        draw.chart(charts.chance_posterior(prediction), "posterior")
    with right:
        if pool:
            on_each = by_map(forecaster, *teams, pool)
            draw.chart(charts.chances_by("Map by map", on_each, "map", prediction.team1), "maps")
            if not {"map", "side"} & set(forecaster.layers):
                draw.note("Switch the map layer on to tell the maps apart.")


def warn_of_thin_records(panel: Panel, *teams: int) -> None:
    for team in teams:
        name, standing = panel.teams[team], panel.standing.iloc[team]
        if standing["maps"] < _FEW_MAPS:
            warning = f"Little is known of {name}: {counted(standing['maps'], 'map')} so far."
        elif not standing["active"]:
            warning = f"{name} is inactive. It last played on {written(standing['last_played'])}."
        else:
            continue
        st.info(plain(warning), icon=":material/info:")


def why(reasons: pd.DataFrame, prediction: Prediction) -> None:
    abroad = (
        " Played abroad is the lift that teams show for some weeks after meeting another region."
    )
    draw.note(
        f"From an even start, these take {prediction.team1} to {prediction.bayes.p:.1%}. Team is "
        "whatever its players and region do not explain, such as chemistry and coaching."
        + abroad
        * (BACK_FROM_ABROAD.reason in set(reasons["reason"]))
    )
    draw.cards(
        *(
            draw.Card(
                row["reason"],
                f"{100 * row['mean']:+.1f}".replace("-", "−"),
                f"points ({100 * row['low']:+.0f} to {100 * row['high']:+.0f})".replace("-", "−"),
                "Percentage points of the chance, with a 90% interval.",
            )
            for row in reasons.to_dict("records")
        )
    )


def scores(prediction: Prediction, map_draws: Floats, where: str) -> None:
    """`map_draws` are draws of the chance on the map that `where` describes."""
    chances = rounds.score_distribution(map_draws)
    left, right = st.columns(2, gap="medium")
    with left:
        draw.chart(charts.round_scores(chances.mean(axis=0), prediction, where), "round_scores")
    with right:
        if prediction.best_of > 1:
            draw.chart(charts.series_scores(prediction), "series_scores")
        p, low, high = Interval.of(chances[:, rounds.OVERTIME].sum(axis=1))
        draw.cards(draw.Card(f"Overtime {where}", f"{p:.1%}", f"90% sure: {low:.1%} to {high:.1%}"))


def meetings(results: pd.DataFrame, team: str) -> None:
    if results.empty:
        return draw.note("They have not met in these results.")
    won, lost = (results["won"] > results["lost"]).sum(), (results["won"] < results["lost"]).sum()
    draw.note(f"{team} has won {won} and lost {lost}. Scores are from its side.")
    columns: draw.Columns = {
        "played_at": draw.Column("Date", "date"),
        "score": "Score",
        "maps": "Maps",
        "event": "Event",
    }
    return draw.table(with_scores(results), columns, "Past meetings", most_rows=8)


def with_scores(results: pd.DataFrame) -> pd.DataFrame:
    """Add the series score, and drop what these results do not have."""
    score = results["won"].astype(str) + "–" + results["lost"].astype(str)
    return results.assign(score=score).dropna(axis=1, how="all")
