"""Users' results into a dataset, and a dataset's results out to a file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from spikerate import home
from spikerate.errors import SpikerateError
from spikerate.panel import merge
from spikerate.panel.build import settled
from spikerate.panel.records import Problem, Reading, Series
from spikerate.sources import results_format
from spikerate.sources.columns import match_columns
from spikerate.sources.results_file import read_results
from spikerate.sources.spreadsheet import save_table
from spikerate.sources.table import read_table
from spikerate.sources.upload import RESULTS, Upload
from spikerate.store import database, results


class Imported(NamedTuple):
    """`skipped` counts the maps that were there already as well as those with a problem."""

    dataset: str
    added: int
    skipped: int
    repeated: int
    problems: list[Problem]

    def as_json(self) -> dict[str, Any]:
        return self._asdict() | {"problems": [str(problem) for problem in self.problems]}


def import_results(
    file: str | Path,
    dataset: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    dry_run: bool = False,
) -> Imported:
    """Add a file's maps to a dataset, by default one named after the file.

    `columns` maps a field of the import format to the file's own header.
    """
    upload = Upload.of(file, RESULTS)
    table = read_table(upload, results_format.FIELDS, RESULTS, columns)
    reading = read_results(
        table, match_columns(table.headers, results_format.FIELDS, columns), date_order
    )
    name = home.dataset_name_for(upload.name) if dataset is None else dataset
    return add_reading(reading, name, dry_run=dry_run)


def add_reading(reading: Reading, dataset: str, *, dry_run: bool = False) -> Imported:
    path = home.dataset_path(dataset)
    if dataset == home.DEMO:
        raise SpikerateError(
            f"{home.DEMO!r} holds the simulated league, and real results never join it. "
            "Import into another dataset."
        )
    if not reading.series:
        causes = "".join(f" {problem}" for problem in reading.problems[:3])
        raise SpikerateError(f"No map could be imported.{causes or ' The file has no rows.'}")
    if dry_run:
        merged = _merged(stored_series(path) if path.exists() else [], reading, dataset)
    else:
        with database.writing(path) as connection:
            merged = _merged(results.read_series(connection), reading, dataset)
            if not merged.added:
                raise database.UnchangedError
            results.write_series(connection, merged.series)
            database.note_source(connection, "import")
    problems = reading.problems + merged.problems
    skipped = merged.repeated + sum(problem.skipped for problem in problems)
    added = sum(len(series.maps) for series in merged.added)
    return Imported(dataset, added, skipped, merged.repeated, problems)


def _merged(stored: list[Series], reading: Reading, dataset: str) -> merge.Merged:
    dated = reading.series[0].played_at is not None
    if stored and dated != (stored[0].played_at is not None):
        raise SpikerateError(
            f"The file {'has' if dated else 'has no'} dates and the dataset {dataset!r} "
            f"{'has none' if dated else 'has them'}, so they cannot be put in one order. "
            "Import into a new dataset."
        )
    return merge.add(stored, reading.series)


def stored_series(path: Path) -> list[Series]:
    with database.reading(path) as connection:
        return results.read_series(connection)


def export_results(path: Path, file: Path) -> int:
    """Write a dataset in the import format, and return the number of maps."""
    table = results_format.to_table(settled(stored_series(path)))
    save_table(table, file)
    return len(table)
