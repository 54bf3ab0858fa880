"""Showing the checks of scores and vetoes on the Calibration page."""

import streamlit as st

from spikerate.dashboard.widgets import draw
from spikerate.evaluate import finer_forecasts
from spikerate.evaluate.backtest import Backtest
from spikerate.present.answers.scores import LOG_LOSS
from spikerate.present.charts.scores import forecast_and_seen
from spikerate.present.table import Column, Columns, Table


def scores(test: Backtest) -> None:
    series, rounds = finer_forecasts.series_scores(test), finer_forecasts.round_scores(test)
    left, right = st.columns(2, gap="medium")
    if len(series):
        with left:
            draw.chart(
                forecast_and_seen("Series scores, for the favourite", series), "series_scores"
            )
    if len(rounds):
        with right:
            draw.chart(forecast_and_seen("Map scores, whoever won", rounds), "round_scores")
        overtime = rounds.iloc[-1]
        st.markdown(
            f"Overtime was forecast for **{overtime['forecast']:.1%}** of {overtime['n']:,} maps and "
            f"came in **{overtime['observed']:.1%}** ({overtime['low']:.1%} to {overtime['high']:.1%})."
        )
    draw.note("Forecast by spikerate before the veto. Bars are 90% intervals of what was seen.")


def vetoes(test: Backtest) -> None:
    if (score := finer_forecasts.veto_score(test)) is None:
        draw.note("These results hold no vetoes in this period.")
        return
    named = (
        f" Before a Bo3's veto, its three likeliest maps held {score.named:.0%} of those to be "
        f"played, against {score.named_by_chance:.0%} by chance."
    )
    st.markdown(
        f"Knowing the teams' habits cuts our log loss at each step of a veto by **{score.gain.mean:.3f}** "
        "against a blind guess "
        f"(90% interval {score.gain.low:.3f} to {score.gain.high:.3f})."
        + (named if score.named > 0 else "")
    )
    columns: Columns = {
        "step": "Step",
        "called": Column(
            "Called right", "percent", "How often the likeliest map was the one chosen."
        ),
        "guessed": Column("By chance", "percent"),
        "log_loss": LOG_LOSS,
        "uniform": LOG_LOSS._replace(label="A blind guess's log loss"),
    }
    draw.table(Table(score.steps, columns, "Veto forecasts"))
