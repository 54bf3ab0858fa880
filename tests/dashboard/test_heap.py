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


def test_a_cycle_is_freed_although_few_objects_are_made():
    done = subprocess.run([sys.executable, "-c", CYCLE], capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == ("None", "")
