"""Reading and writing a dataset's file so that readers never wait and a crash loses nothing.

DuckDB lets one open connection lock out every other process, so the live file is never opened for
writing. A writer takes a lock on a separate file, changes a copy and moves it into place.
"""

import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import duckdb
from filelock import FileLock, Timeout

from spikerate.common.errors import SpikerateError
from spikerate.common.files import move_into_place
from spikerate.results.store import schema

Connection = duckdb.DuckDBPyConnection

_LOCK_SECONDS = 120
# What DuckDB says on Linux and macOS, and on Windows.
_IN_USE = re.compile("Could not set lock|File is already open in|used by another process")
_CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "allocator_flush_threshold": "1MB",  # or a server keeps what one read of a fit needed
    "autoinstall_known_extensions": False,
    "storage_compatibility_version": "v1.4.0",
}


class UnchangedError(Exception):
    """Raise this inside `writing` to leave the file exactly as it is."""


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file does. None if there is no file."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """A short-lived view of the file as it is now, in today's schema."""
    # A plain connect(path) serves the replaced file for as long as any older connection is open.
    with closing(duckdb.connect(config=_CONFIG)) as connection:
        version = _attach(connection, path)
        try:
            if version < len(schema.MIGRATIONS):
                connection.execute("COPY FROM DATABASE live TO memory")
                _migrate(connection, version)
            else:
                connection.execute("USE live")
            yield connection
        except duckdb.Error as error:
            raise _damaged(path, error) from error


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """A copy of the file, which replaces it if the block ends without an error."""
    copy = path.with_suffix(".writing")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
            _remove(copy)
            try:
                with closing(duckdb.connect(config=_CONFIG)) as connection:
                    _start_copy(connection, path, copy)
                    yield connection
                    connection.execute("CHECKPOINT draft")
                with copy.open("rb+") as file:
                    os.fsync(file.fileno())
                move_into_place(copy, path)
            except UnchangedError:
                pass
            finally:
                _remove(copy)
    except Timeout as error:
        raise SpikerateError(
            f"Another program has been writing to {path} for {_LOCK_SECONDS} s. "
            "Try again when it has finished."
        ) from error
    except (OSError, duckdb.Error) as error:
        raise SpikerateError(
            f"Could not write {path}: {_first_line(error)}. The stored data is as it was. "
            "Check that the disk has room and that the folder is writable."
        ) from error


def delete(path: Path) -> None:
    """Remove the file once no one is writing to it."""
    with FileLock(path.with_suffix(".lock"), timeout=_LOCK_SECONDS):
        path.unlink()


def read_meta(connection: Connection) -> dict[str, str]:
    return dict(connection.execute("SELECT key, value FROM meta").fetchall())


def write_meta(connection: Connection, **values: str) -> None:
    for key, value in values.items():
        connection.execute("DELETE FROM meta WHERE key = ?", [key])
        connection.execute("INSERT INTO meta (key, value) VALUES (?, ?)", [key, value])


def note_source(connection: Connection, source: str) -> None:
    """Record where results came from. `source` is the first such place, `sources` all of them."""
    sources = [*read_meta(connection).get("sources", "").split(), source]
    write_meta(connection, source=sources[0], sources=" ".join(dict.fromkeys(sources)))


def forget_source(connection: Connection, source: str) -> None:
    sources = [kept for kept in read_meta(connection)["sources"].split() if kept != source]
    write_meta(connection, source=(sources or [source])[0], sources=" ".join(sources))


def _start_copy(connection: Connection, path: Path, copy: Path) -> None:
    version = _attach(connection, path) if path.exists() else 0
    connection.execute(f"ATTACH {_literal(copy)} AS draft")
    if version:
        # Copying the tables, not the bytes, leaves behind the space that dropped rows took.
        connection.execute("COPY FROM DATABASE live TO draft (SCHEMA)")
        listing = "SELECT table_name FROM duckdb_tables() WHERE database_name = 'live'"
        for (table,) in connection.execute(listing).fetchall():
            name = '"' + table.replace('"', '""') + '"'
            try:
                connection.execute(f"INSERT INTO draft.{name} SELECT * FROM live.{name}")
            except duckdb.Error as error:
                if "corrupt" not in str(error).lower():
                    raise
                if table != "fits":  # fits can be made again, so damaged ones are left behind
                    raise _damaged(path, error) from error
        connection.execute("DETACH live")
    connection.execute("USE draft")
    _migrate(connection, version)


def _attach(connection: Connection, path: Path) -> int:
    """Attach the file read-only as `live`, and return its schema version."""
    try:
        connection.execute(f"ATTACH {_literal(path)} AS live (READ_ONLY, TYPE duckdb)")
        query = "SELECT value FROM live.meta WHERE key = 'schema_version'"
        [(stored,)] = connection.execute(query).fetchall()
        version = int(stored)
    except (duckdb.Error, ValueError) as error:
        raise _damaged(path, error) from error
    if version > len(schema.MIGRATIONS):
        raise SpikerateError(
            f"{path} was written by a newer spikerate (format {version}; this one reads up to "
            f"{len(schema.MIGRATIONS)}). It has not been changed. Upgrade spikerate to open it."
        )
    return version


def _migrate(connection: Connection, version: int) -> None:
    for step in schema.MIGRATIONS[version:]:
        connection.execute(step)
    write_meta(connection, schema_version=str(len(schema.MIGRATIONS)))


def _damaged(path: Path, error: Exception) -> SpikerateError:
    if _IN_USE.search(str(error)):
        return SpikerateError(f"{path} is open in another program. Close it there.")
    return SpikerateError(
        f"{path} is damaged or is not a spikerate dataset ({_first_line(error)}). It has not been "
        "changed. Restore it from a backup, or move it away and refresh or import again."
    )


def _remove(copy: Path) -> None:
    for leftover in (copy, copy.with_name(copy.name + ".wal")):
        leftover.unlink(missing_ok=True)


def _literal(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")
