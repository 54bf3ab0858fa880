"""Whatever has happened to a file in `cache/`, it is a miss, and is made again."""

import hashlib
import io
import json
import shutil

import numpy as np
import pytest

from damage import DAMAGE
from local_server import serving
from spikerate.common.cache import disk
from spikerate.common.errors import SpikerateError, UnavailableError
from spikerate.common.progress import silent
from spikerate.ingest.source_status import Report, last_check, note_check
from spikerate.jobs.runner import Job, Status
from spikerate.results.sources.download import fetch

BODY = b"the results " * 20
ARRAYS = {"mean": np.arange(500.0), "sd": np.ones(3)}


def cases(**more):
    """Each usual damage, and more that are a function or what the file then holds."""
    ways = DAMAGE | {
        name: way if callable(way) else lambda _, way=way: way for name, way in more.items()
    }
    return pytest.mark.parametrize("damage", ways.values(), ids=ways)


def spoil(home, pattern, damage):
    files = [file for file in (home / "cache").glob(pattern) if file.is_file()]
    assert files
    for file in files:
        file.write_bytes(damage(file.read_bytes()))


def packed(**arrays):
    np.savez(content := io.BytesIO(), **arrays)
    return content.getvalue()


def report(**changed):
    sound = {"state": "done", "step": "Ready", "fraction": 1.0, "options": {}}
    return json.dumps(sound | changed).encode()


@cases(
    no_arrays=packed(),
    one_missing=packed(mean=ARRAYS["mean"]),
    other_names=packed(x=1, y=2),
    other_shapes=packed(mean=1, sd="text"),
    shorter_in_its_header=lambda content: content.replace(b"(500,)", b"(100,)"),
)
def test_arrays_are_computed_again(home, damage):
    disk.remember("topic", "key", lambda: ARRAYS)
    spoil(home, "topic/*", damage)
    assert disk.recall("topic", "key") is None
    np.testing.assert_equal(disk.remember("topic", "key", lambda: ARRAYS), ARRAYS)
    np.testing.assert_equal(disk.recall("topic", "key"), ARRAYS)


def test_another_keys_arrays_are_not_served(home):
    disk.remember("topic", "key", lambda: ARRAYS)
    shutil.copy(home / "cache/topic/key.npz", home / "cache/topic/other.npz")
    assert disk.recall("topic", "other") is None


def test_a_folder_in_place_of_a_file_or_the_reverse_is_a_miss(home):
    (home / "cache/topic/key.npz").mkdir(parents=True)
    np.testing.assert_equal(disk.remember("topic", "key", lambda: ARRAYS), ARRAYS)
    (home / "cache/jobs").touch()
    Job("fit", "x").publish(status := Status("done", "Ready", 1.0, {}))
    assert Job("fit", "x").status() == status


@cases(
    null=b"null",
    no_fields=b"{}",
    state=report(state="dome"),
    step=report(step=None),
    fraction=report(fraction="half"),
    beyond_the_end=report(fraction=7),
    not_a_number=report(fraction=float("nan")),
    options=report(options=[]),
)
def test_a_job_has_never_been_started(home, damage):
    job = Job("fit", "x")
    job.publish(Status("done", "Ready", 1.0, {}))
    spoil(home, "jobs/*", damage)
    assert job.status() is None


def test_a_job_that_overshoots_can_still_be_watched():
    Job("fit", "x").publish(Status("done", "Ready", np.float32(1.01), {}))
    assert Job("fit", "x").status().fraction == 1


@cases(
    null=b"null",
    zoned=b'["2027-01-01T00:00:00Z", []]',
    numbers=b'["2027-01-01T00:00:00", [[1, 2]]]',
    count=b'["2027-01-01T00:00:00", [["feed", true, "many"]]]',
    not_utf_8=lambda content: content.replace(b"feed", b"f\xffed"),
)
def test_a_dataset_has_never_been_checked(home, damage):
    note_check("x", [Report("feed", True)])
    assert last_check("x").sources == [Report("feed", True)]
    spoil(home, "checks/*", damage)
    assert last_check("x") is None


@pytest.mark.parametrize("sha256", [None, hashlib.sha256(BODY).hexdigest()], ids=["live", "pinned"])
@cases(
    one_letter=lambda content: content.replace(
        b"If-None" if b"If-" in content else b"the", b"If None"
    )
)
def test_a_download_is_asked_for_afresh(home, monkeypatch, damage, sha256):
    monkeypatch.delenv("SPIKERATE_OFFLINE")
    with serving(lambda _: (200, BODY, {"ETag": '"1"'})) as (url, requests):
        fetch(url, "file", sha256=sha256)
        spoil(home, "downloads/*", damage)
        assert fetch(url, "file", sha256=sha256) == BODY
    assert [request.headers["If-None-Match"] for request in requests] == [None, None]


@cases(for_ever=b"inf", not_a_number=b"nan", a_digit=lambda content: b"9" + content[1:])
def test_a_pause_that_a_server_asked_for_is_forgotten(home, monkeypatch, damage):
    monkeypatch.delenv("SPIKERATE_OFFLINE")
    answers = iter([(429, b"", {"Retry-After": 3600}), (200, BODY)])
    with serving(lambda _: next(answers)) as (url, _):
        with pytest.raises(UnavailableError, match="pause"):
            fetch(url, "file")
        spoil(home, "downloads/*.pause", damage)
        assert fetch(url, "file") == BODY


def test_a_job_runs_over_its_damaged_report_lock_and_log():
    job = Job("refresh", "vct")
    for suffix in ("json", "lock", "log", "cancel"):
        job.path(suffix).write_bytes(DAMAGE["noise"](BODY))
    with pytest.raises(SpikerateError, match="SPIKERATE_OFFLINE"):  # it got as far as its work
        job.run(silent, source="snapshot")
