"""Cached posterior draws inside a dataset's file."""

import hashlib
import io
import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

import duckdb
import numpy as np

from spikerate.results.store.database import Connection

MOST_FITS = 6
"""Every write copies the file, so the oldest fits go."""


class StoredFit(NamedTuple):
    key: str
    fitted_at: datetime
    summary: dict[str, Any]


def list_fits(connection: Connection) -> list[StoredFit]:
    """Newest first. One whose summary cannot be read is left out."""
    query = "SELECT key, fitted_at, summary FROM fits WHERE json_valid(summary) ORDER BY 2 DESC"
    rows = _unless_damaged(connection, query)
    return [StoredFit(key, fitted_at, json.loads(summary)) for key, fitted_at, summary in rows]


def read_fit(connection: Connection, key: str) -> dict[str, Any] | None:
    """The fit's arrays, or None if it is missing or does not match its checksum."""
    query = "SELECT checksum, summary, arrays FROM fits WHERE key = ?"
    row = next(iter(_unless_damaged(connection, query, key)), None)
    if row is None or row[0] != _checksum(row[1], row[2]):
        return None
    with np.load(io.BytesIO(row[2])) as arrays:
        return dict(arrays)


def write_fit(connection: Connection, fit: StoredFit, arrays: Mapping[str, Any]) -> None:
    packed = io.BytesIO()
    np.savez(packed, **arrays)
    summary, content = json.dumps(fit.summary), packed.getvalue()
    drop_fit(connection, fit.key)
    connection.execute(
        "DELETE FROM fits WHERE key NOT IN (SELECT key FROM fits ORDER BY fitted_at DESC LIMIT ?)",
        [MOST_FITS - 1],
    )
    connection.execute(
        "INSERT INTO fits VALUES (?, ?, ?, ?, ?)",
        [fit.key, fit.fitted_at, summary, _checksum(summary, content), content],
    )


def drop_fit(connection: Connection, key: str) -> None:
    connection.execute("DELETE FROM fits WHERE key = ?", [key])


def _unless_damaged(connection: Connection, query: str, *values: str) -> list[tuple[Any, ...]]:
    try:
        return connection.execute(query, values).fetchall()
    except duckdb.Error:
        return []


def _checksum(summary: str, content: bytes) -> str:
    return hashlib.sha256(summary.encode() + content).hexdigest()
