"""The caches in memory, each bounded by its number of entries. `disk` has those on disk."""

import threading
from collections.abc import Callable, Hashable
from typing import ParamSpec, TypeVar

from cachetools import LRUCache, cached, keys

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_CLEARERS: list[Callable[[], None]] = []


def kept(most: int) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Keep a function's results for the last `most` sets of arguments.

    Threads that want the same missing result wait for the first to work it out. The keyword
    `progress` changes no result, so it is no part of the key.
    """

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        recalled = cached(LRUCache(most), _key, condition=threading.Condition())(function)
        _CLEARERS.append(recalled.cache_clear)
        return recalled

    return decorate


def _key(*arguments: Hashable, progress: object = None, **named: Hashable) -> Hashable:
    return keys.hashkey(*arguments, **named)


def forget_all() -> None:
    """Empty every cache. One that is seldom used would otherwise hold old results for ever."""
    for clear in _CLEARERS:
        clear()
