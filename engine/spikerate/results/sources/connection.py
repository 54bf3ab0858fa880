"""What every request shares: the HTTP client, what a stall is, and a server's wish for a pause."""

import re
import ssl
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import httpx
import truststore
from socksio import SOCKSError

from spikerate.common import home
from spikerate.common.errors import UnavailableError

USER_AGENT = f"spikerate/{version('spikerate')} (open forecaster of pro Valorant)"
STALL_SECONDS, STALL_BYTES = 20.0, 1000
"""A download has stalled once this long brings fewer bytes. Nothing else limits its time."""

TIMEOUT = httpx.Timeout(STALL_SECONDS, connect=10)
FAULTS = (httpx.HTTPError, httpx.InvalidURL, SOCKSError)


@dataclass
class Errand:
    """The downloads of one source.

    One is `unfinished` if it met a fault that may soon pass. After a `failure` of the host or the
    line, nothing more is requested.
    """

    answered: bool = False
    unfinished: bool = False
    failure: str | None = None
    cancelled: bool = False


ERRAND: ContextVar[Errand] = ContextVar("errand")


def client() -> httpx.Client:
    """One that trusts the system's certificates and uses the environment's proxy."""
    try:
        return httpx.Client(
            headers={"User-Agent": USER_AGENT},
            timeout=TIMEOUT,
            verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            trust_env=home.mirror() is None,  # a proxy is a second host, which a mirror rules out
        )
    except (ValueError, httpx.InvalidURL) as error:
        # The error's own text may hold the proxy's password.
        raise UnavailableError(
            "The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used. "
            "Write it as http://host:port or socks5://host:port, or unset it."
        ) from error


def cause_of(error: BaseException) -> str:
    if isinstance(error, httpx.HTTPStatusError):
        return f"HTTP {error.response.status_code}"
    return str(error).partition("\n")[0] or type(error).__name__


def retry_after(headers: httpx.Headers) -> float:
    """Seconds to wait. The header holds either a number or a date."""
    value = headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    try:
        until = parsedate_to_datetime(value)
        return (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0
