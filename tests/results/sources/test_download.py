import hashlib
import time

import httpx
import pytest

from local_server import serving
from spikerate import SpikerateError
from spikerate.results.sources import download, pins

BODY = b"results"
SUM = hashlib.sha256(BODY).hexdigest()


@pytest.fixture(autouse=True)
def online(monkeypatch):
    """Every test here names its own server, so nothing else can be reached."""
    monkeypatch.delenv("SPIKERATE_OFFLINE")
    monkeypatch.setattr(download._get.retry, "sleep", lambda seconds: None)


def test_a_passing_fault_is_retried_and_the_file_is_then_kept():
    answers = iter([(503, b""), (200, b"res", {"Content-Length": 7}), (200, BODY)])
    with serving(lambda path: next(answers)) as (url, requests):
        assert download.fetch(url, "a/b", sha256=SUM) == BODY
        assert download.fetch(url, "a/b", sha256=SUM) == BODY
    assert [request.path for request in requests] == ["/a/b"] * 3
    assert requests[0].agent.startswith("spikerate/")


@pytest.mark.parametrize(
    ("answer", "message", "tries"),
    [((404, b""), "404", 1), ((500, b""), "500", 3), ((200, b"other"), "checksum", 1)],
)
def test_a_failure_names_its_cause(answer, message, tries):
    with (
        serving(lambda path: answer) as (url, requests),
        pytest.raises(SpikerateError, match=message),
    ):
        download.fetch(url, "file", sha256=SUM)
    assert len(requests) == tries


def test_a_silent_server_times_out(monkeypatch):
    monkeypatch.setattr(download, "TIMEOUT", httpx.Timeout(0.05))
    with (
        serving(lambda path: time.sleep(0.5) or (200, BODY)) as (url, _),
        pytest.raises(SpikerateError, match="timed out"),
    ):
        download.fetch(url, "file")


def test_offline_makes_no_request(monkeypatch):
    monkeypatch.setenv("SPIKERATE_OFFLINE", "1")
    with serving(lambda path: (200, BODY)) as (url, requests), pytest.raises(SpikerateError):
        download.fetch(url, "file")
    assert requests == []


def test_with_a_mirror_nothing_else_is_contacted(monkeypatch):
    with (
        serving(lambda path: (200, BODY)) as (origin, at_origin),
        serving(lambda path: (302, b"", {"Location": origin + path})) as (mirror, at_mirror),
    ):
        monkeypatch.setenv("SPIKERATE_MIRROR", mirror)
        with pytest.raises(SpikerateError):
            download.fetch(origin, "file")
    assert (len(at_origin), len(at_mirror)) == (0, 1)


def test_a_corrupt_download_leaves_the_data_as_it_was(shared, vct, cli, monkeypatch):
    before, corrupt = vct.path.read_bytes(), {f"/{pins.SIDES}"}

    def answer(path):
        return 200, (shared / "mirror" / path[1:]).read_bytes() + b" " * (path in corrupt)

    with serving(answer) as (url, _):
        monkeypatch.setenv("SPIKERATE_MIRROR", url)
        failed = cli("refresh", "--source", "snapshot")
        assert (failed.status, "checksum" in failed.err) == (2, True)
        assert vct.path.read_bytes() == before
        corrupt.clear()
        assert cli("refresh", "--source", "snapshot", "--json").json["maps"] == 5026
    assert vct.path.read_bytes() == before, "a second refresh changes nothing"
