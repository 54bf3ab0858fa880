"""Merging two names of one team, and taking back a merge or an import."""

from spikerate.common.errors import SpikerateError
from spikerate.results.build import build_panel
from spikerate.results.records import Series
from spikerate.results.store import changes, database, results
from spikerate.results.store.changes import Change
from spikerate.workflows.loading import load


def merge_teams(dataset: str, name: str, into: str) -> Change:
    """Count one team's results as another's. The stored names are kept, so this can be undone."""
    with database.writing(load(dataset).path) as connection:
        record_merge(connection, name, into)
        return changes.read_changes(connection)[-1]


def record_merge(connection: database.Connection, name: str, into: str) -> None:
    tables = results.read_tables(connection)
    merged = changes.merges(changes.read_changes(connection))
    panel = build_panel(tables, merged)
    pair = name, into = panel.teams[panel.find_team(name)], panel.teams[panel.find_team(into)]
    after = build_panel(tables, [*merged, pair])
    if len(after.teams) == len(panel.teams):
        raise SpikerateError(
            f"{name} and {into} are one team already, or their ids keep them apart."
        )
    if (after.series["team1"] == after.series["team2"]).any():
        raise SpikerateError(f"{name} and {into} have played each other, so they are two teams.")
    changes.add_change(connection, name, into)


def undo(dataset: str, number: int | None = None) -> Change:
    """Take back a change, by default the latest. A dataset that is left empty is removed."""
    with database.writing(load(dataset).path) as connection:
        made = changes.read_changes(connection)
        change = next((c for c in reversed(made) if number in (None, c.number)), None)
        if change is None:
            options = "; ".join(f"{c.number}: {c}" for c in made) or "none"
            raise SpikerateError(f"{dataset!r} has no such change to undo. Its changes: {options}.")
        changes.drop_change(connection, change.number)
        if not change.merged_into:
            kept = _without(results.read_series(connection), change.number)
            if not kept:
                raise database.EmptiedError
            results.write_series(connection, kept)
            if all(other.merged_into for other in changes.read_changes(connection)):
                database.forget_source(connection, "import")
    return change


def _without(stored: list[Series], batch: int) -> list[Series]:
    left = (s._replace(maps=tuple(m for m in s.maps if m.batch != batch)) for s in stored)
    return [series for series in left if series.maps]
