"""Handing freed memory back to the system.

Streamlit runs every rerun in a new thread. glibc gives threads heaps of their own and keeps what they
free, which is most of what an idle server would otherwise hold. Other allocators are left alone.
"""

import ctypes
import gc
import platform

import pyarrow

_M_ARENA_MAX = -8
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # its own would keep a second set
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release(*, collect: bool) -> None:
    """A full collection takes longer than a quick rerun does, so ask for one only after slow ones."""
    if collect:
        gc.collect()
    if _GLIBC:
        _GLIBC.malloc_trim(0)
