"""Adding a publisher's results, or the simulated league, to a dataset."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from spikerate.common import home
from spikerate.common.errors import SpikerateError, UnavailableError
from spikerate.common.names import choose_one
from spikerate.common.progress import Progress, silent, span
from spikerate.results import merge
from spikerate.results.records import Series
from spikerate.results.sources import league, reference, snapshot
from spikerate.results.store import database, history, results


class Source(NamedTuple):
    read: Callable[[Progress], list[Series]]
    credit: str


SOURCES = {
    "reference": Source(reference.read_reference, reference.CREDIT),
    "snapshot": Source(snapshot.read_snapshot, snapshot.CREDIT),
    home.DEMO: Source(lambda progress: league.simulate_league(), league.CREDIT),
}
"""`auto` tries the real ones in this order."""


class Refreshed(NamedTuple):
    dataset: str
    message: str


def refresh(
    dataset: str, source: str = "auto", *, file: Path | None = None, progress: Progress = silent
) -> Refreshed:
    """Read a whole source, then merge it in. `file` is a copy of the reference database."""
    source = choose_one(source, "source", ["auto", *SOURCES])
    if file and source not in ("auto", "reference"):
        raise SpikerateError("--file is a copy of the reference database. Leave out --source.")
    if source == "auto" and dataset == home.DEMO and not file:
        source = home.DEMO
    if source == home.DEMO and dataset == home.REAL:
        dataset = home.DEMO
    if (source == home.DEMO) != (dataset == home.DEMO):
        raise SpikerateError(
            f"Simulated and real results never share a dataset: {home.DEMO!r} holds the simulated "
            "league and nothing else. Leave out --dataset."
        )
    path = home.dataset_path(dataset)
    source, fresh, notes = _first_available(source, file, span(progress, 0, 0.8))

    progress("Storing the results", 0.9)
    with database.writing(path) as connection:
        stored = results.read_series(connection)
        if stored and stored[0].played_at is None:
            raise SpikerateError(
                f"{dataset!r} has no dates, so dated results cannot join it. Leave out --dataset."
            )
        base, merged = history.read_base(connection), stored
        fresh = fresh if source == home.DEMO else merge.update(base, fresh)
        if fresh == base:
            raise database.UnchangedError
        merged = history.write_base(connection, fresh)
        database.note_source(connection, source)
    added = sum(len(series.maps) for series in merged) - sum(len(series.maps) for series in stored)
    news = (
        "Nothing new" if merged == stored else f"{added:,} new maps" if added > 0 else "Corrections"
    )
    return Refreshed(dataset, " ".join([*notes, f"{news} from the {source} source."]))


def _first_available(
    source: str, file: Path | None, progress: Progress
) -> tuple[str, list[Series], list[str]]:
    """The source that answered, its series, and why any before it did not."""
    real = [name for name in SOURCES if name != home.DEMO]
    names, notes = real if source == "auto" else [source], list[str]()
    while True:
        name = names.pop(0)
        try:
            if file and name == "reference":
                return name, reference.read_reference(progress, file), notes
            return name, SOURCES[name].read(progress), notes
        except UnavailableError as error:
            if not names or (file and not file.exists()):
                raise
            cause = str(error).rpartition(". ")[0] or error
            notes.append(f"{cause}. Using the {names[0]} instead.")
            progress(f"The {name} source is unavailable; trying the {names[0]}", 0)


def first_refresh(dataset: str, progress: Progress) -> None:
    try:
        refresh(dataset, progress=progress)
    except UnavailableError as error:
        raise UnavailableError(
            f"There are no real results yet. {error} Meanwhile, the dataset {home.DEMO!r} has a "
            f"simulated league (--dataset {home.DEMO})."
        ) from error
