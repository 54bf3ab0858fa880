"""Polite requests to one site: named, spaced out, within robots.txt, and ended when refused."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
from protego import Protego

from spikerate.common import home
from spikerate.common.errors import SpikerateError, UnavailableError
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
        retrying = connection.retrying(_ATTEMPTS, INTERVAL, _is_worth_repeating)
        for _ in range(_REDIRECTS):
            if not self._robots.can_fetch(ORIGIN + path, _ROBOT):
                raise PageError(f"robots.txt does not allow {path}.")
            try:
                return retrying(self._request, self._origin + path)
            except connection.FAULTS as error:
                if not (isinstance(error, httpx.HTTPStatusError) and error.response.next_request):
                    raise self._failure(path, error) from None
                path = self._redirected(path, str(error.response.next_request.url))
        raise PageError(f"The site keeps redirecting {path}.")

    def _redirected(self, path: str, target: str) -> str:
        root = str(httpx.URL(f"{self._origin}/"))
        if not target.startswith(root):
            raise PageError(f"{path} redirects to another site, which is never followed.")
        return f"/{target.removeprefix(root)}"

    def _failure(self, path: str, error: Exception) -> SpikerateError:
        status, cause = connection.status_of(error), connection.cause_of(error)
        if status in (404, 410):
            return MissingPageError(f"The site has no page at {path} ({cause}).")
        if status and not connection.is_passing(error):
            return PageError(f"The site answered {path} with {cause}.")
        if (asked := connection.pause_asked(error)) > _LONGEST_WAIT:
            return UnavailableError(
                f"The site asks for a pause of {asked / 60:,.0f} minutes. Try again after that."
            )
        return UnavailableError(f"Could not fetch {self._origin}{path} ({cause}). Try again later.")

    def _request(self, url: str) -> bytes:
        time.sleep(max(self._last + max(INTERVAL, self._delay) - time.monotonic(), 0))
        content = bytearray()
        try:
            with self._client.stream("GET", url) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > PAGE.megabytes * 1e6:
                        raise PageError(f"The page holds more than {PAGE.megabytes} MB.")
        finally:
            self._last = time.monotonic()
        challenged = "cf-mitigated" in response.headers or _CHALLENGE.search(content)
        if response.status_code in (401, 403) or challenged:
            how = f"HTTP {response.status_code}{', with a browser check' if challenged else ''}"
            raise UnavailableError(
                f"The site refused the crawler ({how}), so it stopped. "
                "Ask VLR.gg about your access before trying again."
            )
        if response.status_code != 200:
            raise httpx.HTTPStatusError("No page", request=response.request, response=response)
        return bytes(content)


def _is_worth_repeating(error: BaseException) -> bool:
    return connection.is_passing(error) and connection.pause_asked(error) <= _LONGEST_WAIT
