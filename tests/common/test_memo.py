import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from spikerate.common.cache import disk


def test_threads_that_want_the_same_arrays_compute_them_once():
    calls = []

    def compute():
        calls.append(1)
        time.sleep(0.05)
        return {"x": [1, 2]}

    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda _: disk.remember("topic", "key", compute), range(6)))
    assert [each["x"].tolist() for each in found] == [[1, 2]] * 6
    assert len(calls) == 1


def test_a_failure_is_not_remembered_and_a_deleted_file_is_made_again(home):
    with pytest.raises(ZeroDivisionError):
        disk.remember("topic", "key", lambda: {"x": 1 / 0})
    assert disk.remember("topic", "key", lambda: {"x": 1})["x"] == 1
    (home / "cache" / "topic" / "key.npz").unlink()
    assert disk.remember("topic", "key", lambda: {"x": 2})["x"] == 2
