"""Adding publishers' results and fixtures, or the simulated league, to a dataset."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import NamedTuple

from spikerate.common import home
from spikerate.common.dates import now
from spikerate.common.errors import SpikerateError, UnavailableError
from spikerate.common.names import choose_one
from spikerate.common.progress import Progress, silent, span
from spikerate.common.words import counted
from spikerate.results.records import Series
from spikerate.results.sources import feed, league, reference, snapshot
from spikerate.results.sources.connection import ERRAND, Errand
from spikerate.results.sources.delivery import Delivery, taken_in
from spikerate.results.store import database, history, patches, results
from spikerate.workflows.checks import Report, note_check
from spikerate.workflows.upcoming import freeze

FIRST_START_SECONDS = 12.0
"""With nothing stored and one source in hand, the others have this long from their start."""

_Read = Callable[[Progress], Delivery]


class Source(NamedTuple):
    read: _Read
    credit: str


def _read_snapshot(progress: Progress) -> Delivery:
    return Delivery(snapshot.read_snapshot(progress), patches=snapshot.read_patch_notes())


def _read_reference(progress: Progress, file: Path | None = None) -> Delivery:
    series = reference.read_reference(progress, file)
    return Delivery([s for s in series if s.maps], [s for s in series if not s.maps])


SOURCES = {
    "snapshot": Source(_read_snapshot, snapshot.CREDIT),
    "reference": Source(_read_reference, reference.CREDIT),
    "feed": Source(feed.read_feed, feed.CREDIT),
    home.DEMO: Source(lambda progress: Delivery(league.simulate_league()), league.CREDIT),
}
"""`auto` merges the real ones in this order, the most often renewed last."""


class Refreshed(NamedTuple):
    """`frozen` is how many forecasts were added to the ledger."""

    dataset: str
    message: str
    sources: Sequence[Report] = ()
    frozen: int = 0


class _Answer(NamedTuple):
    report: Report
    delivery: Delivery | None


def refresh(
    dataset: str, source: str = "auto", *, file: Path | None = None, progress: Progress = silent
) -> Refreshed:
    """Merge in what each source has, then freeze forecasts of the fixtures.

    `file` is a copy of the reference database. It is an error if no source could be reached.
    """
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
    names = [name for name in SOURCES if name != home.DEMO] if source == "auto" else [source]
    readers = {name: SOURCES[name].read for name in names}
    if file:
        readers = {"reference": lambda progress: _read_reference(progress, file)}
    answers = _ask(readers, span(progress, 0, 0.7), hurry=not path.exists())

    progress("Storing the results", 0.8)
    reports, news = [answer.report for answer in answers], None
    if any(answer.delivery for answer in answers):
        reports, news = _store(dataset, answers)
    note_check(dataset, reports)
    progress("Forecasting the fixtures", 0.9)
    frozen = freeze(dataset) if path.exists() else 0
    failed = [report for report in reports if report.problem and not report.reached]
    if failed and not news and not any(report.reached for report in reports):
        raise UnavailableError(_outage(failed))
    sentences = [f"{news or 'Nothing new'}."]
    if frozen:
        sentences.append(f"Froze {counted(frozen, 'forecast')}.")
    if failed:
        missed = " and ".join(f"the {report.name}" for report in failed)
        sentences.insert(0, f"Could not reach {missed}.")
    return Refreshed(dataset, " ".join(sentences), reports, frozen)


def _ask(readers: Mapping[str, _Read], progress: Progress, *, hurry: bool) -> list[_Answer]:
    """Read the sources side by side. Only this thread reports progress, as a page requires."""
    errands = {name: Errand() for name in readers}
    steps = {name: (f"Asking the {name} source", 0.0) for name in readers}

    def ask(name: str) -> _Answer:
        ERRAND.set(errands[name])
        try:
            got = readers[name](lambda step, fraction: steps.update({name: (step, fraction)}))
        except UnavailableError as error:
            return _Answer(Report(name, False, problem=str(error)), None)
        if hurry:
            for errand in errands.values():
                errand.seconds = min(errand.seconds, FIRST_START_SECONDS)
        reached = errands[name].answered or name != "snapshot"  # only pinned files go unasked
        return _Answer(Report(name, reached, problem=got.problem), got)

    with ThreadPoolExecutor(len(readers)) as pool:
        asked = {name: pool.submit(ask, name) for name in readers}
        try:
            while busy := [steps[name] for name in asked if not asked[name].done()]:
                progress(busy[0][0], 1 - sum(1 - fraction for _, fraction in busy) / len(asked))
                wait(asked.values(), timeout=0.2)
        finally:
            for errand in errands.values():  # after Ctrl+C, no download is waited for
                errand.seconds = 0
    return [future.result() for future in asked.values()]


def _store(dataset: str, answers: Sequence[_Answer]) -> tuple[list[Report], str | None]:
    """The reports with what each source added, and the news if there is any."""
    reports = []
    with database.writing(home.dataset_path(dataset)) as connection:
        merged = stored = results.read_series(connection)
        if stored and stored[0].played_at is None:
            raise SpikerateError(
                f"{dataset!r} has no dates, so dated results cannot join it. Leave out --dataset."
            )
        fresh = base = history.read_base(connection)
        for report, delivery in answers:
            before, listed = _maps(fresh), 0
            if delivery and report.name == home.DEMO:
                fresh = delivery.results
            elif delivery:
                fresh, listed = taken_in(fresh, delivery, report.name, now())
            reports.append(report._replace(added=max(_maps(fresh) - before, 0), fixtures=listed))
        notes = (note for _, delivery in answers if delivery for note in delivery.patches)
        if not patches.add_patches(connection, notes) and fresh == base:
            raise database.UnchangedError
        merged = history.write_base(connection, fresh)
        for report, delivery in answers:
            if delivery:
                database.note_source(connection, report.name)
    return reports, _news(stored, merged)


def _news(stored: list[Series], merged: list[Series]) -> str | None:
    if merged == stored:
        return None
    if (added := _maps(merged) - _maps(stored)) > 0:
        return f"Added {counted(added, 'new map')}"
    if [s for s in merged if s.maps] == [s for s in stored if s.maps]:
        return "No new results, but the fixtures have changed"
    return "No new maps, but stored ones were corrected or completed"


def _maps(series: Sequence[Series]) -> int:
    return sum(len(each.maps) for each in series)


def _outage(failed: Sequence[Report]) -> str:
    problems = list(dict.fromkeys(str(report.problem) for report in failed))
    if len(failed) == 1:
        return problems[0]
    named = (f"{report.name.capitalize()}: {report.problem}" for report in failed)
    return f"No source could be reached. {' '.join(named if problems[1:] else problems)}"


def first_refresh(dataset: str, progress: Progress) -> None:
    try:
        refresh(dataset, progress=progress)
    except UnavailableError as error:
        raise UnavailableError(
            f"There are no real results yet. {error} Meanwhile, the dataset {home.DEMO!r} has a "
            f"simulated league (--dataset {home.DEMO})."
        ) from error
