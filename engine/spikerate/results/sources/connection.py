"""What every request shares: the HTTP client, the deadline, and a server's wish for a pause."""

import re
import ssl
import time
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version

import httpx
import truststore
from socksio import SOCKSError

from spikerate.common import home
from spikerate.common.errors import UnavailableError

USER_AGENT = f"spikerate/{version('spikerate')} (open forecaster of pro Valorant)"
TIMEOUT = httpx.Timeout(10, connect=5)
FAULTS = (httpx.HTTPError, httpx.InvalidURL, SOCKSError)
SECONDS = 60.0


@dataclass
class Errand:
    """The downloads of one source: how long they may take in all, and whether one was answered."""

    seconds: float = field(default_factory=lambda: SECONDS)
    began: float = field(default_factory=time.monotonic)
    answered: bool = False

    @property
    def left(self) -> float:
        return self.began + self.seconds - time.monotonic()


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
