"""What every request shares: the HTTP client, what a stall is, and how to try again."""

import re
import ssl
import time
from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from threading import Event
from typing import Any

import httpx
import truststore
from socksio import SOCKSError
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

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
    cancelled: Event = field(default_factory=Event)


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


def retrying(
    attempts: int,
    back_off: float,
    worth_it: Callable[[BaseException], bool],
    sleep: Callable[[float], Any] = time.sleep,
) -> Retrying:
    """The pause doubles each time, and is at least as long as the server asks."""

    def pause(state: RetryCallState) -> float:
        asked = pause_asked(state.outcome.exception() if state.outcome else None)
        return max(asked, back_off * 2.0 ** (state.attempt_number - 1))

    stop, retry = stop_after_attempt(attempts), retry_if_exception(worth_it)
    return Retrying(sleep, stop, pause, retry, reraise=True)


def status_of(error: BaseException) -> int:
    """0 if the server gave no answer."""
    return error.response.status_code if isinstance(error, httpx.HTTPStatusError) else 0


def is_passing(error: BaseException) -> bool:
    status = status_of(error)
    return status == 429 or status >= 500 or isinstance(error, httpx.TransportError)


def cause_of(error: BaseException) -> str:
    if status := status_of(error):
        return f"HTTP {status}"
    return str(error).partition("\n")[0] or type(error).__name__


def pause_asked(error: BaseException | None) -> float:
    """Seconds to wait. `Retry-After` holds either a number or a date."""
    if not isinstance(error, httpx.HTTPStatusError):
        return 0
    value = error.response.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    try:
        until = parsedate_to_datetime(value)
        return (until.replace(tzinfo=until.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
    except (ValueError, OverflowError):
        return 0
