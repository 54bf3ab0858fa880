"""What the benchmarks share. Each module's `measure()` yields titles with lists of rows."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).resolve().parents[1]


def target(what, ours, peer, goal, met):
    return {"What": what, "Ours": ours, "Peer": peer, "Target": goal, "Met": "yes" if met else "NO"}


def markdown(rows):
    headers = list(dict.fromkeys(header for row in rows for header in row))
    lines = [headers, ["---"] * len(headers), *([row.get(h, "") for h in headers] for row in rows)]
    return "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines)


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
    megabytes: float
    output: str


def run(*arguments, status=0, **variables):
    """Time a fresh Python process from start to exit, and watch its resident memory."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began, peak = time.perf_counter(), 0
        command = [sys.executable, *map(str, arguments)]
        env = os.environ | {name: str(value) for name, value in variables.items()}
        process = psutil.Popen(command, stdout=output, stderr=errors, cwd=ROOT, env=env)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.005)
        seconds = time.perf_counter() - began
        output.seek(0), errors.seek(0)
        if process.returncode != status:
            raise subprocess.SubprocessError(errors.read().decode())
        return Run(seconds, peak / 1e6, output.read().decode())


def spikerate(*arguments):
    return run("-m", "spikerate", *arguments)


def best_time(work, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)
