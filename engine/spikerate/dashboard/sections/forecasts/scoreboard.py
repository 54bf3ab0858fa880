"""The forecast of one match as a scoreboard, with the two rivals beside it."""

from html import escape

import streamlit as st

from spikerate.common.words import chance, sides
from spikerate.dashboard.widgets import bars
from spikerate.forecast.match.prediction import Prediction

_EDGES = ((0.8, "Strong favourite"), (0.65, "Favourite"), (0.53, "Slight favourite"))
_RIVALS = (
    ("elo", "Elo", "A rating that rises with each map won and falls with each map lost."),
    ("win_rate", "Win rate", "Each team's share of maps won, whoever it played."),
)


def show(prediction: Prediction, context: str = "") -> None:
    """`context` says which match this is, if it is a real one."""
    p, low, high = prediction.bayes.p, prediction.bayes.low or 0, prediction.bayes.high or 0
    teams = "".join(
        f'<div class="side {place}{" behind" * (own < 0.5)}"><div class="team">{escape(team)}</div>'
        f'<div class="value">{escape(shown)}</div><div class="edge">{_edge(own)}</div></div>'
        for place, team, own, shown in zip(
            ("one", "two"), (prediction.team1, prediction.team2), (p, 1 - p), sides(p), strict=True
        )
    )
    rivals = "".join(
        f'<div class="rival" title="{meaning}"><b>{name}</b><div class="row">'
        f"{bars.both_sides(getattr(prediction, model).p)}</div><small>{meaning}</small></div>"
        for model, name, meaning in _RIVALS
    )
    heading = " · ".join(filter(None, ["spikerate's forecast", context]))
    doubt = f'<div class="doubt" style="margin:0 {1 - high:.1%} 0 {low:.1%}"></div>' * (low < high)
    st.html(
        f'<div class="forecast"><div class="board"><div class="heading">{escape(heading)}</div>'
        f'<div class="sides">{teams}<div class="middle">{_middle(prediction)}</div></div>'
        f'{bars.split(p)}{doubt}<div class="sure">{escape(how_sure(prediction))}</div></div>'
        f'<div class="rivals"><div class="heading">Simpler methods say</div>{rivals}</div></div>'
    )


def how_sure(prediction: Prediction) -> str:
    """The 90% interval, from the favourite's side."""
    p, low, high = prediction.bayes.p, prediction.bayes.low or 0, prediction.bayes.high or 0
    if p in (0, 1):
        return "The match is over."
    team, low, high = (
        (prediction.team1, low, high) if p >= 0.5 else (prediction.team2, 1 - high, 1 - low)
    )
    ends = dict.fromkeys(chance(min(max(end, 1e-9), 1 - 1e-9), 0) for end in (low, high))
    reach = "between " * (len(ends) > 1) + " and ".join(ends)
    either = ", so either team could be the real favourite" * (low < 0.45)
    return f"We are 90% sure that the true chance for {team} is {reach}{either}."


def _edge(p: float) -> str:
    word = "Winner" if p == 1 else next((word for least, word in _EDGES if p >= least), "")
    return word and f"<span>{word}</span>"


def _middle(prediction: Prediction) -> str:
    """What is played, and the score once there is one."""
    one_map = len(prediction.maps) == 1
    played = escape(prediction.maps[0]) if one_map else f"Best of {prediction.best_of}"
    if not (live := prediction.live):
        return f"<b>v</b>{played}"
    maps = "Maps {}–{}".format(*live.won) if prediction.best_of > 1 else played
    return "<b>{}–{}</b>".format(*live.round_score) + maps
