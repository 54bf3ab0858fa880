"""Polite requests to one site: named, spaced out, within robots.txt, and ended when refused."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import httpx
from protego import Protego

from spikerate.common import home
from spikerate.common.errors import UnavailableError
from spikerate.results.sources import connection
from spikerate.results.sources.vlr.markup import PAGE, PageError

ORIGIN = "https://www.vlr.gg"
INTERVAL = 1.0
"""Seconds from the end of one request to the start of the next."""

_ROBOT = "spikerate"
_ATTEMPTS = 4
_REDIRECTS = 5
_LONGEST_WAIT = 600
_CHALLENGE = re.compile(rb"<title>\s*(Just a moment|Attention Required)", re.IGNORECASE)


class MissingPageError(PageError):
    """The site says that there is no such page."""


class _Answer(NamedTuple):
    status: int
    headers: httpx.Headers
    content: bytes


@contextmanager
def visiting() -> Iterator["Site"]:
    """VLR.gg, or the mirror that stands in for it, with its robots.txt read."""
    if home.offline():
        raise UnavailableError(
            "SPIKERATE_OFFLINE is set, so nothing is crawled. Unset it, or use --saved."
        )
    origin = home.mirror() or ORIGIN
    if not origin.startswith(("http://", "https://")):
        raise UnavailableError(
            "SPIKERATE_MIRROR is a folder, which cannot be crawled. Unset it, or use --saved."
        )
    with connection.client() as client:
        site = Site(client, origin.rstrip("/"))
        site.learn_rules()
        yield site


class Site:
    """A `PageError` concerns one page. An `UnavailableError` ends the crawl."""

    def __init__(self, client: httpx.Client, origin: str) -> None:
        self._client = client
        self._origin = origin
        self._robots = Protego.parse("")
        self._delay = 0.0
        # The first request waits too, or crawls run back to back would exceed the rate.
        self._last = time.monotonic()

    def learn_rules(self) -> None:
        try:
            content = self.get("/robots.txt")
        except MissingPageError:
            return
        except PageError as error:
            raise UnavailableError(f"Could not read robots.txt. {error} Try again later.") from None
        self._robots = Protego.parse(content.decode("utf-8-sig", "replace"))
        self._delay = self._robots.crawl_delay(_ROBOT) or 0.0
        if self._delay > _LONGEST_WAIT:
            raise UnavailableError(
                f"robots.txt asks for {self._delay:,.0f} seconds between requests, "
                "which is too slow to crawl. Use --saved."
            )

    def get(self, path: str) -> bytes:
        for _ in range(_REDIRECTS):
            if not self._robots.can_fetch(ORIGIN + path, _ROBOT):
                raise PageError(f"robots.txt does not allow {path}.")
            answer = self._persist(self._origin + path)
            if answer.status == 200:
                return answer.content
            if answer.status in (404, 410):
                raise MissingPageError(f"The site has no page at {path} (HTTP {answer.status}).")
            if answer.status // 100 != 3 or "Location" not in answer.headers:
                raise PageError(f"The site answered {path} with HTTP {answer.status}.")
            path = self._redirected(path, answer.headers["Location"])
        raise PageError(f"The site keeps redirecting {path}.")

    def _redirected(self, path: str, location: str) -> str:
        root = str(httpx.URL(f"{self._origin}/"))
        target = str(httpx.URL(self._origin + path).join(location))
        if not target.startswith(root):
            raise PageError(f"{path} redirects to another site, which is never followed.")
        return f"/{target.removeprefix(root)}"

    def _persist(self, url: str) -> _Answer:
        """Repeat a request through passing faults, waiting longer each time."""
        wait, cause = 0.0, ""
        for attempt in range(1, _ATTEMPTS + 1):
            asked = 0.0
            try:
                answer = self._request(url, wait)
            except connection.FAULTS as error:
                cause = connection.cause_of(error)
            else:
                _stop_if_refused(answer)
                if answer.status != 429 and answer.status < 500:
                    return answer
                cause, asked = f"HTTP {answer.status}", connection.retry_after(answer.headers)
            if asked > _LONGEST_WAIT:
                raise UnavailableError(
                    f"The site asks for a pause of {asked / 60:,.0f} minutes. Try again after that."
                )
            wait = max(asked, INTERVAL * 2 ** (attempt - 1))
        raise UnavailableError(f"Could not fetch {url} ({cause}). Try again later.")

    def _request(self, url: str, wait: float) -> _Answer:
        time.sleep(max(self._last + max(wait, INTERVAL, self._delay) - time.monotonic(), 0))
        try:
            with self._client.stream("GET", url) as response:
                content = bytearray()
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > PAGE.megabytes * 1e6:
                        raise PageError(f"The page holds more than {PAGE.megabytes} MB.")
                return _Answer(response.status_code, response.headers, bytes(content))
        finally:
            self._last = time.monotonic()


def _stop_if_refused(answer: _Answer) -> None:
    challenged = "cf-mitigated" in answer.headers or _CHALLENGE.search(answer.content)
    if answer.status in (401, 403) or challenged:
        how = f"HTTP {answer.status}{', with a browser check' if challenged else ''}"
        raise UnavailableError(
            f"The site refused the crawler ({how}), so it stopped. "
            "Ask VLR.gg about your access before trying again."
        )
