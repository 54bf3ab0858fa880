"""Taking turns, so that visitors who want the same uncached thing work it out once between them."""

import threading
from collections.abc import Hashable
from weakref import WeakValueDictionary

_LOCKS: "WeakValueDictionary[Hashable, threading.RLock]" = WeakValueDictionary()
_GUARD = threading.Lock()


def turn_for(*key: Hashable) -> "threading.RLock":
    """A lock shared by everyone who holds or awaits one under this key."""
    with _GUARD:
        return _LOCKS.setdefault(key, threading.RLock())
