"""Who gains and who loses by a scenario. `changes` are a model's `roster_changes`."""

import pandas as pd

from spikerate.common.words import gain
from spikerate.forecast.rosters.transfers import in_and_out
from spikerate.present.answer import Lead, Section
from spikerate.present.answers.rankings import RATING
from spikerate.present.table import Column, Columns, Table, ranges

_NOTICEABLE = 0.001
_MOVES: Columns = {"in": Column("In", width=250), "out": Column("Out", width=210)}
_EFFECTS: Columns = {
    "team": Column("Team", width=150),
    "chance_change": Column("Change", "gain"),
    "rank": Column("Rank", "%d"),
    "rank_before": Column("Was", "%d", "Its rank with the last known line-ups."),
    **_MOVES,
    "chance": RATING,
    "interval": Column("90% interval", help="Of the change.", width=120),
}


def lead(changes: pd.DataFrame) -> Lead:
    change = changes["chance_change"]
    ends = {
        "gains": changes[(change >= _NOTICEABLE) & (change == change.max())],
        "loses": changes[(change <= -_NOTICEABLE) & (change == change.min())],
    }
    parts = {
        f"{{}} {verb} most ({gain(row['chance_change'])})": row["team"]
        for verb, rows in ends.items()
        for row in rows[:1].to_dict("records")
    }
    if parts:
        return Lead(f"With these rosters, {' and '.join(parts)}.", *parts.values())
    if len(changes):
        first = changes.iloc[0]
        return Lead(f"With these rosters, {{}} would be number {first['rank']}.", first["team"])
    return Lead("Move players between teams, or add a new team, to see who gains and loses.")


def effects(changes: pd.DataFrame) -> Section:
    rows = in_and_out(changes.sort_values("chance_change", ascending=False))
    rows["interval"] = ranges(rows["chance_change_low"], rows["chance_change_high"], "gain")
    note = (
        "A team keeps what its players do not explain, such as coaching. Roles are not weighed, "
        "so five duelists are rated as five good players."
    )
    return Section(tables=[Table(rows, _EFFECTS, "Roster changes")], notes=[note])


def moves(changes: pd.DataFrame, name: str) -> Table:
    """Only who comes and who goes."""
    return Table(in_and_out(changes), {"team": "Team", **_MOVES}, name)
