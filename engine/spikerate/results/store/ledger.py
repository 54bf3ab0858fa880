"""Forecasts that were frozen before their matches. Entries of real matches are only ever added."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

import pandas as pd

from spikerate.results.records import Series
from spikerate.results.sources.league import SIMULATED
from spikerate.results.store.database import Connection
from spikerate.results.store.results import insert


class Entry(NamedTuple):
    """Team 1's chance by the hierarchy (`p`) and by its two rivals.

    Entries for one fixture share a `match` number, however often it moves. One that is
    `private` forecasts a scrim, or was made from results that include scrims.
    """

    match: int
    frozen_at: datetime
    starts_at: datetime
    team1: str
    team2: str
    series_id: str
    event: str | None
    kind: str | None
    best_of: int
    p: float
    low: float | None
    high: float | None
    p_elo: float
    p_win_rate: float
    method: str
    layers: str
    model_version: str
    data_hash: str
    private: bool = False

    @property
    def fixture(self) -> Series:
        return Series(
            self.series_id, self.starts_at, self.team1, self.team2, self.event, kind=self.kind
        )


def read_entries(connection: Connection) -> list[Entry]:
    """In the order frozen."""
    query = f"SELECT {', '.join(Entry._fields)} FROM ledger ORDER BY frozen_at, rowid"
    return list(map(Entry._make, connection.execute(query).fetchall()))


def drop_simulated(connection: Connection) -> None:
    connection.execute("DELETE FROM ledger WHERE starts_with(series_id, ?)", [SIMULATED])


def add_entries(connection: Connection, entries: Sequence[Entry]) -> None:
    insert(connection, "ledger", pd.DataFrame(list(entries), columns=list(Entry._fields)))
