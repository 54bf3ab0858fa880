"""What users have done to a dataset, kept so that each thing can be undone."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import NamedTuple

from spikerate.results.store.database import Connection


class Change(NamedTuple):
    """An import of the file `name` or, with `merged_into`, a merge of the team `name`.

    The maps of an import carry its `number` as their `batch`.
    """

    number: int
    made_at: datetime
    name: str
    merged_into: str | None
    maps: int

    def __str__(self) -> str:
        if self.merged_into:
            return f"merge of {self.name} into {self.merged_into}"
        return f"import of {self.name} ({self.maps:,} maps)"


def read_changes(connection: Connection) -> list[Change]:
    return list(
        map(Change._make, connection.execute("SELECT * FROM changes ORDER BY 1").fetchall())
    )


def next_number(connection: Connection) -> int:
    return max((change.number for change in read_changes(connection)), default=0) + 1


def add_change(
    connection: Connection, name: str, merged_into: str | None = None, maps: int = 0
) -> None:
    number = next_number(connection)
    now = datetime.now(UTC).replace(tzinfo=None)
    connection.execute(
        "INSERT INTO changes VALUES (?, ?, ?, ?, ?)", [number, now, name, merged_into, maps]
    )


def drop_change(connection: Connection, number: int) -> None:
    connection.execute("DELETE FROM changes WHERE number = ?", [number])


def merges(changes: Iterable[Change]) -> list[tuple[str, str]]:
    return [(change.name, change.merged_into) for change in changes if change.merged_into]
