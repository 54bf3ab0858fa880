"""Numba compilation, cached under `cache/kernels`."""

import contextlib
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

from spikerate import home

Function = TypeVar("Function", bound=Callable[..., Any])

if not numba.config.CACHE_DIR:
    # On a read-only home Numba falls back to a folder of its own.
    with contextlib.suppress(OSError):
        numba.config.CACHE_DIR = str(home.cache_folder("kernels"))


def kernel(function: Function) -> Function:
    """Compile a loop over flat arrays. It releases the GIL, so one visitor never blocks another."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
