"""A season in full, for a terminal or a script: its tables, calendar and chances by day."""

from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from spikerate.common.words import written
from spikerate.forecast.season.played import Played
from spikerate.present.answer import Answer, Section
from spikerate.present.answers import season, season_team
from spikerate.present.table import Column, Columns, Table
from spikerate.query.season_outlook import SeasonOutlook

_MOST_COLUMNS = 10
_CALENDAR: Columns = {
    "event": Column("Event", style="name"),
    "dates": "Dates",
    "state": Column("State", style="muted"),
}


def answer(outlook: SeasonOutlook, days: pd.DataFrame | None = None) -> Answer:
    """`days` are the outlook's `by_day`."""
    history = [] if days is None else [by_day(outlook, days)]
    parts = [season.standings(outlook), *history, calendar(outlook), season.assumptions(outlook)]
    return Answer(season.lead(outlook), parts)


def of_team(outlook: SeasonOutlook, team: str, days: pd.DataFrame | None = None) -> Answer:
    """`team` is a name from `find_team`."""
    parts = [Section(f"{team} in {outlook.season}", cards=season.team_cards(outlook, team))]
    parts += season_team.sections(outlook.odds, outlook.odds.teams.number(team))
    if days is not None:
        parts.append(Section(tables=[season.team_by_day(outlook, team, days)]))
    return Answer(season.team_lead(outlook, team), [*parts, season.assumptions(outlook)])


def calendar(outlook: SeasonOutlook) -> Section:
    """Every event, with those that get no odds last."""
    rows = [
        (each.event.title, _dates(each.event.start, each.event.end), _state(outlook, each))
        for each in outlook.odds.played
    ]
    rows += [
        (each.name, _dates(each.start, each.end), "No odds: its rules are not known")
        for each in outlook.rules.later
    ]
    table = Table(
        pd.DataFrame(rows, columns=list(_CALENDAR)), _CALENDAR, f"{outlook.season} calendar"
    )
    return Section("Calendar", tables=[table])


def _dates(start: date | None, end: date | None) -> str:
    if start and end:
        first = written(start).removesuffix(f" {end.year}")
        return written(end) if start == end else f"{first} to {written(end)}"
    return f"From {written(start)}" if start else f"Until {written(end)}" if end else ""


def _state(outlook: SeasonOutlook, played: Played) -> str:
    if played.event not in outlook.unfinished:
        return "Finished"
    begun = played.plan and any(meeting.played for meeting in played.plan.meetings)
    return "Under way" if begun else "To come"


def by_day(outlook: SeasonOutlook, days: pd.DataFrame) -> Section:
    """Each team's chance of the first goal that is still open, on as many days as fit a screen."""
    goals, now = outlook.rules.goals, outlook.chances
    goal = next((each for each in goals if not now[each.id].isin([0, 1]).all()), goals[-1])
    table = days.pivot_table(goal.id, "team", "as_of", fill_value=0.0)
    spread = np.linspace(0, table.shape[1] - 1, _MOST_COLUMNS).round().astype(int)
    table = table.iloc[:, np.unique(spread)].loc[table.index.isin(now.index)]
    table = table.sort_values(list(table.columns[::-1]), ascending=False)
    columns: Columns = {"team": Column("Team", style="team unbroken")}
    columns |= {str(day): Column(f"{day:%m-%d}", "rough") for day in table.columns}
    title = f"Chance of {goal.label} through the season"
    return Section(title, tables=[Table(table.rename(columns=str).reset_index(), columns, title)])


def document(
    outlook: SeasonOutlook, days: pd.DataFrame | None = None, only: str | None = None
) -> dict[str, Any]:
    """For JSON, with every team or `only` one."""
    teams = [row for row in outlook.teams.to_dict("records") if only in (None, row["team"])]
    for key, chances in {"last_week": outlook.earlier, "before": outlook.before}.items():
        known = {} if chances is None else chances.to_dict("index")
        for team in teams:
            team[f"chances_{key}"] = known.get(team["team"])
    found = {
        "season": outlook.season,
        "as_of": outlook.as_of,
        "runs": outlook.odds.runs,
        "goals": [{"id": goal.id, "label": goal.label} for goal in outlook.rules.goals],
        "without_odds": [event._asdict() for event in outlook.rules.later],
        "assumptions": outlook.assumptions,
        "teams": teams,
    }
    if only:
        found |= season_team.document(outlook.odds, outlook.odds.teams.number(only))
    if days is None:
        return found
    rows = days.set_index(["as_of", "team"]).to_dict("index")
    return found | {
        "by_day": [
            {"as_of": day, "team": team, "chances": rows[day, team]}
            for day, team in zip(days["as_of"], days["team"], strict=True)
            if only in (None, team)
        ]
    }
