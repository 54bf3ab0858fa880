"""What the benchmarks share. Each module's `measure()` yields titles with lists of rows."""

import itertools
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
    cpu_seconds: float


def run(*arguments, status=0, **variables):
    """Time a fresh Python process from start to exit, and watch its resident memory.

    Memory and CPU time include its children's. Windows does not report that CPU time.
    """
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        began, before, peak, children = time.perf_counter(), os.times(), 0, []
        command = [sys.executable, *map(str, arguments)]
        env = os.environ | {name: str(value) for name, value in variables.items()}
        process = psutil.Popen(command, stdout=output, stderr=errors, cwd=ROOT, env=env)
        for tick in itertools.count(1):
            if process.poll() is not None:
                break
            with suppress(psutil.Error):
                children = children if tick % 200 else process.children(recursive=True)
                peak = max(peak, sum(each.memory_info().rss for each in (process, *children)))
            time.sleep(0.005)
        seconds, after = time.perf_counter() - began, os.times()
        cpu_seconds = after.children_user - before.children_user
        cpu_seconds += after.children_system - before.children_system
        output.seek(0), errors.seek(0)
        if process.returncode != status:
            raise subprocess.SubprocessError(errors.read().decode())
        return Run(seconds, peak / 1e6, output.read().decode(), cpu_seconds)


def spikerate(*arguments):
    return run("-m", "spikerate", *arguments)


def best_time(work, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return min(times)
