"""The game's patches, as far as a publisher has listed them."""

from collections.abc import Iterable

from spikerate.results.records import PatchNote
from spikerate.results.store.database import Connection


def read_patches(connection: Connection) -> list[PatchNote]:
    """In order of release."""
    query = "SELECT patch, released, agents FROM patches ORDER BY released, patch"
    rows = connection.execute(query).fetchall()
    return [PatchNote(patch, released, tuple(agents)) for patch, released, agents in rows]


def drop_patches(connection: Connection) -> None:
    connection.execute("DELETE FROM patches")


def add_patches(connection: Connection, notes: Iterable[PatchNote]) -> bool:
    """Whether any was new. A later copy can add agents to a patch, and takes nothing away."""
    stored = {note.patch: note for note in read_patches(connection)}
    merged = dict(stored)
    for note in notes:
        old = merged.get(note.patch, note)
        merged[note.patch] = old._replace(agents=tuple(sorted({*old.agents, *note.agents})))
    if merged == stored:
        return False
    drop_patches(connection)
    rows = [[patch, released, list(agents)] for patch, released, agents in merged.values()]
    connection.executemany("INSERT INTO patches VALUES (?, ?, ?)", rows)
    return True
