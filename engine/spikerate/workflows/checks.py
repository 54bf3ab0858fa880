"""What each source said when it was last checked, and when to check again."""

import contextlib
import json
from collections.abc import Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from spikerate.common import home
from spikerate.common.dates import now
from spikerate.common.errors import SpikerateError
from spikerate.common.files import write_atomically
from spikerate.common.words import counted
from spikerate.workflows.contents import read_contents
from spikerate.workflows.jobs import Job

EVERY = timedelta(hours=3)


class Report(NamedTuple):
    """One source in one refresh. `added` counts maps, and `fixtures` the matches that it lists.

    One that is not `reached` and has no `problem` was not asked, as its pinned files were here.
    """

    name: str
    reached: bool
    added: int = 0
    fixtures: int = 0
    problem: str | None = None

    @property
    def outcome(self) -> str:
        if self.problem and not self.reached:
            return f"Not reached. {self.problem}"
        how = "Reached" if self.reached else "Not asked, as its files are already here"
        maps = counted(self.added, "new map") if self.added else "No new maps"
        listed = f", {counted(self.fixtures, 'fixture')}" * bool(self.fixtures)
        return f"{how}. {maps}{listed}. {self.problem or ''}".strip()

    def __str__(self) -> str:
        return f"{self.name.capitalize()}: {self.outcome}"


class Check(NamedTuple):
    at: datetime
    sources: list[Report]


def last_check(dataset: str) -> Check | None:
    try:
        at, sources = json.loads(_file(dataset).read_bytes())
        return Check(datetime.fromisoformat(at), [Report(*each) for each in sources])
    except (OSError, ValueError, TypeError):
        return None


def note_check(dataset: str, sources: Sequence[Report]) -> None:
    """It goes in the cache, so that a check that brings nothing leaves the dataset's file alone."""
    with contextlib.suppress(OSError):
        write_atomically(_file(dataset), json.dumps([now().isoformat(), sources]).encode())


class Schedule:
    """Starts a refresh of a running dashboard's pro results whenever one is due."""

    def __init__(self, *datasets: str) -> None:
        self._started = dict.fromkeys(datasets, datetime.min)

    def tick(self) -> None:
        for dataset, started in self._started.items():
            checked = check.at if (check := last_check(dataset)) else started
            if home.offline() or any(abs(now() - time) < EVERY for time in (started, checked)):
                continue
            with contextlib.suppress(SpikerateError, OSError):  # the page will say what is wrong
                if read_contents(dataset).published:
                    self._started[dataset] = now()
                    Job("refresh", dataset).start(source="auto")


def _file(dataset: str) -> Path:
    return home.cache_folder("checks") / f"{dataset}.json"
