"""What is coming, and how the last forecasts did."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Literal

import pandas as pd

from spikerate.present.answer import Answer, Lead, Section
from spikerate.present.table import Column, Columns, Table
from spikerate.query.schedule import Match, Schedule, basis_note

COMING, AWAITING = "Coming up", "Begun, with no result yet"

Where = Literal["event", "stage"]

_COLUMNS: Columns = {
    "team1": "Team 1",
    "score": "Score",
    "team2": "Team 2",
    "p": Column("Chance", "rough", "Team 1's, by spikerate, before the veto."),
    "best_of": Column("Best of", "%d"),
    "outcome": "Call",
    "basis": "From",
    "note": "Note",
    "event": "Event",
    "stage": "Stage",
}


@dataclass(frozen=True, eq=False)
class MatchList(Table):
    """Text has it as a table, and `matches.html` draws a row for each of its `matches`."""

    matches: Sequence[Match] = ()


def match_list(
    name: str, matches: Sequence[Match], zone: tzinfo | None = None, where: Where = "event"
) -> MatchList:
    """Times are in that zone, by default the computer's. A column that says nothing is left out."""
    rows = [
        {
            "start": _start(match, zone),
            "team1": match.team1,
            "score": match.scoreline,
            "team2": match.team2,
            "p": match.p,
            "best_of": None if match.score else match.best_of,
            "outcome": match.outcome or None,
            "basis": match.basis if match.score else None,
            "note": "Groups never met" if match.never_met else None,
            where: getattr(match, where),
        }
        for match in matches
    ]
    timed = zone is not None and any(match.timed for match in matches)
    columns = {"start": f"Date ({zone})" if timed else "Date", **_COLUMNS}
    return MatchList(pd.DataFrame(rows).dropna(axis=1, how="all"), columns, name, matches=matches)


def section(
    title: str, matches: Sequence[Match], zone: tzinfo | None = None, where: Where = "event"
) -> Section:
    return Section(title, tables=[match_list(title, matches, zone, where)])


def answer(found: Schedule, zone: tzinfo | None = None) -> Answer:
    lists = {COMING: found.upcoming, AWAITING: found.awaiting}
    sections = [section(title, each, zone) for title, each in lists.items() if each]
    if found.recent:
        latest = section("Latest results", found.recent, zone)
        record = f"{found.record} {basis_note(found.recent)}".strip()
        sections.append(replace(latest, title=found.last_event or latest.title, notes=[record]))
    return Answer(Lead(found.summary), sections)


def _start(match: Match, zone: tzinfo | None) -> str | None:
    if not (start := match.local(zone)):
        return None
    return f"{start:%a %Y-%m-%d %H:%M}" if match.timed else f"{start:%a %Y-%m-%d}"
