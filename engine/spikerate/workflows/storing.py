"""Storing what was read from a user's file or saved pages, as one change that can be undone."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spikerate.common import home
from spikerate.common.dates import now
from spikerate.common.errors import Problem, SpikerateError
from spikerate.results import adding, dating
from spikerate.results.aliases import Merges
from spikerate.results.build import numbered_series
from spikerate.results.corrections import Correction
from spikerate.results.lookalikes import lookalikes
from spikerate.results.records import SHEET, Reading, Series
from spikerate.results.store import changes, database, history, results
from spikerate.results.tables import as_arrow
from spikerate.results.teams import both
from spikerate.workflows.changing import record_merge
from spikerate.workflows.loading import load
from spikerate.workflows.upcoming import freeze

_SAMPLE = 200


class Imported(NamedTuple):
    """What an import did, or would do.

    Attributes
    ----------
    skipped
        The maps that were `repeated`, those with a problem, and corrections that were not applied.
    lookalikes
        New team names beside others that may be the same team.
    sample
        The first of the series that were added.
    encoding
        The one that a text file was read in.
    corrections, updated
        The maps that contradict their stored copies, and how many of them were applied.
    fixtures
        How many matches still to come the file lists.
    joined
        Names in the file, each beside the pro team that it counts as.
    odd_dates
        How many maps were held back because they lie years from the rest.
    changed
        Whether the dataset is any different, if only by a detail that was missing.
    frozen
        How many forecasts were added to the ledger.
    shape, columns, unused
        What a row of the sheet is, the header that became each field, and the other headers.
    """

    dataset: str
    added: int
    skipped: int
    repeated: int
    problems: list[Problem]
    lookalikes: Sequence[tuple[str, str]] = ()
    sample: Sequence[Series] = ()
    encoding: str | None = None
    corrections: Sequence[Correction] = ()
    updated: int = 0
    fixtures: int = 0
    joined: Sequence[tuple[str, str]] = ()
    odd_dates: int = 0
    changed: bool = False
    frozen: int = 0
    shape: str | None = None
    columns: Mapping[str, str] = {}
    unused: Sequence[str] = ()

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if key != "sample"} | {
            "problems": [str(problem) for problem in self.problems],
            "corrections": [correction.as_json() for correction in self.corrections],
        }


def add_reading(
    reading: Reading,
    dataset: str,
    *,
    label: str = "results",
    copy_of: str | None = None,
    merges: Sequence[tuple[str, str]] = (),
    update: bool = False,
    keep_odd_dates: bool = False,
    choices: Mapping[str, Any] | None = None,
    dry_run: bool = False,
) -> Imported:
    """Store what is new under a change named `label`, then any `merges` of names, all or nothing.

    `update` applies corrections. `choices` say how the file was read, and are kept for the next one.
    """
    path = destination(dataset, copy_of)
    base = load(copy_of) if copy_of and not path.exists() else None
    copied = [_unbatched(series) for series in stored_series(base.path)] if base else []
    if dry_run:
        start = load(dataset) if path.exists() else base
        stored = stored_series(path) if path.exists() else copied
        made = changes.merges(start.changes if start else ())
        return _worked_out(stored, reading, dataset, -1, made, update, keep_odd_dates)[0]

    with database.writing(path) as connection:
        if base:
            history.write_base(connection, copied)
            for source in base.sources:
                database.note_source(connection, source)
            for pair in changes.merges(base.changes):
                changes.add_change(connection, "merge", *pair)
        stored, batch = results.read_series(connection), changes.next_number(connection)
        made = changes.merges(changes.read_changes(connection))
        done, brought, outcome = _worked_out(
            stored, reading, dataset, batch, made, update, keep_odd_dates
        )
        if done.changed:
            kind: changes.Kind = "update" if done.updated else "import"
            history.record(connection, kind, label, brought, outcome, done.added)
            database.note_source(connection, "import")
        for pair in merges:
            record_merge(connection, *pair)
        if choices is not None and choices != _choices_in(database.read_meta(connection)):
            database.write_meta(connection, choices=json.dumps(choices))
        elif not (done.changed or base or merges):
            raise database.UnchangedError
    has_fixtures = any(not series.maps for series in outcome)
    return done._replace(frozen=freeze(dataset) if has_fixtures else 0)


def last_choices(dataset: str) -> dict[str, Any]:
    """How the dataset's last file was read. Empty if there was none."""
    return _choices_in(load(dataset).meta) if home.dataset_path(dataset).exists() else {}


