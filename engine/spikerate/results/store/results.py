"""The result tables of a dataset's file."""

from collections.abc import Iterable

from spikerate.results.records import Series
from spikerate.results.store.database import Connection
from spikerate.results.tables import Tables, to_records, to_tables


def read_tables(connection: Connection) -> Tables:
    return Tables._make(
        connection.execute(f"SELECT * FROM {name} ORDER BY rowid").df() for name in Tables._fields
    )


def read_series(connection: Connection) -> list[Series]:
    return to_records(read_tables(connection))


def write_series(connection: Connection, series: Iterable[Series]) -> None:
    """Make these the dataset's results."""
    for name, table in to_tables(series)._asdict().items():
        connection.execute(f"DELETE FROM {name}")
        if len(table):
            connection.register("incoming", table)
            connection.execute(f"INSERT INTO {name} BY NAME SELECT * FROM incoming")
            connection.unregister("incoming")
