"""A dataset's results are its base with every change in force applied in turn.

So taking a change back gives what the dataset would hold had it never been made, and a user's
corrections outlast a refresh of the publishers' results beneath them.
"""

from collections.abc import Sequence

from spikerate.results.edits import additions
from spikerate.results.edits.additions import Terms
from spikerate.results.edits.hand_edits import Edits
from spikerate.results.identity.short_names import Names
from spikerate.results.identity.split_series import rejoined
from spikerate.results.records import Series
from spikerate.results.store import changes, results
from spikerate.results.store.changes import BASE, Change, Kind
from spikerate.results.store.database import Connection


def read_base(connection: Connection) -> list[Series]:
    if changes.has_inputs(connection):
        return changes.read_input(connection, BASE)[0]
    return _batch(results.read_series(connection), None)


def write_base(connection: Connection, base: list[Series]) -> list[Series]:
    """Put these beneath the changes, and return the results that follow."""
    made = changes.read_changes(connection)
    if made or changes.has_inputs(connection) or any(series.copies for series in base):
        if made:
            _keep_inputs(connection)
        changes.write_input(connection, BASE, base)
        base = _replayed(connection, made, base)
    results.write_series(connection, base)
    return base


def record(
    connection: Connection,
    kind: Kind,
    name: str,
    brought: Sequence[Series],
    outcome: Sequence[Series],
    maps: int = 0,
    *,
    terms: Terms,
    merged_into: str | None = None,
) -> Change:
    """Store a change, the records that it `brought`, and the results that are its `outcome`."""
    _keep_inputs(connection)
    change = changes.add_change(connection, kind, name, merged_into, maps)
    changes.write_input(connection, change.number, brought, terms)
    results.write_series(connection, outcome)
    return change


def set_undone(connection: Connection, change: Change, undone: bool) -> list[Series]:
    """Undo or redo, and return the results that follow."""
    _keep_inputs(connection)
    changes.set_undone(connection, change.number, undone)
    outcome = _replayed(connection, changes.read_changes(connection))
    results.write_series(connection, outcome)
    return outcome


def read_edits(connection: Connection) -> Edits:
    """The edits and deletions in force."""
    made = (c for c in changes.read_changes(connection) if c.kind in ("edit", "deletion"))
    return [changes.read_input(connection, change.number)[0] for change in made]


def read_names(connection: Connection) -> Names:
    """The latest import in force knows the short names of those before it."""
    made = [c for c in changes.read_changes(connection) if c.kind in ("import", "update")]
    terms = changes.read_input(connection, made[-1].number)[1] if made else None
    return terms.names if terms else {}


def _replayed(
    connection: Connection, made: Sequence[Change], base: list[Series] | None = None
) -> list[Series]:
    base = read_base(connection) if base is None else base
    series, edits = [each._replace(copies=()) for each in base], []
    for position, change in enumerate(made, 1):
        brought, terms = changes.read_input(connection, change.number)
        merges = changes.merges(made[:position])
        if change.kind in ("edit", "deletion"):
            series = additions.replace(series, brought[0], brought[1:], merges)
            edits.append(brought)
        elif change.brings_results:
            update = change.kind == "update"
            series = additions.add(
                series, brought, change.number, merges, update=update, terms=terms, edits=edits
            ).series
        elif terms:
            series = rejoined(series, merges)
    return series


def _keep_inputs(connection: Connection) -> None:
    """Until a change needs them there are none. Each map then says which import added it."""
    if not changes.has_inputs(connection):
        stored = results.read_series(connection)
        changes.write_input(connection, BASE, _batch(stored, None))
        for change in changes.read_changes(connection):
            if change.kind == "import":
                changes.write_input(connection, change.number, _batch(stored, change.number))


def _batch(stored: Sequence[Series], batch: int | None) -> list[Series]:
    kept = [(s, tuple(played for played in s.maps if played.batch == batch)) for s in stored]
    return [s._replace(maps=maps) for s, maps in kept if maps or (not s.maps and s.batch == batch)]
