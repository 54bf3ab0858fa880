"""Remembering computed arrays under `cache/`. A missing or damaged entry is computed again.

joblib and diskcache would do the storing, but both unpickle what they find, return wrong numbers
from a damaged entry and raise on a damaged index. Guarding them takes more code than this.
"""

import contextlib
import hashlib
import io
import threading
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache, cached

from spikerate.common import home
from spikerate.common.files import write_atomically

MOST_BYTES = 200_000_000
MOST_FILES = 2000


def key_of(*ingredients: object) -> str:
    """A name for the result of everything listed. Their `repr` must be complete and stable."""
    return hashlib.blake2b(repr(ingredients).encode(), digest_size=16).hexdigest()


def recall(topic: str, key: str) -> dict[str, Any] | None:
    try:
        content = (home.cache_folder(topic) / f"{key}.npz").read_bytes()
    except OSError:
        return None
    if content[-4:] != _checksum(key, memoryview(content)[:-4]):
        return None
    with np.load(io.BytesIO(content)) as stored:
        return dict(stored)


# Threads that want the same key wait for the first and read its file, so nothing stays in memory.
@cached(LRUCache(0), key=lambda topic, key, compute: (topic, key), condition=threading.Condition())
def remember(topic: str, key: str, compute: Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
    """The arrays kept under this key, computed first if need be."""
    if (arrays := recall(topic, key)) is not None:
        return arrays
    arrays = {name: np.asarray(value) for name, value in compute().items()}
    content = io.BytesIO()
    np.savez(content, **arrays)
    content.write(_checksum(key, content.getvalue()))
    with contextlib.suppress(OSError):  # a full disk costs time, not the answer
        folder = home.cache_folder(topic)
        write_atomically(folder / f"{key}.npz", content.getvalue())
        _trim(folder)
    return arrays


def _checksum(key: str, content: bytes | memoryview) -> bytes:
    """It ends each file. It covers the key, so another entry's sound arrays do not pass for these."""
    return zlib.crc32(content, zlib.crc32(key.encode())).to_bytes(4)


def _trim(folder: Path) -> None:
    entries = [(path.stat(), path) for path in folder.glob("*.npz")]
    entries.sort(key=lambda entry: entry[0].st_mtime_ns, reverse=True)
    size = 0
    for count, (status, path) in enumerate(entries):
        size += status.st_size
        if count and (size > MOST_BYTES or count >= MOST_FILES):
            path.unlink(missing_ok=True)
