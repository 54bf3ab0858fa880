"""Who reaches each of a season's goals: a table for each region, and what it assumes."""

import pandas as pd

from spikerate.common.words import chance, written
from spikerate.forecast.season.odds import SeasonOdds
from spikerate.forecast.season.rules import Goal
from spikerate.present.answer import Answer, Lead, Section
from spikerate.present.answers.rankings import RATING
from spikerate.present.table import Column, Columns, Table
from spikerate.query.season_outlook import SeasonOutlook

_HAIR = 1e-9


def answer(outlook: SeasonOutlook) -> Answer:
    return Answer(lead(outlook), [standings(outlook), assumptions(outlook)])


def shown_chances(odds: SeasonOdds) -> pd.DataFrame:
    """A chance that is still open is kept a hair from 0 and 1, even if every run agreed."""
    chances = odds.chances.copy()
    for goal in odds.season.goals:
        if not _is_settled(odds, goal):
            chances[goal.id] = chances[goal.id].clip(_HAIR, 1 - _HAIR)
    return chances


def _is_settled(odds: SeasonOdds, goal: Goal) -> bool:
    """Whether every series that could bear on it has been played."""
    last = max(n for n, each in enumerate(odds.played) if each.event.id == goal.event)
    return all(
        slot in each.state.known and (each.plan or each.event.id == goal.event)
        for each in odds.played[: last + 1]
        for slot in (
            goal.slots(each.state.bracket)
            if each.event.id == goal.event
            else [match.winner for match in each.state.bracket.matches]
        )
    )


def next_goal(outlook: SeasonOutlook) -> Goal:
    """The first that is still open, or else the last."""
    chances, goals = outlook.chances, outlook.rules.goals
    return next((goal for goal in goals if not chances[goal.id].isin([0, 1]).all()), goals[-1])


def lead(outlook: SeasonOutlook) -> Lead:
    goal, name = outlook.rules.goals[-1], outlook.season
    chances = shown_chances(outlook.odds)[goal.id]
    p, best = chances.max(), outlook.odds.table["team"][chances.idxmax()]
    day = outlook.forecaster.as_of
    start = "With these rosters, " if outlook.before is not None else ""
    start = start or (f"As known on {written(day)}, " if day else "")
    if goal.top == 1 and outlook.chances[goal.id].sum() < 1.5:
        if p == 1:
            return Lead(start + "{} has won {}.", best, name)
        return Lead(
            start + "{} is the favourite, with a {} chance to win {}.", best, chance(p, 0), name
        )
    through, racing = int((chances == 1).sum()), chances[(chances > 0) & (chances < 1)]
    if racing.empty:
        return Lead(start + "{} have reached {}.", f"{through} teams", goal.label)
    best = outlook.odds.table["team"][racing.idxmax()]
    rest = " of the teams that are not yet through" if through else ""
    sentence = f"{start}{{}} is the likeliest{rest} to reach {{}}, with a {{}} chance."
    return Lead(sentence, best, goal.label, chance(racing.max(), 0))


def rows(outlook: SeasonOutlook) -> pd.DataFrame:
    """`SeasonOdds.table` with a `record`, and for each goal `p:GOAL`.

    Under a scenario each has a `before:GOAL`. The `change` is that of the next goal, from before the
    scenario or else from last week.
    """
    table = outlook.odds.table.join(shown_chances(outlook.odds).add_prefix("p:"))
    counts = ["wins", "draws", "losses"] if table["draws"].any() else ["wins", "losses"]
    table["record"] = table[counts].astype(str).agg("–".join, axis=1)
    if outlook.before is not None:
        before = outlook.before.reindex(table["team"], fill_value=0).set_axis(table.index)
        for goal in before:
            now = table[f"p:{goal}"]
            table[f"before:{goal}"] = now.where(
                now.isin([0, 1]), before[goal].clip(_HAIR, 1 - _HAIR)
            )
    then = outlook.earlier if outlook.before is None else outlook.before
    if then is not None:
        goal = next_goal(outlook).id
        change = table[f"p:{goal}"] - table["team"].map(then[goal]).fillna(0)
        table["change"] = change.where(change.abs() >= 0.0005)
    return table


def columns(outlook: SeasonOutlook) -> Columns:
    found: Columns = {"team": Column("Team", style="team unbroken"), "chance": RATING}
    if outlook.teams[["wins", "draws", "losses"]].to_numpy().any():
        found["record"] = Column("Record", help="Series won and lost this season.")
    if any(event.points or event.points_per_win for event in outlook.rules.events):
        found["points"] = Column("Points", "%g", "Earned so far.")
    since = f"on {written(outlook.last_week)}" if outlook.last_week else ""
    since = since if outlook.before is None else "with the last known line-ups"
    for goal in outlook.rules.goals:
        found[f"before:{goal.id}"] = Column(f"{goal.label} before", "chance", style="muted")
        found[f"p:{goal.id}"] = Column(goal.label, "chance")
        if goal == next_goal(outlook):
            label = "Week's change" if outlook.before is None else "Change"
            found["change"] = Column(
                label, "gain", f"In the chance of {goal.label}, from that {since}."
            )
    return found


def standings(outlook: SeasonOutlook) -> Section:
    """A table for each region, in the season's order."""
    table, specs = rows(outlook), columns(outlook)
    homes = table["region"].fillna("Other teams" if outlook.rules.regions else "")
    tables = [
        Table(table[homes == home], specs, f"{outlook.season} {home}".strip(), home)
        for home in dict.fromkeys([*outlook.rules.regions, *homes])
        if (homes == home).any()
    ]
    return Section(outlook.season, tables=tables, notes=[f"From {outlook.odds.runs:,} runs."])


def assumptions(outlook: SeasonOutlook) -> Section:
    return Section("Assumptions", notes=outlook.assumptions)
