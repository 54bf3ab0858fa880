"""Remembering computed arrays under `cache/`. A missing or damaged entry is computed again."""

import contextlib
import hashlib
import io
import threading
import zipfile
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
        with np.load(io.BytesIO(content)) as stored:
            return dict(stored)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        return None


# Threads that want the same key wait for the first and read its file, so nothing stays in memory.
@cached(LRUCache(0), key=lambda topic, key, compute: (topic, key), condition=threading.Condition())
def remember(topic: str, key: str, compute: Callable[[], Mapping[str, Any]]) -> dict[str, Any]:
    """The arrays kept under this key, computed first if need be."""
    if (arrays := recall(topic, key)) is not None:
        return arrays
    arrays = {name: np.asarray(value) for name, value in compute().items()}
    content = io.BytesIO()
    np.savez(content, **arrays)
    with contextlib.suppress(OSError):  # a full disk costs time, not the answer
        folder = home.cache_folder(topic)
        write_atomically(folder / f"{key}.npz", content.getvalue())
        _trim(folder)
    return arrays


def _trim(folder: Path) -> None:
    entries = [(path.stat(), path) for path in folder.glob("*.npz")]
    entries.sort(key=lambda entry: entry[0].st_mtime_ns, reverse=True)
    size = 0
    for count, (status, path) in enumerate(entries):
        size += status.st_size
        if count and (size > MOST_BYTES or count >= MOST_FILES):
            path.unlink(missing_ok=True)
