"""Matches as rows under their days. Each row is a link to Head to head."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, tzinfo
from html import escape
from itertools import groupby
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import streamlit as st

from spikerate.common.names import fold
from spikerate.common.words import sides, written
from spikerate.dashboard import address, selection
from spikerate.dashboard.widgets import draw
from spikerate.dashboard.widgets.controls import SERIES
from spikerate.query.schedule import Match
from spikerate.query.upcoming import as_of_for
from spikerate.results.panel import Panel

_MOST_ROWS = 200
_NEAR = {-1: "Yesterday", 0: "Today", 1: "Tomorrow"}
_OF_ONE_MATCH: tuple[address.Field[Any], ...] = (
    selection.AS_OF,
    selection.OCCASION,
    selection.OPENER,
    selection.POOL,
    selection.VETO,
    selection.LIVE,
)
_UPSET = 0.4
"""A win is an upset if its chance was below this. A closer miss is only a miss."""


def visitors_zone() -> tzinfo:
    try:
        return ZoneInfo(st.context.timezone or "UTC")
    except (ZoneInfoNotFoundError, ValueError):
        return UTC


def by_day(matches: Sequence[Match], panel: Panel, zone: tzinfo, label: str = "") -> None:
    def day_of(match: Match) -> date | None:
        start = match.local(zone)
        return start.date() if start else None

    today = datetime.now(zone).date()
    here = address.travelling()
    own_day = here.get(selection.AS_OF.key, []) if selection.TOURNAMENT.key in here else None
    kept = address.travelling(dict.fromkeys(_OF_ONE_MATCH) | {selection.OWN_AS_OF: own_day})
    shown = sorted(
        matches[:_MOST_ROWS],
        key=lambda match: day_of(match) or date.max,
        reverse=(day_of(matches[0]) or date.max) > (day_of(matches[-1]) or date.max),
    )
    days = (
        _heading(day, today, label) + "".join(_row(m, zone, _link(m, panel, kept)) for m in rows)
        for day, rows in groupby(shown, day_of)
    )
    st.html(f'<div class="schedule">{"".join(days)}</div>')
    if len(matches) > _MOST_ROWS:
        draw.note(f"These are the first {_MOST_ROWS} of {len(matches):,}. Narrow the choice above.")


def _heading(day: date | None, today: date, label: str) -> str:
    name = _NEAR.get((day - today).days, f"{day:%A}") if day else "No date"
    when = written(day) if day else ""
    bold, rest = (label, f"{name} {when}") if label else (name, when)
    return f'<div class="day"><b>{bold}</b> {rest}</div>'


def _link(match: Match, panel: Panel, kept: address.Query) -> str | None:
    """Head to head as of the match's day. It cannot show a team that has never played."""
    if not all(fold(name) in panel.team_lookup for name in (match.team1, match.team2)):
        return None
    query = kept | {selection.TEAM1.key: [match.team1], selection.TEAM2.key: [match.team2]}
    if (length := f"Best of {match.best_of}") in SERIES:
        query[selection.OCCASION.key] = [length]
    if match.score:
        day = match.date.date() if match.date else None
        day = day if day != panel.first_day else None
        if selection.ROSTERS.key in kept:
            query[selection.AS_PLAYED.key] = ["true"]
    else:
        day = as_of_for(panel, match.date)
    if day:
        query[selection.AS_OF.key] = [day.isoformat()]
    return address.link("", query)


def _row(match: Match, zone: tzinfo, link: str | None) -> str:
    start, p = match.local(zone), match.p
    clock = f"{start:%H:%M}" if start and match.timed else ""
    length = f"Bo{match.best_of}" if match.best_of else ""
    where = " · ".join(filter(None, [match.event, match.stage]))
    if match.score:
        ahead = [match.winner == match.team1, match.winner == match.team2]
    else:
        ahead = [p is not None and p > 0.5, p is not None and p < 0.5]
    one, two = (
        f'<span class="team {side}{" ahead" * leads}">{escape(name)}</span>'
        for side, name, leads in zip(("one", "two"), (match.team1, match.team2), ahead, strict=True)
    )
    odds = ""
    if p is not None:
        left, right = map(escape, sides(p))
        odds = (
            f'<span class="odds"><span>{left}</span><span class="bar">'
            f'<i class="{"likely" * (p > 0.5)}" style="width:{p:.1%}"></i>'
            f'<i class="{"likely" * (p < 0.5)}" style="width:{1 - p:.1%}"></i>'
            f"</span><span>{right}</span></span>"
        )
    middle = "–".join(map(str, match.score)) if match.score else "v"
    cells = (
        f'<span class="when"><b>{clock}</b> <small>{length}</small></span>'
        f'<span class="where">{escape(where)}</span>'
        f'{one}<span class="score{" open" * (not match.score)}">{middle}</span>{two}{odds}'
        f'<span class="verdict">{_verdict(match, linked=bool(link))}</span>'
    )
    if link is None:
        return f'<div class="match">{cells}</div>'
    return f'<a class="match" href="{escape(link)}" title="Open in Head to head">{cells}</a>'


def _verdict(match: Match, *, linked: bool) -> str:
    if not match.score:
        return '<span class="go">Head to head →</span>' if linked else "<small>New team</small>"
    if match.p is None:
        return "<small>No forecast</small>"
    if match.called is None:
        tag = "<b>No favourite</b>" if match.winner else "<b>Drawn</b>"
    elif match.called:
        tag = '<b class="right">Called it</b>'
    else:
        tag = f'<b class="wrong">{"Upset" if min(match.p, 1 - match.p) < _UPSET else "Missed"}</b>'
    basis = f"Frozen {written(match.frozen_at)}" if match.frozen_at else "Backtest"
    return f"{tag} <small>{basis}</small>"
