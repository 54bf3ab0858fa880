"""The child process of a job: `python -m spikerate.worker.tasks TASK DATASET OPTIONS`."""

import contextlib
import json
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any, NoReturn

import psutil
from filelock import FileLock, Timeout

from spikerate.common.errors import SpikerateError
from spikerate.common.progress import Progress
from spikerate.jobs.runner import Job, Status


def _fit(
    dataset: str,
    progress: Progress,
    *,
    layers: list[str],
    as_of: str,
    method: str,
    priors: dict[str, float] | None = None,
    official: bool = False,
) -> str:
    from spikerate.ingest.first_use import open_contents
    from spikerate.worker.fit import fit_and_store

    day = date.fromisoformat(as_of) if as_of else None
    data = open_contents(dataset, official=official).with_priors(priors or {})
    fit_and_store(data, tuple(layers), day, method, progress)
    return "The fit is ready."


def _study(dataset: str, progress: Progress, *, key: str, official: bool = False) -> str:
    from spikerate.ingest.first_use import open_contents
    from spikerate.study.rerun import fit_study

    fit_study(open_contents(dataset, official=official).panel, progress)
    return "The study is ready."


def _refresh(dataset: str, progress: Progress, *, source: str) -> str:
    from spikerate.ingest.refresh import refresh

    return refresh(dataset, source, progress=progress, early=True).message


TASKS: dict[str, Callable[..., str]] = {"fit": _fit, "study": _study, "refresh": _refresh}


class _Worker:
    def __init__(self, job: Job, options: dict[str, Any], parent: int) -> None:
        self.job, self.parent = job, parent
        self.status = Status("running", "Starting", 0.0, options)
        self.publishing = threading.Lock()

    def report(self, step: str, fraction: float) -> None:
        with self.publishing, contextlib.suppress(PermissionError):  # the next report will do
            self.job.publish(replace(self.status, step=step, fraction=fraction))

    def end(self, state: Any, message: str) -> NoReturn:
        """Leave at once. A write cut short here is a draft, so the stored data stays whole."""
        with self.publishing, contextlib.suppress(OSError):
            self.job.publish(replace(self.status, state=state, step=message, fraction=1.0))
            os._exit(0)
        os._exit(1)

    def watch_for_cancel(self) -> None:
        while not self.job.path("cancel").exists():
            time.sleep(0.1)
        self.end("cancelled", f"The {self.job.task} was cancelled.")

    def watch_parent(self) -> None:
        """By polling: on Windows, a thread blocked on a pipe hangs NumPy's import (numpy#24290)."""
        with contextlib.suppress(psutil.NoSuchProcess):
            parent = psutil.Process(self.parent)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        self.end("cancelled", f"The {self.job.task} ended with the program that started it.")

    def work(self) -> NoReturn:
        try:
            message = TASKS[self.job.task](self.job.dataset, self.report, **self.status.options)
        except SpikerateError as error:
            self.end("failed", str(error))
        except Exception as error:
            traceback.print_exc()
            log = self.job.path("log")
            self.end("failed", f"The {self.job.task} failed ({error!r}). Details are in {log}.")
        self.end("done", message)


def main(task: str, dataset: str, options: str, parent: str) -> None:
    job = Job(task, dataset)
    lock = FileLock(job.path("lock"))
    try:
        lock.acquire(timeout=0.3, poll_interval=0.005)
    except Timeout:
        print("busy", flush=True)
        return
    job.path("cancel").unlink(missing_ok=True)
    worker = _Worker(job, json.loads(options), int(parent))
    worker.report("Starting", 0.0)
    print("started", flush=True)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    if hasattr(os, "nice"):
        os.nice(5)  # pages stay quick while a fit has every core
    for watch in (worker.watch_for_cancel, worker.watch_parent):
        threading.Thread(target=watch, daemon=True).start()
    worker.work()


if __name__ == "__main__":
    main(*sys.argv[1:])
