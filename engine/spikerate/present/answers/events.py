"""How an event stands, and how well it was forecast."""

from datetime import tzinfo

import pandas as pd

from spikerate.common.scoring.metrics import ACCURACY, LOG_LOSS
from spikerate.common.words import counted, written
from spikerate.forecast.tournament.standings import LEVEL
from spikerate.present.answer import Answer, Card, Lead, Section
from spikerate.present.answers import matches
from spikerate.present.answers.match import with_scores
from spikerate.present.table import Column, Columns, Table
from spikerate.query.events import EventReport
from spikerate.results.events.catalogue import Event

NO_EVENTS = (
    "This dataset holds only scrims or maps against unnamed opponents, which belong to no event."
)
TIEBREAKERS = {
    "head-to-head": "Head-to-head",
    "head-to-head-maps": "Head-to-head maps",
    "head-to-head-rounds": "Head-to-head rounds",
    "maps": "Map difference",
    "rounds": "Round difference",
}
_STANDINGS: Columns = {
    "place": Column("#", "%d", width=36, style="rank"),
    "team": Column("Team", style="team"),
    "record": Column("W–L", help="Series won and lost.", style="strong"),
    "with_draws": Column(
        "W–D–L", help="Series won, drawn and lost. A draw is half a win.", style="strong"
    ),
    "map_diff": Column("Maps", "%+d", "Maps won less maps lost."),
    "round_diff": Column("Rounds", "%+d", "Rounds won less rounds lost."),
    "to_play": Column("To play", "%d"),
    "tiebreak": Column("Tie-break", help="What puts this team above the next.", style="muted wide"),
    "latest": Column("Last series", style="muted wide"),
}
_UPSETS: Columns = {
    "winner": Column("Winner", style="team"),
    "chance": Column("Chance given", "rough", "By spikerate, before the veto.", style="strong"),
    "loser": "Beat",
    "score": "Score",
    "date": Column("Date", "date", style="muted wide"),
    "stage": Column("Stage", style="muted wide"),
}
_EVENTS: Columns = {
    "event": "Event",
    "first": Column("First", "date"),
    "last": Column("Last", "date"),
    "series": Column("Series", "%d"),
    "teams": Column("Teams", "%d"),
    "fixtures": Column("Fixtures", "%d"),
}


def of_list(events: pd.DataFrame) -> Answer:
    if events.empty:
        return Answer(Lead(NO_EVENTS))
    return Answer(None, [Section(tables=[Table(events, _EVENTS, "Events")])])


def answer(report: EventReport) -> Answer:
    record = Section(cards=figures(report))
    sections = [record, *standings(report), *upsets(report), *results(report)]
    return Answer(Lead(f"{{}}. {report.summary}", report.event.name), sections, report.notes)


def extent(event: Event) -> str:
    days = dict.fromkeys(map(written, event.days[:1] + event.days[-1:]))
    parts = [
        " to ".join(days),
        counted(len(event.teams), "team"),
        counted(len(event.series), "series"),
    ]
    if event.fixtures:
        parts.append(counted(len(event.fixtures), "fixture"))
    return " · ".join(filter(None, parts))


def standings(report: EventReport) -> list[Section]:
    """A section for each phase, from the latest, with a table for each group."""
    sections = []
    for number, phase in enumerate(report.event.phases, 1):
        rows = _telling(report.tables[report.tables["phase"] == phase.name])
        tables = [
            Table(
                rows[rows["group"] == group.name],
                _STANDINGS,
                f"Standings {number}.{position} {group.name}",
                group.name if len(phase.groups) > 1 else "",
            )
            for position, group in enumerate(phase.groups, 1)
        ]
        sections.append(Section(phase.name, tables=tables))
    return sections[::-1]


def _telling(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that say nothing in this phase."""
    drawn = rows["draws"].any()
    counts = rows[["wins", "draws", "losses"] if drawn else ["wins", "losses"]].astype(str)
    shown = rows.assign(tiebreak=rows["tiebreak"].map(TIEBREAKERS | {LEVEL: "Still level"}))
    shown["with_draws" if drawn else "record"] = counts.agg("–".join, axis=1)
    return shown.drop(columns=[] if rows["to_play"].any() else "to_play").dropna(axis=1, how="all")


def figures(report: EventReport) -> list[Card]:
    """None until a series has both a forecast and a winner."""
    if report.log_loss is None:
        return []
    calls = f"{report.called_right:,} of {report.called:,}"
    return [
        Card("Called right", calls, f"The chances implied {report.expected_right:,.1f}", ACCURACY),
        Card(
            "Log loss", f"{report.log_loss:.3f}", "Lower is better; a coin scores 0.693", LOG_LOSS
        ),
    ]


def upsets(report: EventReport) -> list[Section]:
    if report.upsets.empty:
        return []
    table = Table(with_scores(report.upsets), _UPSETS, "Biggest upsets")
    return [Section("Biggest upsets", tables=[table])]


def results(
    report: EventReport, zone: tzinfo | None = None, team: str | None = None
) -> list[Section]:
    lists = {
        matches.COMING: report.upcoming,
        matches.AWAITING: report.awaiting,
        "Results": report.results[::-1],
    }
    return [
        matches.section(title, shown, zone, "stage")
        for title, each in lists.items()
        if (shown := [match for match in each if team in (None, match.team1, match.team2)])
    ]
