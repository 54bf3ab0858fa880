"""What users have done to a dataset, and the records that each change brought.

A change that is undone stays in the file, so it can be redone and its number is never used again.
"""

import json
import zlib
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

import msgspec

from spikerate.common.dates import now
from spikerate.common.words import counted
from spikerate.results.records import BoxScore, MapResult, Series, VetoStep
from spikerate.results.store.database import Connection

Kind = Literal["import", "update", "merge", "edit", "deletion"]
"""An `update` is an import that also applied its corrections."""

BASE = 0
"""The input that comes before every change: the results that no user added."""

_RECORDS = (Series, MapResult, BoxScore, VetoStep)


class Change(NamedTuple):
    """`name` is the file imported, the team `merged_into` another, or the result that was altered."""

    number: int
    made_at: datetime
    name: str
    merged_into: str | None
    maps: int
    kind: Kind

    def __str__(self) -> str:
        if self.kind == "merge":
            return f"merge of {self.name} into {self.merged_into}"
        if self.kind in ("edit", "deletion"):
            return f"{self.kind} of {self.name}"
        corrected = ", with corrections" * (self.kind == "update")
        return f"import of {self.name} ({counted(self.maps, 'map')}{corrected})"


def read_changes(connection: Connection, *, undone: bool = False) -> list[Change]:
    """Those in force in the order made, or else those `undone` in the order undone."""
    query = f"SELECT {', '.join(Change._fields)} FROM changes WHERE (undone_at IS NOT NULL) = ?"
    rows = connection.execute(f"{query} ORDER BY undone_at, number", [undone]).fetchall()
    return list(map(Change._make, rows))


def next_number(connection: Connection) -> int:
    [(last,)] = connection.execute("SELECT coalesce(max(number), 0) FROM changes").fetchall()
    return int(last) + 1


def add_change(
    connection: Connection, kind: Kind, name: str, merged_into: str | None = None, maps: int = 0
) -> Change:
    change = Change(next_number(connection), now(), name, merged_into, maps, kind)
    connection.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, NULL)", list(change))
    return change


def set_undone(connection: Connection, number: int, undone: bool) -> None:
    when = now() if undone else None
    connection.execute("UPDATE changes SET undone_at = ? WHERE number = ?", [when, number])


def merges(changes: Iterable[Change]) -> list[tuple[str, str]]:
    return [(change.name, change.merged_into) for change in changes if change.merged_into]


def has_inputs(connection: Connection) -> bool:
    return connection.execute("SELECT 1 FROM inputs LIMIT 1").fetchone() is not None


def write_input(connection: Connection, number: int, series: Sequence[Series]) -> None:
    """As compressed JSON that names the fields, so that records may gain more."""
    content = msgspec.json.encode([[kind._fields for kind in _RECORDS], series])
    connection.execute("DELETE FROM inputs WHERE change = ?", [number])
    connection.execute("INSERT INTO inputs VALUES (?, ?)", [number, zlib.compress(content, 1)])


def read_input(connection: Connection, number: int) -> list[Series]:
    query = "SELECT records FROM inputs WHERE change = ?"
    [(packed,)] = connection.execute(query, [number]).fetchall()
    names, rows = json.loads(zlib.decompress(packed))
    fields = dict(zip(_RECORDS, names, strict=True))
    nested = {"maps": MapResult, "box_scores": BoxScore, "veto": VetoStep}

    def record(kind: Any, row: list[Any]) -> Any:
        values = dict(zip(fields[kind], row, strict=True))
        for name in nested.keys() & values.keys():
            values[name] = tuple(record(nested[name], each) for each in values[name])
        if values.get("played_at"):
            values["played_at"] = datetime.fromisoformat(values["played_at"])
        return kind(**values)

    return [record(Series, row) for row in rows]
