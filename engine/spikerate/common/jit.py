"""Numba compilation. It is cached beside Python's own bytecode, so it happens once per install."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a loop over flat arrays. It releases the GIL, so one visitor never blocks another."""
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inlined(function: Function) -> Function:
    """A helper that is compiled into its callers, so passing it arrays costs nothing."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))
