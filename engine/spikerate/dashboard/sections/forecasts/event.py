"""An event's standings, results and upsets."""

import pandas as pd
import streamlit as st

from spikerate.dashboard import selection
from spikerate.dashboard.sections.forecasts.match import with_scores
from spikerate.dashboard.sections.forecasts.schedule import by_day, visitors_zone
from spikerate.dashboard.widgets import controls, draw, text
from spikerate.dashboard.widgets.draw import Card
from spikerate.forecast.tournament.standings import LEVEL
from spikerate.forecast.tournament.tiebreaks import VCT
from spikerate.present.table import Column, Columns, Table
from spikerate.query.events import EventReport
from spikerate.results.panel import Panel

EVERY_TEAM = "Every team"
_WHOLE_TABLE = 32
_RULES = {
    "head-to-head": "Head-to-head",
    "head-to-head-maps": "Head-to-head maps",
    "head-to-head-rounds": "Head-to-head rounds",
    "maps": "Map difference",
    "rounds": "Round difference",
}
_COLUMNS: Columns = {
    "place": Column("#", "%d"),
    "team": "Team",
    "record": Column("W–L", help="Series won and lost."),
    "with_draws": Column("W–D–L", help="Series won, drawn and lost. A draw is half a win."),
    "map_diff": Column("Maps", "%+d", "Maps won less maps lost."),
    "round_diff": Column("Rounds", "%+d", "Rounds won less rounds lost."),
    "to_play": Column("To play", "%d"),
    "tiebreak": Column("Tie-break", help="What puts this team above the next."),
    "latest": "Last series",
}


def tiebreakers() -> tuple[str, ...]:
    return VCT if (given := selection.TIEBREAKERS.get()) is None else given


def standings(report: EventReport) -> None:
    """The latest phase comes first."""
    for number, phase in reversed(list(enumerate(report.event.phases, 1))):
        st.subheader(text.plain(phase.name), anchor=False)
        rows = report.tables[report.tables["phase"] == phase.name]
        shown = _shown(rows)
        for position, group in enumerate(phase.groups):
            if len(phase.groups) == 1:
                place = st.container()
            else:
                if position % 2 == 0:
                    pair = st.columns(2, gap="medium")
                place = pair[position % 2]
                place.markdown(f"**{text.plain(group.name)}**")
            with place:
                name = f"Standings {number}.{position + 1} {group.name}"
                draw.table(
                    Table(shown[rows["group"] == group.name], _COLUMNS, name),
                    most_rows=_WHOLE_TABLE,
                )
    if report.tables["place"].notna().any():
        _choose_tiebreakers(report.tiebreakers)


def results(report: EventReport, panel: Panel) -> None:
    teams = sorted(report.event.teams, key=str.casefold)
    with st.container(width=320):
        team = controls.choice("Team", selection.EVENT_TEAM, [EVERY_TEAM, *teams])
    lists = {
        "Coming up": report.upcoming,
        "Begun, with no result yet": report.awaiting,
        "Played": report.results[::-1],
    }
    for heading, matches in lists.items():
        if shown := [m for m in matches if team in (EVERY_TEAM, m.team1, m.team2)]:
            st.subheader(heading, anchor=False)
            by_day(shown, panel, visitors_zone())


def forecasts(report: EventReport) -> None:
    if report.log_loss is None:
        st.info("No series of this event has both a forecast and a winner.")
        return
    draw.cards(
        Card(
            "Called right",
            f"{report.called_right:,} of {report.called:,}",
            f"The chances implied {report.expected_right:,.1f}",
            "How often the favourite won.",
        ),
        Card(
            "Surprise (log loss)",
            f"{report.log_loss:.3f}",
            "Lower is better; a coin flip scores 0.693",
            text.LOG_LOSS,
        ),
    )
    if report.upsets.empty:
        draw.note("There were no upsets.")
        return
    st.subheader("Biggest upsets", anchor=False)
    columns: Columns = {
        "winner": "Winner",
        "chance": Column("Chance given", "percent", "By spikerate, before the veto."),
        "loser": "Beat",
        "score": "Score",
        "date": Column("Date", "date"),
        "stage": "Stage",
    }
    draw.table(Table(with_scores(report.upsets), columns, "Biggest upsets"))


def _shown(rows: pd.DataFrame) -> pd.DataFrame:
    """Without the columns that say nothing in this phase."""
    drawn = rows["draws"].any()
    counts = rows[["wins", "draws", "losses"] if drawn else ["wins", "losses"]].astype(str)
    shown = rows.assign(tiebreak=rows["tiebreak"].map(_RULES | {LEVEL: "Still level"}))
    shown["with_draws" if drawn else "record"] = counts.agg("–".join, axis=1)
    return shown.drop(columns=[] if rows["to_play"].any() else "to_play").dropna(axis=1, how="all")


def _choose_tiebreakers(rules: tuple[str, ...]) -> None:
    field = selection.TIEBREAKERS

    def chosen(names: list[str]) -> None:
        field.set(None if tuple(names) == VCT else tuple(names))

    st.multiselect(
        "Tie-breakers, in order",
        VCT,
        format_func=_RULES.__getitem__,
        placeholder="None: teams with one record share a place",
        help="To move a rule to the end, remove it and add it again. The default is VCT's order.",
        **controls.showing(field.key, list(rules), chosen),
    )
