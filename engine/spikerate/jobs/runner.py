"""Long work in a child process, watched through a file so that it survives a page reload.

A job is named by its task and dataset. The child holds a lock under that name while it lives, so
the same job never runs twice at once, and it ends when the process that started it does.
"""

import json
import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Literal

from filelock import FileLock, Timeout
from pydantic import Field, TypeAdapter

from spikerate.common import home
from spikerate.common.errors import SpikerateError
from spikerate.common.files import read_replaced, write_atomically
from spikerate.common.progress import Progress


@dataclass(frozen=True)
class Status:
    """`step` is what is being done or, once the job has ended, what there is to say about it."""

    state: Literal["running", "done", "failed", "cancelled"]
    step: str
    fraction: Annotated[float, Field(ge=0, le=1)]
    options: dict[str, Any]


_STATUS = TypeAdapter(Status)


@dataclass(frozen=True)
class Job:
    task: str
    dataset: str

    def path(self, suffix: str) -> Path:
        return home.cache_folder("jobs") / f"{self.task}-{self.dataset}.{suffix}"

    def start(self, **options: Any) -> bool:
        """Start the job, and return once it is under way. False if it was running already."""
        if self.is_running():
            return False
        # A forked child would hang once its parent has used JAX, so this is a fresh interpreter.
        command = [sys.executable, "-P", "-m", "spikerate.worker.tasks"]
        with self.path("log").open("ab") as log:
            child = subprocess.Popen(
                [*command, self.task, self.dataset, json.dumps(options), str(os.getpid())],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
            )
        assert child.stdout
        answer = child.stdout.readline().strip()
        threading.Thread(target=child.communicate, daemon=True).start()  # reaps it when it ends
        if not answer:
            raise SpikerateError(f"The {self.task} could not start. See {self.path('log')}.")
        return answer == b"started"

    def run(self, progress: Progress, **options: Any) -> None:
        """Start the job and wait for it."""
        if not self.start(**options):
            running = self.status()
            if running is None or running.options != options:
                raise SpikerateError(
                    f"Another {self.task} of {self.dataset!r} is running. Wait for it to finish, "
                    "or cancel it on the Data page."
                )
        while (status := self.status()) and status.state == "running":
            progress(status.step, status.fraction)
            time.sleep(0.1)
        if status and status.state != "done":
            raise SpikerateError(status.step)

    def status(self) -> Status | None:
        """None if the job has never been started."""
        status = self._read()
        if status and status.state == "running" and not self._locked():
            status = self._read()  # it may have finished between the two looks
            if status and status.state == "running":
                stopped = f"The {self.task} was stopped before it finished. Start it again."
                return replace(status, state="failed", step=stopped)
        return status

    def is_running(self) -> bool:
        status = self.status()
        return status is not None and status.state == "running"

    def cancel(self) -> None:
        self.path("cancel").touch()

    def publish(self, status: Status) -> None:
        status = replace(status, fraction=min(1.0, max(0.0, float(status.fraction))))
        write_atomically(self.path("json"), json.dumps(vars(status)).encode())

    def _read(self) -> Status | None:
        try:
            return _STATUS.validate_json(read_replaced(self.path("json")), strict=True)
        except (OSError, ValueError):
            return None

    def _locked(self) -> bool:
        try:
            # Others who ask the same question hold the lock too, but only for an instant.
            with FileLock(self.path("lock")).acquire(timeout=0.03, poll_interval=0.005):
                return False
        except Timeout:
            return True