def destination(dataset: str, copy_of: str | None = None) -> Path:
    """The file that real results would go to, if they may."""
    if home.DEMO in (dataset, copy_of):
        raise SpikerateError(
            f"{home.DEMO!r} holds the simulated league, and real results never join it. "
            "Choose another dataset."
        )
    return home.dataset_path(dataset)


def stored_series(path: Path) -> list[Series]:
    """The results, then the fixtures."""
    with database.reading(path) as connection:
        return results.read_series(connection)


def _worked_out(
    stored: list[Series],
    reading: Reading,
    dataset: str,
    batch: int,
    merges: Merges,
    update: bool,
    keep_odd_dates: bool,
) -> tuple[Imported, list[Series], list[Series]]:
    """The report, the series that were taken in, and all of the dataset's series afterwards."""
    late = dating.future(reading.series, now().date())
    incoming = _without(reading.series, late)
    strays = [] if keep_odd_dates else dating.strays(incoming, stored)
    incoming = _without(incoming, strays)
    problems = [
        *reading.problems,
        *dating.listed(late, "a result cannot be dated after tomorrow. Correct the date."),
        *dating.listed(strays, "it lies years from the rest. Correct the date, or keep odd dates."),
    ]
    _check(stored, incoming, problems, dataset)
    done = adding.add(stored, incoming, batch, merges, update=update)
    problems += done.problems
    waiting = 0 if update else sum(each.new is not None for each in done.corrections)
    alike, joined = _names(stored, done, merges) if done.added else ([], [])
    report = Imported(
        dataset,
        added=sum(len(series.maps) for series in done.added),
        skipped=done.repeated + waiting + sum(problem.skipped for problem in problems),
        repeated=done.repeated,
        problems=problems,
        lookalikes=alike,
        sample=done.added[:_SAMPLE],
        corrections=done.corrections,
        updated=len(done.corrections) * update,
        fixtures=done.fixtures,
        joined=joined,
        odd_dates=sum(len(series.maps) for series in strays),
        changed=bool(done.added)
        or set(map(_unbatched, stored)) != set(map(_unbatched, done.series)),
    )
    return report, incoming, done.series


def _check(
    stored: list[Series], incoming: list[Series], problems: list[Problem], dataset: str
) -> None:
    if not incoming:
        causes = "".join(f" {problem}" for problem in problems[:3])
        raise SpikerateError(f"No map could be imported.{causes or ' The file has no rows.'}")
    dated = incoming[0].played_at is not None
    if stored and dated != (stored[0].played_at is not None):
        raise SpikerateError(
            f"The file {'has' if dated else 'has no'} dates and the dataset {dataset!r} "
            f"{'has none' if dated else 'has them'}, so they cannot be put in one order. "
            "Import into a new dataset."
        )


def _names(
    stored: list[Series], done: adding.Added, merges: Merges
) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """New teams that look like others, and the file's names that count as a pro team."""
    written = next(as_arrow(done.series)).to_pandas()
    written = written.assign(name1=written["team1"], name2=written["team2"])
    written["maps"] = [len(series.maps) for series in done.series if series.maps]
    series, (_, teams, _), _ = numbered_series(written, merges)
    series = series[series["team1"] != series["team2"]]
    pairs = series[["team1", "team2"]].to_numpy()
    number = dict(zip(both(series, "name{}"), pairs.ravel().tolist(), strict=True))
    pro = set(pairs[series["source"] != SHEET].ravel().tolist())
    old = {number.get(name) for s in stored if s.maps for name in (s.team1, s.team2)}
    typed = dict.fromkeys(name for s in done.added if s.typed for name in (s.team1, s.team2))
    joined = [(name, teams[number[name]]) for name in typed if number.get(name) in pro]
    new = [team for team in range(len(teams)) if team not in old]
    return lookalikes(teams, pairs, series["maps"].to_numpy(), new), joined


def _without(series: list[Series], left_out: list[Series]) -> list[Series]:
    gone = set(map(id, left_out))
    return [each for each in series if id(each) not in gone]


def _unbatched(series: Series) -> Series:
    maps = tuple(played._replace(batch=None) for played in series.maps)
    return series._replace(batch=None, maps=maps)


def _choices_in(meta: Mapping[str, str]) -> dict[str, Any]:
    return dict(json.loads(meta.get("choices", "{}")))
