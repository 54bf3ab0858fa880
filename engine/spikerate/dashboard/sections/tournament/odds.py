"""Any tournament's odds: the answer in a sentence, the bracket or the tables, and the chances."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import streamlit as st

from spikerate.common.words import chance, listed
from spikerate.dashboard.widgets import draw
from spikerate.dashboard.widgets.text import plain
from spikerate.forecast.tournament.odds import Odds
from spikerate.present.charts.basic import PERCENT, intervals
from spikerate.present.charts.bracket import COLUMN_WIDTH, bracket_chart
from spikerate.present.charts.frame import safe
from spikerate.present.table import Column, Columns, Range, Table, ranges

_HAIR = 1e-9
_MOST_NAMED = 4


class Goal(NamedTuple):
    """What the teams play for: `column` of `rows`, which are best first."""

    rows: pd.DataFrame
    column: str
    verb: str


def goal_of(odds: Odds) -> Goal:
    """A chance that is still open is kept a hair from 0 and 1, even if every run agreed."""
    if odds.state.bracket.is_qualifier:
        rows, column, verb = odds.qualifying, "p_qualify", "qualify"
    else:
        rows, column, verb = odds.table, "p_win", "win"
    p = rows[column].where(rows["low"] == rows["high"], rows[column].clip(_HAIR, 1 - _HAIR))
    return Goal(rows.assign(**{column: p}), column, verb)


def lead(odds: Odds) -> None:
    (rows, column, _), bracket = goal_of(odds), odds.state.bracket
    name, p = odds.tournament.name, rows[column]
    field = f"these {len(rows)} teams"
    if not bracket.is_qualifier:
        if p.iloc[0] == 1:
            draw.lead(
                "{} has won " + ("{}." if name else "this tournament."), rows["team"].iloc[0], name
            )
        else:
            sentence = f"{{}} is the favourite of {field}, with a {{}} chance to win"
            ending = " {}." if name else "."
            draw.lead(sentence + ending, rows["team"].iloc[0], chance(p.iloc[0], 0), name)
        return
    through = [odds.names[odds.state.known[s]] for s in bracket.qualified if s in odds.state.known]
    through += [team for team in rows["team"][p == 1] if team not in through]
    named = through if len(through) <= _MOST_NAMED else [f"{len(through)} teams"]
    done = (
        f"{listed(['{}'] * len(named))} ha{'s' if len(through) == 1 else 've'} qualified"
        if named
        else ""
    )
    racing = rows[(p > 0) & (p < 1)]
    if racing.empty:
        draw.lead(done + (" from {}." if name else "."), *named, name)
        return
    start = f"{done}. Of the rest," if done else f"Of {field}, {len(bracket.qualified)} go through."
    best = racing.iloc[0]
    sentence = f"{start} {{}} is the likeliest to qualify, with a {{}} chance."
    draw.lead(sentence, *named, best["team"], chance(best[column], 0))


def show(odds: Odds) -> None:
    """The bracket, the chances, and each table's final places."""
    _brackets(odds)
    _chances(odds)
    for table in odds.state.bracket.tables:
        _places(odds, table.name)


def _brackets(odds: Odds) -> None:
    """A wide bracket keeps its size and scrolls sideways on a phone. A league has none."""
    bracket = odds.state.bracket
    in_tables = {match for table in bracket.tables for match in table.matches}
    sections = dict.fromkeys(match.section for match in bracket.matches if match not in in_tables)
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
    (rows, column, verb), bracket = goal_of(odds), odds.state.bracket
    if (rows["low"] < rows["high"]).any():
        x = PERCENT | {"title": f"Chance to {verb}, 90% interval", "rangemode": "tozero"}
        alive = rows[rows[column] > 0].head(24).rename(columns={column: "mean"})
        title = "Who qualifies" if bracket.is_qualifier else "Who wins the tournament"
        chart = intervals(title, alive, "team", x, reference=None)
        chart.traces[0]["hovertext"] = [
            f"{safe(row.team)}: {chance(p)} ({Range(low, high, 'chance')})".removesuffix(" ()")
            for row, (p, low, high) in zip(
                alive.itertuples(), alive[["mean", "low", "high"]].to_numpy(), strict=True
            )
        ]
        draw.chart(chart, "title_odds")
    columns: Columns = {
        "team": "Team",
        column: Column("Qualifies", "chance")
        if bracket.is_qualifier
        else Column("Wins it", "whole"),
        "interval": Column("90% interval", help="How the chance varies with the teams' strengths."),
    }
    rows = rows.assign(interval=ranges(rows["low"], rows["high"], "chance"))
    more = {}
    if bracket.is_qualifier and not bracket.tables:
        seeds = odds.places["Qualifiers"].drop(columns="team").reindex(rows.index, fill_value=0.0)
        more = {Column(f"Seed {seed}", "chance"): seeds[seed] for seed in seeds}
    weeks = {match.round for table in bracket.tables for match in table.matches}
    for name in odds.table.columns[:3:-1]:
        if name not in {*weeks, "Qualifies"} and not odds.table[name].isin([0, 1]).all():
            more[Column(name, "chance", "The chance of playing in it.")] = odds.table[name]
    rows = rows.assign(**{f"more_{i}": values for i, values in enumerate(more.values())})
    columns |= {f"more_{i}": spec for i, spec in enumerate(more)}
    draw.table(Table(rows, columns, "Tournament odds"), most_rows=24)


def _places(odds: Odds, name: str) -> None:
    """A table's record so far, and each team's chance of each final place."""
    places, state = odds.places[name], odds.state
    record = np.zeros((len(odds.names), 4), int)
    matches = {m for table in state.bracket.tables if table.name == name for m in table.matches}
    for match, entry in state.entries.items():
        if entry.played and match in matches:
            won, maps, _ = entry.leads
            record[entry.winner] += won, 1 - won, 0, maps
            record[entry.loser] += 0, 1 - won, won, -maps
    so_far = pd.DataFrame(record, columns=["won", "drawn", "lost", "maps"])
    used = [key for key in so_far if key in ("won", "lost") or so_far[key].any()]
    columns: Columns = {"team": "Team"}
    columns |= {key: Column(key.capitalize(), "%d") for key in ("won", "drawn", "lost")}
    columns["maps"] = Column("Maps", "%+d", "Maps won less maps lost, where a score was given.")
    for place in places.columns[1:]:
        columns[str(place)] = Column(f"#{place}", "whole", "The chance of finishing there.")
    title = f"{name}: final places" if name else "Final places"
    st.markdown(f"**{plain(title)}**")
    draw.table(Table(places.rename(columns=str).join(so_far[used]), columns, title), most_rows=24)
