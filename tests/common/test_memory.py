"""The caches in memory."""

import threading
import time
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np

import spikerate
from spikerate.common import names
from spikerate.common.cache.memory import kept


def test_the_idlest_entry_goes_first():
    arrays = kept(2)(lambda n: np.zeros(n))
    first, second = weakref.ref(arrays(1)), weakref.ref(arrays(2))
    arrays(1), arrays(3)
    assert first() is arrays(1) and second() is None


def test_what_was_made_of_a_dataset_goes_once_the_dataset_changes(write):
    def imported(dataset, rival):
        sheet = write(f"{rival}.csv", f"date,team1,team2,winner\n2026-01-01,Guests,{rival},1")
        spikerate.import_results(sheet, dataset)
        return spikerate.load(dataset).panel

    imported("other", "Owls")
    seldom_used = kept(9)(lambda panel: np.zeros(len(panel.teams)))
    answer = weakref.ref(seldom_used(imported("club", "Hosts")))
    assert spikerate.load("other").panel.teams and spikerate.load("club").panel.teams
    assert answer() is not None
    imported("club", "Larks")
    assert answer() is None


def test_threads_wait_for_the_one_that_is_working_a_result_out():
    workers = []

    @kept(1)
    def slow():
        workers.append(threading.get_ident())
        time.sleep(0.05)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda _: slow(), range(4))) == [None] * 4
    assert len(workers) == 1


def test_folding_long_cells_keeps_none_of_them():
    tracemalloc.start()
    lengths = {len(names.fold(f"{n:04}" * 1000)) for n in range(200)}
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert lengths == {4000} and held < 100_000
