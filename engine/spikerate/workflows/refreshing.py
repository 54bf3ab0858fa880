"""Adding a publisher's results, or the simulated league, to a dataset."""

from collections.abc import Callable
from typing import NamedTuple

from spikerate import home
from spikerate.errors import SpikerateError, UnavailableError
from spikerate.panel import merge
from spikerate.panel.names import choose
from spikerate.panel.records import Series
from spikerate.progress import Progress, silent, span
from spikerate.sources import league, snapshot
from spikerate.store import database, results


class Source(NamedTuple):
    read: Callable[[Progress], list[Series]]
    credit: str


SOURCES = {
    "snapshot": Source(snapshot.read_snapshot, snapshot.CREDIT),
    home.DEMO: Source(lambda progress: league.simulate_league(), league.CREDIT),
}


class Refreshed(NamedTuple):
    dataset: str
    message: str


def refresh(dataset: str, source: str = "auto", *, progress: Progress = silent) -> Refreshed:
    """Read the whole source, then merge it in. Nothing is written if it brings nothing new."""
    choose([source], "source", ["auto", *SOURCES])
    if source == "auto":
        source = home.DEMO if dataset == home.DEMO else "snapshot"
    if source == home.DEMO and dataset == home.REAL:
        dataset = home.DEMO
    if (source == home.DEMO) != (dataset == home.DEMO):
        raise SpikerateError(
            f"Simulated and real results never share a dataset: {home.DEMO!r} holds the simulated "
            "league and nothing else. Leave out --dataset."
        )
    path = home.dataset_path(dataset)
    fresh = SOURCES[source].read(span(progress, 0, 0.8))

    progress("Storing the results", 0.9)
    with database.writing(path) as connection:
        stored = results.read_series(connection)
        merged = fresh if source == home.DEMO else merge.update(stored, fresh)
        if merged == stored:
            raise database.UnchangedError
        results.write_series(connection, merged)
        database.note_source(connection, source)
    added = sum(len(series.maps) for series in merged) - sum(len(series.maps) for series in stored)
    news = "Nothing new" if merged == stored else f"{added:,} new maps"
    return Refreshed(dataset, f"{news} from the {source} source.")


def first_refresh(dataset: str, progress: Progress) -> None:
    try:
        refresh(dataset, progress=progress)
    except UnavailableError as error:
        raise UnavailableError(
            f"There are no real results yet. {error} Meanwhile, the dataset {home.DEMO!r} has a "
            f"simulated league (--dataset {home.DEMO})."
        ) from error
