"""What each source said when it was last checked, and when to check again."""

import contextlib
from collections.abc import Iterable, Sequence
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from pydantic import NaiveDatetime, TypeAdapter

from spikerate.common import home
from spikerate.common.dates import now
from spikerate.common.errors import SpikerateError
from spikerate.common.files import write_atomically
from spikerate.common.words import counted, listed, with_age
from spikerate.jobs.runner import Job
from spikerate.query.contents import read_contents
from spikerate.results.sources.delivery import UNMIRRORED

EVERY = timedelta(hours=3)
SOON = timedelta(minutes=5)
"""The first wait after a check that was left unfinished. It doubles each time, up to `EVERY`."""


class Report(NamedTuple):
    """One source in one refresh. `added` counts maps, and `fixtures` the matches that it lists.

    `newest` is the day of its latest result. One that gave results without being `reached` had
    its pinned files here already.
    """

    name: str
    reached: bool
    added: int = 0
    fixtures: int = 0
    problem: str | None = None
    newest: date | None = None

    @property
    def troubled(self) -> bool:
        """A mirror need not hold the archive, so its lack there is no trouble."""
        return self.problem not in (None, UNMIRRORED)

    @property
    def failed(self) -> bool:
        """Whether newer results may have been missed. The snapshot never has any."""
        return self.troubled and not self.reached and not (self.newest and self.name == "snapshot")

    @property
    def outcome(self) -> str:
        if self.problem == UNMIRRORED:
            return f"Not read. {self.problem}"
        if self.failed and not self.newest:
            return f"Not reached. {self.problem}"
        how = "Reached" if self.reached else "Not asked, as its files are already here"
        if self.problem and not self.reached:
            how = "Read from the files that are already here"
        news = counted(self.added, "new map") if self.added else "No new maps"
        if self.fixtures:
            news += f", {counted(self.fixtures, 'fixture')}"
        if self.newest:
            news += f". Its newest result is from {with_age(self.newest)}"
        return f"{how}. {news}. {self.problem or ''}".strip()

    def __str__(self) -> str:
        return f"{self.name.capitalize()}: {self.outcome}"


class Check(NamedTuple):
    """The `unfinished` sources are still downloading, or met a fault that may soon pass."""

    at: NaiveDatetime
    sources: list[Report]
    unfinished: Sequence[str] = ()

    @property
    def waiting(self) -> list[str]:
        """Those that had not ended."""
        return [name for name in self.unfinished if all(name != r.name for r in self.sources)]

    @property
    def missed(self) -> list[str]:
        return [report.name for report in self.sources if report.failed]


_CHECK = TypeAdapter(Check)


def named(sources: Iterable[str]) -> str:
    """`the reference and the feed`."""
    return listed(f"the {name}" for name in sources)


def last_check(dataset: str) -> Check | None:
    try:
        return _CHECK.validate_json(_file(dataset).read_bytes(), strict=True)
    except (OSError, ValueError):
        return None


def note_check(dataset: str, sources: Sequence[Report], unfinished: Sequence[str] = ()) -> None:
    """It goes in the cache, so that a check that brings nothing leaves the dataset's file alone."""
    with contextlib.suppress(OSError):
        write_atomically(_file(dataset), _CHECK.dump_json(Check(now(), [*sources], unfinished)))


class Schedule:
    """Starts a refresh of a running dashboard's pro results whenever one is due."""

    def __init__(self, *datasets: str) -> None:
        self._started = dict.fromkeys(datasets, datetime.min)
        self._retry = dict.fromkeys(datasets, SOON)

    def tick(self) -> None:
        for dataset, started in self._started.items():
            job, check = Job("refresh", dataset), last_check(dataset) or Check(started, [])
            gap = self._retry[dataset] if check.unfinished else EVERY
            # A download that ended with an earlier dashboard is taken up again at once.
            times = [started] if check.waiting else [started, check.at]
            if home.offline() or any(abs(now() - time) < gap for time in times):
                continue
            with contextlib.suppress(SpikerateError, OSError):  # the page will say what is wrong
                if not job.is_running() and read_contents(dataset).published:
                    self._started[dataset] = now()
                    self._retry[dataset] = min(2 * gap, EVERY) if check.unfinished else SOON
                    job.start(source="auto")


def _file(dataset: str) -> Path:
    return home.cache_folder("checks") / f"{dataset}.json"
