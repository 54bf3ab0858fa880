"""Estimating the memory that a value holds, quickly, and so that shared parts can count once."""

import gc
import sys
from collections.abc import Mapping
from functools import lru_cache
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, Literal, NamedTuple

import numpy as np

_MANY = 32
_SAMPLE = 8
_SAMPLED_ROWS = 2000
_LARGE = 10_000


class Part(NamedTuple):
    """An array, table, long text or large collection. Holding it keeps its `id` from being reused."""

    value: object
    size: int


class Footprint(NamedTuple):
    """The bytes in small objects, and the `parts`, by `id`, that other values may hold too."""

    small: int
    parts: dict[int, Part]

    def beyond(self, counted: Mapping[int, Part]) -> int:
        """Its bytes, less those of the parts that are already counted."""
        return self.small + sum(part.size for at, part in self.parts.items() if at not in counted)


def footprint(value: object, known: Mapping[int, Part]) -> Footprint:
    """Of all that the value refers to. Parts that are `known` are not measured again."""
    return _walk([value], known, set())


def _walk(waiting: list[Any], known: Mapping[int, Part], seen: set[int]) -> Footprint:
    small, parts = 0, dict[int, Part]()
    while waiting:
        value = waiting.pop()
        if (at := id(value)) in seen or (kind := _kind(value.__class__)) == "code":
            continue
        seen.add(at)
        if kind == "array" and isinstance(value, np.ndarray) and isinstance(value.base, np.ndarray):
            waiting.append(value.base)  # a view keeps the whole array alive
        elif kind == "collection" and len(value) > _MANY:
            # What the first item shares with the others is counted once, and not for each of them.
            first = _walk([next(iter(_items(value)))], known, seen)
            small, parts = small + first.small, parts | first.parts
            parts[at] = known.get(at) or Part(value, _of_many(value, known, seen))
        elif kind == "array":
            parts[at] = known.get(at) or Part(value, _of_array(value, known, seen))
        elif (size := sys.getsizeof(value)) > _LARGE:
            parts[at] = Part(value, size)
        else:
            small += size
            waiting += gc.get_referents(value)
    return Footprint(small, parts)


@lru_cache(maxsize=1024)
def _kind(of: type) -> Literal["code", "collection", "array", "other"]:
    if issubclass(of, type | ModuleType | FunctionType | BuiltinFunctionType):
        return "code"
    if issubclass(of, list | tuple | dict | set | frozenset):
        return "collection"
    return "array" if hasattr(of, "memory_usage") or hasattr(of, "nbytes") else "other"


def _items(collection: Any) -> Any:
    return collection.values() if isinstance(collection, dict) else collection


def _of_many(collection: Any, known: Mapping[int, Part], seen: set[int]) -> int:
    """From a sample of the items."""
    step = len(collection) // _SAMPLE
    sample = list(_items(collection))[step::step]
    keys = list(collection)[step::step] if isinstance(collection, dict) else []
    each = _walk(sample + keys, known, seen).beyond({}) / len(sample)
    return sys.getsizeof(collection) + int(each * len(collection))


def _of_array(array: Any, known: Mapping[int, Part], seen: set[int]) -> int:
    """For those of NumPy, Arrow and pandas, whose objects and strings are measured in a sample."""
    if hasattr(type(array), "iloc"):
        step = len(array) // _SAMPLED_ROWS + 1
        return int(np.sum(array.iloc[::step].memory_usage(deep=True))) * step
    if isinstance(array, np.ndarray) and array.dtype == object and array.size > _MANY:
        return _of_many(array.ravel().tolist(), known, seen)
    return int(array.nbytes)
