"""What users have done to a dataset, and the records that each change brought.

A change that is undone stays in the file, so it can be redone and its number is never used again.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any, Literal, NamedTuple

from spikerate.common.dates import now
from spikerate.common.words import counted
from spikerate.results.edits.additions import Terms
from spikerate.results.records import Series, Unread
from spikerate.results.store.database import Connection
from spikerate.results.store.deltas import Delta, notes_in, packed, unpacked

Kind = Literal["import", "update", "merge", "edit", "deletion", "rules"]
"""An `update` is an import that also applied its corrections."""

BASE = 0
"""The input that comes before every change: the results that no user added."""

_DAY = re.compile(r"\b\d{4}-\d\d-\d\d\b")


class Change(NamedTuple):
    """`name` is the file imported, the team `merged_into` another, the result that was altered, or
    the season whose rules were kept."""

    number: int
    made_at: datetime
    name: str
    merged_into: str | None
    maps: int
    kind: Kind

    @property
    def brings_results(self) -> bool:
        return self.kind not in ("merge", "rules")

    def __str__(self) -> str:
        if self.kind == "rules":
            return f"rules of {self.name}" if self.name else "removal of the season's rules"
        if self.kind == "merge":
            return f"merge of {self.name} into {self.merged_into}"
        if self.kind in ("edit", "deletion"):
            return f"{self.kind} of {self.name}"
        corrected = ", with corrections" if self.kind == "update" else ""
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


def add_rules(connection: Connection, name: str, text: str) -> Change:
    change = add_change(connection, "rules", name)
    connection.execute("INSERT INTO rules VALUES (?, ?)", [change.number, text])
    return change


def read_rules(connection: Connection) -> str:
    """The season file of the latest such change in force. Empty if there is none."""
    query = "SELECT text FROM rules JOIN changes ON change = number WHERE undone_at IS NULL"
    found = connection.execute(f"{query} ORDER BY number DESC LIMIT 1").fetchone()
    return str(found[0]) if found else ""


def move_dates(connection: Connection, by: timedelta) -> None:
    """Move every change, undone or not: its results, and the days in its name and its rules."""

    def moved(found: re.Match[str]) -> str:
        with suppress(ValueError, OverflowError):
            return str(date.fromisoformat(found[0]) + by)
        return found[0]

    every = (*read_changes(connection), *read_changes(connection, undone=True))
    for change, (brought, terms) in [(c, read_input(connection, c.number)) for c in every]:
        if brought:
            later = [s._replace(played_at=s.played_at and s.played_at + by) for s in brought]
            write_input(connection, change.number, later, terms)
            renamed = _DAY.sub(moved, change.name), change.number
            connection.execute("UPDATE changes SET name = ? WHERE number = ?", renamed)
    for number, text in connection.execute("SELECT change, text FROM rules").fetchall():
        reworded = _DAY.sub(moved, text), number
        connection.execute("UPDATE rules SET text = ? WHERE change = ?", reworded)


def has_inputs(connection: Connection) -> bool:
    return connection.execute("SELECT 1 FROM inputs LIMIT 1").fetchone() is not None


def write_input(
    connection: Connection,
    number: int,
    series: Sequence[Series],
    terms: Terms | None = None,
    like: int | None = None,
) -> None:
    """Keep only how it differs from the input that it is `like`, unless that would make it more than
    twice the work to read."""
    notes: list[object] = [terms and terms._asdict()]
    if like is not None:
        earlier, _, work = _assembled(connection, like)
        delta = Delta.of(series, earlier)
        if len(delta.own) < len(series) and work + len(delta.own) <= 2 * len(series):
            series, notes = delta.own, [*notes, like, delta.runs]
    connection.execute("DELETE FROM inputs WHERE change = ?", [number])
    connection.execute("INSERT INTO inputs VALUES (?, ?)", [number, packed(series, *notes)])


def read_input(connection: Connection, number: int) -> tuple[list[Series], Terms | None]:
    """A change that version 0.2 made has no terms, and its merges have no input at all."""
    series, notes, _ = _assembled(connection, number)
    return series, _terms(notes)


def read_terms(connection: Connection, number: int) -> Terms | None:
    content = _inputs(connection, number, number).get(number)
    return _terms(notes_in(content)) if content else None


def _inputs(connection: Connection, first: int, last: int) -> dict[int, bytes]:
    query = "SELECT change, records FROM inputs WHERE change BETWEEN ? AND ?"
    return dict(connection.execute(query, [first, last]).fetchall())


def _assembled(connection: Connection, number: int) -> tuple[list[Series], list[Any], int]:
    """An input's series and notes, and how many stored series had to be read for it."""
    if not (content := _inputs(connection, number, number).get(number)):
        return [], [], 0
    series, notes = unpacked(content)
    link, deltas = notes[1:], list[Delta]()
    earlier = _inputs(connection, BASE + 1, link[0]) if link else {}
    while link:
        deltas.append(Delta(series, link[1]))
        series, its_notes = unpacked(earlier[link[0]])
        link = its_notes[1:]
    work = len(series) + sum(len(delta.own) for delta in deltas)
    for delta in reversed(deltas):
        series = delta.applied(series)
    return series, notes, work


def _terms(notes: Sequence[Any]) -> Terms | None:
    if not any(notes[:1]):
        return None
    terms = Terms(**notes[0])
    return terms._replace(
        unread=list(map(Unread._make, terms.unread)),
        rematches={int(position): answer for position, answer in terms.rematches.items()},
    )
