"""Who owns the dashboard. The owner's link holds a key, which their browser keeps as a cookie."""

import contextlib
import hashlib
import hmac
import os
import secrets
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from spikerate.common import home

KEY = "key"
"""Its name in the owner's link."""

SERVED, ALLOW_WRITES = "SPIKERATE_DATASET", "SPIKERATE_ALLOW_WRITES"

_KEY_BYTES = 24


def key() -> str:
    """It is kept beside the datasets, so the link outlasts a restart."""
    return _key_in(home.root() / "data" / "owner.key")


def owners_link(url: str) -> str:
    return f"{url}/?{KEY}={key()}"


def is_key(text: str) -> bool:
    return hmac.compare_digest(text.encode(errors="replace"), key().encode())


def cookie_name() -> str:
    """A browser sends a cookie to every port of a host, so each home needs a name of its own."""
    return f"spikerate_{hashlib.sha256(key().encode()).hexdigest()[:8]}"


def admits(cookies: Mapping[str, str]) -> bool:
    """Whether a browser with these cookies may act as the owner."""
    return os.environ.get(ALLOW_WRITES) == "1" or is_key(cookies.get(cookie_name(), ""))


def named() -> list[str]:
    """The stored datasets that the server was started with."""
    stored = home.datasets()
    return [name for name in dict.fromkeys(os.environ.get(SERVED, "").split()) if name in stored]


def served() -> list[str]:
    """The datasets that visitors see. Unless any are named, that is one of the built-in ones."""
    if SERVED in os.environ:
        return named()
    return [name for name in home.datasets() if name in (home.REAL, home.DEMO)][:1]


@cache
def _key_in(file: Path) -> str:
    """Where the file cannot be read or written, the key lasts as long as the server."""
    with contextlib.suppress(OSError, ValueError):
        if len(stored := bytes.fromhex(file.read_text(encoding="ascii"))) >= _KEY_BYTES:
            return stored.hex()
    made = secrets.token_hex(_KEY_BYTES)
    with contextlib.suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.unlink(missing_ok=True)
        file.touch(mode=0o600)
        file.write_text(made, encoding="ascii")
    return made
