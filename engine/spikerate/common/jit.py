"""Numba compilation, cached on disk so that it happens once for each version of the source."""

import ast
import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a loop over flat arrays. It releases the GIL, so one visitor never blocks another."""
    # Numba compiles in the helpers and constants of other files, but notices edits only to the
    # function's own. It files compiled code by name, so the name must change with any of them.
    function.__qualname__ += f"_{_source_digest(function.__module__)}"
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Numba found no folder that it may write to
        return cast(Function, numba.njit(**options)(function))


def inlined(function: Function) -> Function:
    """A helper that is compiled into its callers, so passing it arrays costs nothing."""
    return cast(Function, numba.njit(inline="always", error_model="numpy")(function))


@cache
def _source_digest(module: str) -> str:
    """A hash of the module and of all in its package that it imports, directly or not."""
    root = Path(sys.modules[module.partition(".")[0]].__path__[0]).parent
    digest, modules = hashlib.blake2b(digest_size=6), [module]
    for name in modules:
        source, imported = _read(root / f"{name.replace('.', '/')}.py")
        digest.update(source)
        modules += [
            each for each in imported if each not in modules and _same_package(each, module)
        ]
    return digest.hexdigest()


def _same_package(one: str, other: str) -> bool:
    return one.partition(".")[0] == other.partition(".")[0]


@cache
def _read(file: Path) -> tuple[bytes, list[str]]:
    """A file's source, if it exists, and every name that it imports that could be a module."""
    source = file.read_bytes() if file.is_file() else b""
    names: list[str] = []
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module:
            names += [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return source, names
