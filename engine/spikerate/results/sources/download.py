"""Fetching one file, from the web or from the mirror that stands in for it."""

import contextlib
import hashlib
from importlib.metadata import version
from pathlib import Path

import httpx
from tenacity import retry, retry_if_exception, stop_after_attempt, wait_exponential

from spikerate.common import home
from spikerate.common.errors import UnavailableError
from spikerate.common.files import write_atomically

USER_AGENT = f"spikerate/{version('spikerate')} (open forecaster of pro Valorant)"
TIMEOUT = httpx.Timeout(30, connect=5)


def fetch(origin: str, path: str, *, sha256: str | None = None, limit: int = 50_000_000) -> bytes:
    """The file at `origin/path`, or at `path` in the mirror when one is set.

    A file with a checksum is checked against it, and kept in the cache once downloaded.
    """
    base = home.mirror() or origin
    if not base.startswith(("http://", "https://")):
        return _checked(_read(Path(base) / path), sha256, f"{base}/{path}")
    with contextlib.suppress(OSError):
        if sha256 and _digest(content := _kept(sha256).read_bytes()) == sha256:
            return content
    if home.offline():
        raise UnavailableError("SPIKERATE_OFFLINE is set, so nothing is downloaded. Unset it.")
    url = f"{base.rstrip('/')}/{path}"
    try:
        content = _checked(_get(url, limit), sha256, url)
    except (httpx.HTTPError, httpx.InvalidURL) as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise UnavailableError(
            f"Could not download {url} ({cause}). Check the connection and try again."
        ) from error
    if sha256:
        with contextlib.suppress(OSError):  # keeping it only saves a second download
            write_atomically(_kept(sha256), content)
    return content


def is_passing(error: BaseException) -> bool:
    """Whether a failed request is worth repeating."""
    if isinstance(error, httpx.HTTPStatusError):
        return error.response.status_code == 429 or error.response.is_server_error
    return isinstance(error, httpx.TransportError)


@retry(
    retry=retry_if_exception(is_passing),
    stop=stop_after_attempt(3),
    wait=wait_exponential(multiplier=0.4),
    reraise=True,
)
def _get(url: str, limit: int) -> bytes:
    headers = {"User-Agent": USER_AGENT}
    # With a mirror set nothing else may be contacted, not even through a redirect.
    follow = home.mirror() is None
    with httpx.stream("GET", url, headers=headers, timeout=TIMEOUT, follow_redirects=follow) as got:
        got.raise_for_status()
        content = bytearray()
        for chunk in got.iter_bytes():
            content += chunk
            if len(content) > limit:
                raise UnavailableError(f"{url} is far larger than expected. Try again later.")
    return bytes(content)


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UnavailableError(
            f"Could not read {path} ({error.strerror}). Check SPIKERATE_MIRROR."
        ) from error


def _kept(sha256: str) -> Path:
    return home.cache_folder("downloads") / sha256


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _checked(content: bytes, sha256: str | None, where: str) -> bytes:
    if sha256 and _digest(content) != sha256:
        raise UnavailableError(
            f"{where} does not match its checksum, so it is corrupt or was changed. "
            "Try again, or use another mirror."
        )
    return content
