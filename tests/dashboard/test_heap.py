"""In a process of its own, since it changes how that process allocates."""

import subprocess
import sys

CYCLE = """
import time, weakref
from spikerate.dashboard import heap

class Table:
    pass

heap.keep_small()
table = Table()
table.itself, freed = table, weakref.ref(table)
del table
deadline = time.monotonic() + 60
while freed() and time.monotonic() < deadline:
    pass
print(freed())
"""
NAMES = """
import time, psutil
from spikerate.common.names import fold
from spikerate.dashboard import heap

heap.keep_small()
size = lambda: psutil.Process().memory_info().rss / 1e6
before = size()
rows = [(fold(f"Player {row // 200}"), row, row / 2) for row in range(2_000_000)]
taken = size() - before
del rows
deadline = time.monotonic() + 30
while size() - before > taken / 4 and time.monotonic() < deadline:
    time.sleep(0.1)
print((size() - before) / taken)
"""


def test_the_names_of_a_sheet_do_not_keep_its_memory():
    done = subprocess.run([sys.executable, "-c", NAMES], capture_output=True, text=True)
    assert float(done.stdout) <= 0.25, done.stderr


def test_a_cycle_is_freed_although_few_objects_are_made():
    done = subprocess.run([sys.executable, "-c", CYCLE], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("None", "")
