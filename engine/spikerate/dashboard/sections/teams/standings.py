"""The table of standings, its risers and fallers, and one team's line of it."""

from collections.abc import Hashable, Mapping
from datetime import date
from html import escape
from typing import Any

import pandas as pd
import streamlit as st

from spikerate.common.words import counted, gain, written
from spikerate.dashboard import address, selection
from spikerate.dashboard.widgets import draw
from spikerate.forecast.ratings.leaderboard import SCALE, THIN, movement, movers, record

Row = Mapping[Hashable, Any]

_AT_FIRST, _MOST_ROWS = 16, 300
_RESULTS = {"W": "Won", "L": "Lost", "D": "Drew"}
_FORM = "The last five series, with the latest on the right."


def table(teams: pd.DataFrame, since: date | None) -> str:
    """The top of a `leaderboard` as HTML, with the rest one click away. Names link to teams."""
    span = min(teams["chance_low"].min(), 0.49), max(teams["chance_high"].max(), 0.51)
    kept = address.travelling()
    rows = [_row(row, span, kept, since) for row in teams.head(_MOST_ROWS).to_dict("records")]
    moved = f"Places gained or lost since {written(since)}." if since else ""
    head = (
        f'<thead><tr><th class="rank">#</th><th class="move" title="{moved}">{"±" * bool(since)}'
        f'</th><th>Team</th><th class="rating" title="{escape(SCALE)}">Rating</th>'
        '<th class="spread" title="The model is 90% sure that the true rating is on the bar. '
        'The line marks an average team.">'
        'Likely range</th><th class="record" title="Series won and lost, with any draws between.">'
        "Record</th>"
        f'<th class="last" title="{_FORM}">Last five</th></tr></thead>'
    )
    cut = _AT_FIRST if len(rows) > _AT_FIRST + 4 else len(rows)
    html = f"<table>{head}<tbody>{''.join(rows[:cut])}</tbody></table>"
    if rest := "".join(rows[cut:]):
        many = "all" if len(rows) == len(teams) else "the top"
        html += (
            f"<details><summary>Show {many} {len(rows):,} teams</summary>"
            f"<table><tbody>{rest}</tbody></table></details>"
        )
    return f'<div class="standings">{html}</div>'


def risers_and_fallers(teams: pd.DataFrame, since: date) -> str:
    kept, boxes = address.travelling(), []
    for name, moved in zip(("Risers", "Fallers"), movers(teams, 5), strict=True):
        way = "up" if name == "Risers" else "down"
        lines = "".join(
            f'<li><span>{_link(row, kept)}</span><b class="{way}">{gain(row["chance_change"])}</b>'
            f"<small>{_places(row)}</small></li>"
            for row in moved.to_dict("records")
        )
        lines = lines or f"<li><small>No rating has gone {way} by much.</small></li>"
        boxes.append(
            f'<section><div class="heading"><b>{name}</b> <small>since {written(since)}</small>'
            f"</div><ul>{lines}</ul></section>"
        )
    return f'<div class="movers">{"".join(boxes)}</div>'


def lead(row: Row, among: int) -> None:
    """One team's place, which is all that the Team page says if it is read no further."""
    rating = f"{row['chance']:.0%}"
    if row["active"]:
        said = "{} is {}, and has a {} chance of winning a map against an average one."
        draw.lead(
            said, row["team"], f"number {row['active_rank']} of {among:,} active teams", rating
        )
    else:
        said = (
            "{} is {}, so it has no rank. Against an average active team it would win {} of maps."
        )
        draw.lead(said, row["team"], "inactive", rating)


def figures(row: Row, *, dated: bool) -> None:
    """One team's rank, rating, record and form."""
    rank, likely = "–", "Inactive"
    if row["active"]:
        low, high = row["active_rank_low"], row["active_rank_high"]
        rank = f"#{row['active_rank']}"
        likely = f"Likely from {low} to {high}" if low < high else "With little doubt"
    cards = {
        "Rank": (rank, likely),
        "Rating": (f"{row['chance']:.1%}", f"Likely from {_range(row)}"),
        "Record": (_record(row), "Series in the last 12 months" if dated else "All series"),
        "Last five": (_form(row) or "–", "The latest is on the right"),
    }
    boxes = "".join(
        f'<div class="card"><div class="name">{name}</div><div class="value">{value}</div>'
        f'<div class="note">{note}</div></div>'
        for name, (value, note) in cards.items()
    )
    st.html(f'<div class="cards team-figures">{boxes}</div>')


def _row(row: Row, span: tuple[float, float], kept: address.Query, since: date | None) -> str:
    def at(chance: float) -> float:
        return (chance - span[0]) / (span[1] - span[0])

    move = movement(row["rank_change"], new=bool(since) and row["active"])
    way = {"▲": "up", "▼": "down"}.get(move[:1], "still")
    region: str = "" if pd.isna(row["region"]) else f" <small>{escape(row['region'])}</small>"
    inactive = "" if row["active"] else ' <span class="tag">inactive</span>'
    bar = (
        f'<div style="background-position-x:{at(0.5):.1%}">'
        f'<i style="left:{at(row["chance_low"]):.1%};right:{1 - at(row["chance_high"]):.1%}"></i>'
        f'<b style="left:{at(row["chance"]):.1%}"></b></div>'
    )
    return (
        f'<tr><td class="rank">{row["active_rank"] if row["active"] else "–"}</td>'
        f'<td class="move {way}">{move}</td><td>{_link(row, kept)}{inactive}{region}</td>'
        f'<td class="rating">{row["chance"]:.1%}</td>'
        f'<td class="spread" title="{_range(row)}">{bar}</td>'
        f'<td class="record">{_record(row)}</td><td class="last">{_form(row)}</td></tr>'
    )


def _link(row: Row, kept: address.Query) -> str:
    """The team's name, and the mark of a thin record."""
    link = address.link("team", kept | {selection.TEAM.key: [row["team"]]})
    mark = f' <span class="tag thin" title="{THIN}">only {counted(row["maps"], "map")}</span>'
    return f'<a href="{escape(link)}">{escape(row["team"])}</a>{mark if row["thin"] else ""}'


def _places(row: Row) -> str:
    was, now = row["rank_before"], row["active_rank"]
    return f"Still #{now}" if was == now else f"From #{was} to #{now}"


def _range(row: Row) -> str:
    return f"{row['chance_low']:.0%} to {row['chance_high']:.0%}"


def _record(row: Row) -> str:
    return record(row["wins"], row["losses"], row["draws"])


def _form(row: Row) -> str:
    marks = "".join(f'<b class="{_RESULTS[r].lower()}">{r}</b>' for r in row["last_five"])
    said = ", ".join(_RESULTS[result] for result in row["last_five"])
    return marks and f'<span class="last-five" title="{said}">{marks}</span>'
