"""The crawler, against a server on 127.0.0.1."""

import gzip
import time
from email.utils import formatdate
from itertools import pairwise

import httpx
import pytest
from filelock import FileLock

from damage import DAMAGE
from local_server import serving
from spikerate.common.home import cache_folder
from spikerate.results.sources.vlr import client
from spikerate.results.sources.vlr.client import Site
from spikerate.results.sources.vlr.markup import PageError
from vlr_pages import event_page, match_page

LIST = "/event/matches/77/?series_id=all"
FIRST, SECOND = "/901/owls", "/902/owls"
REAL_INTERVAL = client.INTERVAL


class FakeSite:
    """Each path gives its answers in turn, and then repeats the last."""

    def __init__(self):
        rows = {901: "Completed", 902: "Completed", 903: "LIVE", 904: "Upcoming"}
        self.answers = {
            LIST: [(200, event_page(rows).encode())],
            FIRST: [(200, match_page(901).encode())],
            SECOND: [(200, match_page(902).encode())],
        }
        self.requests = []

    def answer(self, path):
        queue = self.answers.get(path, [(404, b"")])
        return queue.pop(0) if len(queue) > 1 else queue[0]

    @property
    def paths(self):
        return [request.path for request in self.requests]


@pytest.fixture
def site(monkeypatch):
    fake = FakeSite()
    with serving(fake.answer) as (url, fake.requests):
        monkeypatch.setenv("SPIKERATE_MIRROR", url)
        monkeypatch.delenv("SPIKERATE_OFFLINE")
        monkeypatch.setattr(client, "INTERVAL", 0.001)
        yield fake


@pytest.fixture
def crawl(cli, site):
    return lambda: cli("scrape", "--event", 77, "--have-permission", "--dataset", "cup", "--json")


def test_a_crawl_names_itself_and_makes_a_request_a_second(crawl, site, monkeypatch):
    monkeypatch.setattr(client, "INTERVAL", REAL_INTERVAL)
    done = crawl().json
    assert (done["added"], len(done["problems"])) == (6, 2)
    assert site.paths == ["/robots.txt", LIST, FIRST, SECOND]
    assert all(request.agent.startswith("spikerate/") for request in site.requests)
    assert min(b.time - a.time for a, b in pairwise(site.requests)) >= 1


def test_nothing_is_requested_without_permission_or_offline(
    cli, crawl, site, monkeypatch, tmp_path
):
    assert "--have-permission" in cli("scrape", "--event", 77).err
    with FileLock(cache_folder("vlr") / "crawl.lock"):
        assert "Another crawl" in crawl().err
    monkeypatch.setenv("SPIKERATE_OFFLINE", "1")
    assert "SPIKERATE_OFFLINE" in crawl().err
    monkeypatch.setenv("SPIKERATE_MIRROR", str(tmp_path))
    monkeypatch.delenv("SPIKERATE_OFFLINE")
    assert "is a folder" in crawl().err
    assert site.paths == []


@pytest.mark.parametrize("refusal", [(403, b""), (503, b"<title>Just a moment...</title>")])
def test_a_refusal_stops_the_crawl_and_the_next_resumes(crawl, site, refusal):
    site.answers[SECOND].insert(0, refusal)
    stopped = crawl()
    assert (stopped.status, site.paths.count(SECOND)) == (2, 1)
    assert "refused" in stopped.err
    site.requests.clear()
    assert crawl().json["added"] == 6
    assert site.paths == ["/robots.txt", LIST, SECOND]


@pytest.mark.parametrize("page", [match_page(902, status="live"), "<p>Hm</p>", match_page(5)])
def test_only_the_finished_match_is_cached(crawl, site, page):
    site.answers[SECOND].insert(0, (200, page.encode()))
    assert crawl().json["added"] == 3
    assert [file.name for file in cache_folder("vlr").glob("*.gz")] == ["901.html.gz"]
    assert crawl().json["added"] == 3


def test_the_cache_holds_no_visitor_data_and_survives_damage(crawl, site):
    crawl()
    file = cache_folder("vlr") / "901.html.gz"
    kept = gzip.decompress(file.read_bytes()).decode()
    assert [word in kept for word in ("Night Owls", "opinion", "s3cret")] == [True, False, False]
    for damage in DAMAGE.values():
        file.write_bytes(damage(file.read_bytes()))
        assert crawl().json["repeated"] == 6
    assert (site.paths.count(FIRST), site.paths.count(SECOND)) == (1 + len(DAMAGE), 1)


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_honoured(crawl, site, as_date):
    value = formatdate(time.time() + 2, usegmt=True) if as_date else "1"
    site.answers["/robots.txt"] = [(429, b"", {"Retry-After": value}), (404, b"")]
    assert crawl().json["added"] == 6
    assert site.requests[1].time - site.requests[0].time >= (0.5 if as_date else 1)


@pytest.mark.parametrize(
    ("answer", "requests"),
    [
        ((500, b""), 4),
        ((403, b""), 1),
        ((429, b"", {"Retry-After": "86400"}), 1),
        ((200, b"User-agent: *\nDisallow: /"), 1),
    ],
)
def test_no_page_is_fetched_unless_robots_txt_is_known_to_allow_it(crawl, site, answer, requests):
    site.answers["/robots.txt"] = [answer]
    assert crawl().status == 2
    assert site.paths == ["/robots.txt"] * requests


def test_robots_txt_sets_the_delay_and_binds_redirects(crawl, site):
    site.answers["/robots.txt"] = [(200, b"User-agent: *\nCrawl-delay: 0.1\nDisallow: /rr/")]
    site.answers["/moved"] = site.answers[FIRST]
    site.answers[FIRST] = [(301, b"", {"Location": "/moved"})]
    site.answers[SECOND] = [(302, b"", {"Location": "/rr/1"})]
    assert crawl().json["added"] == 3
    assert "/rr/1" not in site.paths
    assert min(b.time - a.time for a, b in pairwise(site.requests)) >= 0.1


def test_a_redirect_to_another_server_is_not_followed(crawl, site):
    with serving(lambda path: (200, match_page(901).encode())) as (elsewhere, requests):
        site.answers[FIRST] = [(302, b"", {"Location": elsewhere + FIRST})]
        assert "another site" in crawl().json["problems"][0]
    assert requests == []


def test_an_unknown_event_is_an_error(crawl, site):
    del site.answers[LIST]
    assert "Check the id" in crawl().err


@pytest.mark.parametrize(
    ("path", "allowed"),
    [("/", True), ("/a/c", False), ("/a/b/c", True), ("/z?x=1", False), ("/z?x=12", True)],
)
def test_robots_txt_is_read_as_rfc_9309_says(monkeypatch, path, allowed):
    rules = "User-agent: *\nDisallow: /\n\nUser-agent: SpikeRate\nUser-agent: b\nDisallow: /a\n"
    rules += "Allow: /a/b # fine\nDisallow: /*?x=1$\nDisallow:"
    monkeypatch.setattr("spikerate.results.sources.vlr.client.INTERVAL", 0)
    transport = httpx.MockTransport(lambda request: httpx.Response(200, text=rules))
    site = Site(httpx.Client(transport=transport), "http://127.0.0.1")
    site.learn_rules()
    if allowed:
        assert site.get(path) == rules.encode()
    else:
        with pytest.raises(PageError, match="does not allow"):
            site.get(path)
