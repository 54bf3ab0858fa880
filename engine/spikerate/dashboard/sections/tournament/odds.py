"""Any tournament's odds: the bracket or the tables, and the chances."""

import streamlit as st

from spikerate.common.words import chance
from spikerate.dashboard.widgets import draw
from spikerate.forecast.tournament.odds import Odds
from spikerate.present.answers import odds as answers
from spikerate.present.charts.basic import PERCENT, intervals
from spikerate.present.charts.bracket import COLUMN_WIDTH, bracket_chart
from spikerate.present.charts.frame import safe
from spikerate.present.table import Range


def show(odds: Odds) -> None:
    """The bracket, the chances, and each table's final places."""
    _brackets(odds)
    _chances(odds)
    for part in answers.places(odds):
        draw.section(part, most_rows=24)


def _brackets(odds: Odds) -> None:
    """A wide bracket keeps its size and scrolls sideways on a phone. A league has none."""
    bracket = odds.state.bracket
    sections = dict.fromkeys(m.section for m in bracket.matches if m not in bracket.in_tables)
    if not sections:
        return
    with st.container(horizontal=True):
        for number, section in enumerate(sections):
            title = " · ".join(filter(None, [odds.tournament.name, section])) or "Bracket"
            chart, columns = bracket_chart(odds.state, odds.names, odds.occupants, section, title)
            width = max(COLUMN_WIDTH * columns, 300)
            with st.container(key=f"scrolls_{number}", width=width):
                draw.chart(chart, f"bracket_{number}", width=width)
    if any(match.winner not in odds.state.known for match in bracket.matches):
        draw.note(
            "A blue box can be played now, and gives each team's chance to win it. A name in italics "
            "is the likeliest team for that place, with its chance of being there. Point at it, or "
            "tap it, for the others."
        )


def _chances(odds: Odds) -> None:
    (rows, column, verb), bracket = answers.goal_of(odds), odds.state.bracket
    if (rows["low"] < rows["high"]).any():
        x = PERCENT | {"title": f"Chance to {verb}, 90% interval", "rangemode": "tozero"}
        alive = rows[rows[column] > 0].head(24).rename(columns={column: "mean"})
        title = "Who qualifies" if bracket.is_qualifier else "Who wins the tournament"
        chart = intervals(title, alive, "team", x, reference=None)
        chart.traces[0]["hovertext"] = [
            f"{safe(team)}: {chance(p)} ({Range(low, high, 'chance')})".removesuffix(" ()")
            for team, p, low, high in alive[["team", "mean", "low", "high"]].to_numpy()
        ]
        draw.chart(chart, "title_odds")
    draw.table(answers.chances(odds), most_rows=24)
