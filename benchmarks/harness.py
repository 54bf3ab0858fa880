"""What the benchmarks share. Each module's `measure()` yields `Speed`s, or titles with rows."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]


class Speed(NamedTuple):
    """A row of the table of speeds, which is found by `what`."""

    what: str
    ours: str
    peer: str
    target: str
    met: bool

    @classmethod
    def of(cls, what, ours, peer, unit, most):
        """Two times, of which ours should be at `most` this multiple of the peer's."""
        shown = f"{ours:,.0f} {unit} ({ours / peer:.2f}×)"
        return cls(what, shown, f"{peer:,.0f} {unit}", f"at most {most}×", ours <= most * peer)


def line(cells):
    return f"| {' | '.join(map(str, cells))} |"


def markdown(rows):
    headers = list(rows[0])
    return "\n".join(map(line, [headers, ["---"] * len(headers), *(row.values() for row in rows)]))


@contextmanager
def scratch_home():
    """An empty home, so that nothing is cached and no one's data is touched."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        before = os.environ.get("SPIKERATE_HOME")
        os.environ["SPIKERATE_HOME"] = folder
        try:
            yield Path(folder)
        finally:
            os.environ["SPIKERATE_HOME"] = before or ""


def here():
    return Path(os.environ["SPIKERATE_HOME"])


class Run(NamedTuple):
    seconds: float
    output: str


def run(*arguments):
    """Time a fresh Python process from start to exit."""
    command, began = [sys.executable, *map(str, arguments)], time.perf_counter()
    done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=ROOT, check=False)
    if done.returncode:
        raise subprocess.SubprocessError(done.stderr)
    return Run(time.perf_counter() - began, done.stdout)


def best_time(work, repeats=3, clock=time.perf_counter):
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)
