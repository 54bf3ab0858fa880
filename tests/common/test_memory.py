"""The budget of the caches in memory, against what Python's own tracing finds to be held."""

import itertools
import threading
import time
import tracemalloc
import weakref
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from spikerate.common import names
from spikerate.common.cache import memory
from spikerate.common.cache.memory import Shelf, Store, kept
from spikerate.common.cache.sizes import footprint

MB = 1_000_000


@pytest.fixture(autouse=True)
def _small_budget(monkeypatch):
    monkeypatch.setattr(memory, "STORE", Store(10 * MB))


def block(megabytes):
    return np.zeros(int(megabytes * MB), np.uint8)


def traced(work):
    """What the work returns, and the bytes that it leaves allocated."""
    tracemalloc.start()
    try:
        return work(), tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()


class Lazy:
    @cached_property
    def table(self):
        return block(3)


@pytest.mark.parametrize(
    "make",
    [
        lambda: block(2)[:10],
        lambda: {(n, n + 1): n / 3 for n in range(20_000)},
        lambda: [(f"team {n}", [n / 2] * 5) for n in range(10_000)],
        lambda: [np.zeros(1000) for _ in range(200)],
        lambda: [block(2)] * 1000,
        lambda: pd.DataFrame({"name": pd.Series(map(str, range(30_000)), dtype=object), "x": 1.0}),
    ],
)
def test_a_footprint_is_close_to_what_was_allocated(make):
    value, allocated = traced(make)
    assert footprint(value, {}).beyond({}) == pytest.approx(allocated, rel=0.25)


def test_an_uploaded_table_counts_its_arrow_columns():
    columns = {"team": pa.chunked_array([["x" * 1000] * 1000])}
    assert footprint(columns, {}).beyond({}) == pytest.approx(MB, rel=0.05)


def test_caches_share_one_budget_which_counts_keys_and_what_values_work_out_later():
    arrays, lengths = kept(100)(lambda n: block(1)), kept(100)(len)
    lazy = kept(100)(lambda n: Lazy())

    def click():
        for n in range(30):
            assert lazy(n).table.size and arrays(n).size and lengths(bytes([n]) * MB)

    assert 7 * MB < traced(click)[1] < 10.2 * MB


def test_the_idlest_entry_goes_first_by_bytes_and_by_count():
    for arrays in (kept(100)(lambda n: block(4)), kept(2)(lambda n: block(0))):
        first, second = weakref.ref(arrays(1)), weakref.ref(arrays(2))
        arrays(1), arrays(3)
        assert first() is arrays(1) and second() is None


def test_dropped_entries_are_freed_and_the_others_stay():
    ours, other = Shelf("ours", 9), Shelf("other", 9)
    for shelf, key in itertools.product((ours, other), (1, 2)):
        memory.STORE.put(shelf, key, block(1))
    held = [weakref.ref(memory.STORE.get(*at)) for at in itertools.product((ours, other), (1, 2))]
    memory.STORE.drop(ours, lambda key: key == 2)
    assert [each() is None for each in held] == [False, True, False, False]


def test_what_entries_share_counts_once():
    shared = block(8)
    views = kept(100)(lambda n: [shared[n:]])
    made = [views(n) for n in range(20)]
    assert all(views(n) is each for n, each in enumerate(made))


def test_a_dataset_beyond_the_budget_stays_and_leaves_room_for_its_answers():
    datasets, answers = kept(3, essential=True)(lambda n: block(30)), kept(9)(lambda n: block(2))
    old, current = weakref.ref(datasets(1)), datasets(2)
    first = answers(1)
    answers(2)
    assert old() is None and datasets(2) is current and answers(1) is first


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
    lengths, held = traced(lambda: {len(names.fold(f"{n:04}" * 1000)) for n in range(200)})
    assert lengths == {4000} and held < MB / 10
