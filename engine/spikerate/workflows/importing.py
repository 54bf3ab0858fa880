"""Users' results into a dataset, and a dataset's results out to a file."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spikerate.common import home
from spikerate.common.errors import Problem, SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables.columns import match_columns
from spikerate.common.tables.spreadsheet import save_table
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Upload
from spikerate.results import merge
from spikerate.results.build import panel_of, settled
from spikerate.results.lookalikes import lookalikes
from spikerate.results.records import MapResult, Reading, Series
from spikerate.results.sheets import fields
from spikerate.results.sheets.reading import read_results
from spikerate.results.store import changes, database, results
from spikerate.workflows.dataset import Dataset
from spikerate.workflows.loading import load
from spikerate.workflows.undoing import record_merge


class Imported(NamedTuple):
    """`skipped` counts the maps that were there already as well as those with a problem.

    `lookalikes` are new team names beside others that may be the same team. `sample` is the first of
    the series that were added. `encoding` is the one that a text file was read in.
    """

    dataset: str
    added: int
    skipped: int
    repeated: int
    problems: list[Problem]
    lookalikes: Sequence[tuple[str, str]] = ()
    sample: Sequence[Series] = ()
    encoding: str | None = None

    def as_json(self) -> dict[str, Any]:
        counts = {key: value for key, value in self._asdict().items() if key != "sample"}
        return counts | {"problems": [str(problem) for problem in self.problems]}


def import_results(
    file: str | Path,
    dataset: str | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
    encoding: str | None = None,
    team: str | None = None,
    copy_of: str | None = None,
    dry_run: bool = False,
) -> Imported:
    """Add a file's maps to a dataset, by default one named after the file.

    `columns` maps a field of the import format to the file's own header. `team` is team 1 of a
    sheet that names only opponents. A new dataset starts as a `copy_of` another if one is named.
    A text file's `encoding` is detected unless it is given.
    """
    upload = Upload.of(file, RESULTS, encoding)
    table = read_table(upload, fields.FIELDS, RESULTS, columns)
    matched = match_columns(table.headers, fields.FIELDS, columns)
    reading = read_results(table, matched, date_order, team)
    name = home.dataset_name_for(upload.name) if dataset is None else dataset
    done = add_reading(reading, name, label=upload.name, copy_of=copy_of, dry_run=dry_run)
    return done._replace(encoding=table.encoding)


def add_reading(
    reading: Reading,
    dataset: str,
    *,
    label: str = "results",
    copy_of: str | None = None,
    merges: Sequence[tuple[str, str]] = (),
    dry_run: bool = False,
) -> Imported:
    """Store what is new under a change named `label`, then any `merges` of names, all or nothing."""
    path = destination(dataset, copy_of)
    if not reading.series:
        causes = "".join(f" {problem}" for problem in reading.problems[:3])
        raise SpikerateError(f"No map could be imported.{causes or ' The file has no rows.'}")
    base = load(copy_of) if copy_of and not path.exists() else None
    copied = stored_series(base.path) if base else []
    copied = [s._replace(maps=tuple(m._replace(batch=None) for m in s.maps)) for s in copied]
    if dry_run:
        stored = stored_series(path) if path.exists() else copied
        merged = _merged(stored, reading, dataset, None)
    else:
        with database.writing(path) as connection:
            stored = results.read_series(connection) or copied
            for source in base.sources if base else []:
                database.note_source(connection, source)
            for pair in changes.merges(base.changes if base else []):
                changes.add_change(connection, *pair)
            merged = _merged(stored, reading, dataset, changes.next_number(connection))
            if not merged.added and not base:
                raise database.UnchangedError
            results.write_series(connection, merged.series)
            database.note_source(connection, "import")
            changes.add_change(connection, label, maps=_maps_in(merged.added))
            for pair in merges:
                record_merge(connection, *pair)
    problems = reading.problems + merged.problems
    skipped = merged.repeated + sum(problem.skipped for problem in problems)
    counts = _maps_in(merged.added), skipped, merged.repeated
    return Imported(dataset, *counts, problems, _lookalikes(stored, merged), merged.added[:200])


def destination(dataset: str, copy_of: str | None = None) -> Path:
    """The file that real results would go to, if they may."""
    if home.DEMO in (dataset, copy_of):
        raise SpikerateError(
            f"{home.DEMO!r} holds the simulated league, and real results never join it. "
            "Choose another dataset."
        )
    return home.dataset_path(dataset)


def _maps_in(series: Sequence[Series]) -> int:
    return sum(len(each.maps) for each in series)


def _lookalikes(stored: list[Series], merged: merge.Merged) -> list[tuple[str, str]]:
    if not merged.added:
        return []
    panel = panel_of(
        s._replace(maps=tuple(MapResult(m.winner) for m in s.maps), veto=()) for s in merged.series
    )
    old = {
        panel.team_lookup.get(fold(team))
        for series in stored
        for team in (series.team1, series.team2)
    }
    return lookalikes(panel, [team for team in range(len(panel.teams)) if team not in old])


def _merged(
    stored: list[Series], reading: Reading, dataset: str, batch: int | None
) -> merge.Merged:
    dated = reading.series[0].played_at is not None
    if stored and dated != (stored[0].played_at is not None):
        raise SpikerateError(
            f"The file {'has' if dated else 'has no'} dates and the dataset {dataset!r} "
            f"{'has none' if dated else 'has them'}, so they cannot be put in one order. "
            "Import into a new dataset."
        )
    return merge.add(stored, reading.series, batch)


def stored_series(path: Path) -> list[Series]:
    with database.reading(path) as connection:
        return results.read_series(connection)


def export_results(dataset: Dataset, file: Path) -> int:
    """Write a dataset in the import format, and return the number of maps."""
    table = fields.to_table(settled(stored_series(dataset.path), changes.merges(dataset.changes)))
    save_table(table, file)
    return len(table)
