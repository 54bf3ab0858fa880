"""Keeping the server's size close to what it uses."""

import ctypes
import gc
import platform
import threading
import time
from collections.abc import Callable

from spikerate.common.names import forget_folded

_M_ARENA_MAX = -8
_SECONDS_APART = 1
_WORK_PER_COLLECTION = 20


def keep_small() -> None:
    """Call this before any other thread starts.

    glibc gives each thread a heap of its own and keeps what was freed there, and Streamlit draws
    every page in a new thread. Windows and macOS hand large blocks back unasked.
    """
    import pyarrow as pa

    pa.set_memory_pool(pa.system_memory_pool())
    libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
    if libc:
        libc.mallopt(_M_ARENA_MAX, 1)
    hand_back = libc.malloc_trim if libc else lambda _: None
    threading.Thread(target=_tidy, args=[hand_back], daemon=True).start()


def _tidy(hand_back: Callable[[int], object]) -> None:
    """Python collects by the count of new objects, so it is slow to free a few large tables that
    refer to each other. Here it collects once the server has worked enough to make up for it."""
    due = 0.0
    while True:
        time.sleep(_SECONDS_APART)
        # Python gives memory back a megabyte at a time, and one remembered name holds all of that.
        forget_folded()
        if time.process_time() > due:
            began = time.thread_time()
            gc.collect()
            due = time.process_time() + _WORK_PER_COLLECTION * (time.thread_time() - began)
        hand_back(0)
