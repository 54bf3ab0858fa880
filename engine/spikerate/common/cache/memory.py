"""The caches in memory, which share one budget of bytes. `memo` has those on disk."""

import functools
import itertools
import threading
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, ParamSpec, TypeVar, cast

from cachetools import LRUCache, cached
from cachetools.keys import hashkey

from spikerate.common.cache.sizes import Footprint, Part, footprint

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Shelf(NamedTuple):
    """One cache, of at `most` that many entries."""

    owner: Hashable
    most: int
    essential: bool = False


@dataclass(eq=False)
class _Entry:
    shelf: Shelf
    key: Hashable
    value: Any
    used_at: int
    size: Footprint


class Store:
    """When the entries' keys and values pass `budget` bytes, those that were idle longest go.

    An array or table that several entries hold counts once. The newest entry always stays. So does
    the last one used of an `essential` shelf, which is charged at most half of the budget: a dataset
    that is larger than the budget must not be read again at every question.
    """

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._entries: dict[tuple[Shelf, Hashable], _Entry] = {}
        self._parts: dict[int, Part] = {}
        self._clock, self._measured_at = itertools.count(), 0
        self._lock = threading.Lock()

    def get(self, shelf: Shelf, key: Hashable) -> Any:
        """None for what was never put, or has gone."""
        with self._lock:
            if (entry := self._entries.get((shelf, key))) is None:
                return None
            entry.used_at = next(self._clock)
            return entry.value

    def put(self, shelf: Shelf, key: Hashable, value: object) -> None:
        with self._lock:
            self._entries.pop((shelf, key), None)
            entry = _Entry(shelf, key, value, next(self._clock), Footprint(0, {}))
            self._entries[shelf, key] = entry
            self._measure()
            self._trim()

    def drop(self, shelf: Shelf, unwanted: Callable[[Any], bool]) -> None:
        """Free the entries with these keys now, ahead of their turn."""
        with self._lock:
            for place in [at for at in self._entries if at[0] == shelf and unwanted(at[1])]:
                del self._entries[place]
            self._trim()

    def _measure(self) -> None:
        """Values work some things out only when asked, so any that was used may have grown."""
        for entry in self._entries.values():
            if entry.used_at >= self._measured_at:
                entry.size = footprint((entry.key, entry.value), self._parts)
                self._parts |= entry.size.parts
        self._measured_at = max(entry.used_at for entry in self._entries.values())

    def _trim(self) -> None:
        recent = sorted(self._entries.values(), key=lambda entry: -entry.used_at)
        essential = [entry for entry in recent if entry.shelf.essential][:1]
        room, counts, self._parts = self.budget, Counter[Shelf](), {}
        for entry in dict.fromkeys([*essential, *recent]):
            size = entry.size.beyond(self._parts)
            size = min(size, self.budget // 2) if entry in essential else size
            if entry is recent[0] or (size <= room and counts[entry.shelf] < entry.shelf.most):
                room -= size
                counts[entry.shelf] += 1
                self._parts |= entry.size.parts
            else:
                del self._entries[entry.shelf, entry.key]


STORE = Store(250_000_000)


def kept(
    most: int, *, essential: bool = False
) -> Callable[[Callable[Arguments, Value]], Callable[Arguments, Value]]:
    """Keep a function's results for the last `most` sets of arguments, as far as the budget allows."""

    def decorate(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
        shelf = Shelf(function, most, essential)

        # Threads that want the same result wait for the first, and then find it in the store.
        @cached(LRUCache(0), condition=threading.Condition())
        @functools.wraps(function, updated=())
        def recalled(*arguments: Any, **options: Any) -> Any:
            key = hashkey(*arguments, **options)
            if (found := STORE.get(shelf, key)) is None:
                STORE.put(shelf, key, found := (function(*arguments, **options),))
            return found[0]

        return cast(Callable[Arguments, Value], recalled)

    return decorate
