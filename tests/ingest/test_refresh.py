"""Refreshing from the feed, through a server on 127.0.0.1 and with the clock set."""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest
import time_machine

import spikerate
from local_server import serving
from reference_file import build
from spikerate.api.load import load_or_demo
from spikerate.common.progress import silent
from spikerate.dashboard import server
from spikerate.dashboard.widgets.text import plain
from spikerate.ingest import refresh
from spikerate.ingest import source_status as checks
from spikerate.jobs.runner import Job, Status
from spikerate.results.records import MapResult, Series
from spikerate.results.sources import connection, download, feed, pins, rosters
from spikerate.results.sources.delivery import Delivery, taken_in
from spikerate.worker import tasks
from visiting import opened

MONDAY = datetime(2026, 8, 17, 6, tzinfo=UTC)
RESULTS, UPCOMING = "match_results.json", "upcoming_matches.json"


@pytest.fixture
def clock():
    with time_machine.travel(MONDAY) as traveller:
        yield traveller


@pytest.fixture
def site(monkeypatch, clock):
    """What the mirror serves, by path: a body, or a function that gives the whole answer."""
    files = {}

    def answer(path):
        found = files.get(path[1:], lambda: (404, b""))
        return found() if callable(found) else (200, found)

    with serving(answer) as (url, _):
        monkeypatch.setenv("SPIKERATE_MIRROR", url)
        monkeypatch.delenv("SPIKERATE_OFFLINE")
        monkeypatch.setattr(download, "BACK_OFF", 0)
        yield files


def publish(site, name, content, folder=feed.FOLDERS[0]):
    site[f"{folder}/{name}"] = json.dumps(content).encode() if type(content) is dict else content


def results(*days):
    rows = [
        {"id": day, "team1": "Otters∞", "team2": "Herons", "s1": 1, "s2": 0, "e": 1, "w": "Final",
         "date": f"2026-08-{day:02}", "ts": f"2026-08-{day:02} 08:00:00",
         "maps": [{"map": "Bind", "s1": 13, "s2": day % 12}]}
        for day in days
    ]  # fmt: skip
    return {"events": {"1": {"name": "Cup", "region": "EMEA"}}, "rows": rows}


def match(hours, team1="OTTERS", team2="Herons", started=False):
    start = int((MONDAY + timedelta(hours=hours)).timestamp())
    return {"timestamp": start, "bestOf": 3, "team1": team1, "team2": team2, "started": started}


def listing(site, *matches):
    publish(site, RESULTS, results(1, 2, 3))
    publish(site, UPCOMING, {"matches": matches})
    return refresh.refresh("vct")


def coming():
    start = MONDAY.replace(tzinfo=None)
    return [
        (each.team1, each.team2, round((each.played_at - start) / timedelta(hours=1)))
        for each in spikerate.load().fixtures
    ]


def test_a_real_week_is_frozen_and_then_graded(shared, site, clock, cli):
    for file in (shared / "feed-2026-08-17").iterdir():
        publish(site, file.stem, gzip.decompress(file.read_bytes()), feed.FOLDERS[2])
    first = cli("refresh", "--json").json
    assert (first["last_played"], first["fixtures"], first["frozen"]) == ("2026-08-17", 14, 14)
    assert [(each["name"], each["reached"], each["added"]) for each in first["sources"]] == [
        ("snapshot", False, 0), ("reference", False, 0), ("feed", True, first["maps"]),
        ("archive", False, 0),
    ]  # fmt: skip
    frozen = spikerate.load().entries
    assert {"QT DIG∞", "2Game Esports"} < {entry.team2 for entry in frozen}

    clock.move_to(datetime(2026, 8, 22, 16, tzinfo=UTC))
    for file in (shared / "mirror" / pins.RESULTS).parent.iterdir():
        publish(site, file.name, file.read_bytes())
    second = cli("refresh", "--json").json
    assert (second["maps"], second["sources"][2]["added"]) == (5026, 5026 - first["maps"])
    data = spikerate.load()
    assert data.entries[:14] == frozen
    assert [entry.team1 for entry in data.entries[14:]] == [
        "Team Vitality", "BESTIA", "Sentinels", "FUT Esports",
    ]  # fmt: skip
    graded = data.ledger().graded
    assert sorted(graded["p"]) == sorted(entry.p for entry in frozen)


def test_fixtures_are_followed_when_they_move_or_go(site):
    undecided = match(9, team2=None), match(9, "TBD")
    assert listing(site, match(5), match(7, "Foxes", "Wrens"), *undecided).frozen == 2
    assert coming() == [("Otters∞", "Herons", 5), ("Foxes", "Wrens", 7)]
    assert "fixtures have changed" in listing(site, match(500)).message
    assert coming() == [("Otters∞", "Herons", 500)]
    before = spikerate.load().path.read_bytes()
    assert listing(site, match(500)).message.endswith("Nothing new.")
    assert spikerate.load().path.read_bytes() == before
    listing(site)
    assert coming() == []


def test_a_match_that_started_early_or_is_past_its_time_is_never_frozen(site):
    assert listing(site, match(2, started=True), match(-1, "Foxes", "Wrens")).frozen == 0
    assert spikerate.load().entries == ()


def test_a_users_fixtures_outlast_the_publishers(site, write):
    listing(site, match(5))
    sheet = "date,team1,team2,score1,score2\n2026-08-10,Foxes,Wrens,13,2\n2026-08-18 06:00,Foxes,Wrens,,\n"
    spikerate.import_results(write("ours.csv", sheet), "vct")
    listing(site)
    assert coming() == [("Foxes", "Wrens", 24)]


def test_a_match_that_two_sources_list_is_stored_once_and_stays_begun():
    def listed(stored, source, hour):
        fixture = Series(source, datetime(2026, 8, 17, hour), "Otters", "Herons")
        return taken_in(stored, Delivery([], [fixture]), source, datetime(2026, 8, 17, 6))[0]

    assert [s.played_at.hour for s in listed(listed([], "reference", 9), "feed", 8)] == [8]
    assert [s.played_at.hour for s in listed(listed([], "feed", 5), "reference", 9)] == [5]
    assert [s.played_at.hour for s in listed(listed([], "feed", 5), "feed", 9)] == [9]


@pytest.mark.parametrize("name", [RESULTS, UPCOMING, "team_map_detail.json"])
@pytest.mark.parametrize(
    "content", [b"", b"<html>Sign in</html>", b"[]", b'{"rows": [{"id": 1', {"matches": [{}]}]
)
def test_a_malformed_file_is_named_and_changes_nothing(site, cli, name, content):
    listing(site, match(-1))
    before = spikerate.load().path.read_bytes()
    publish(site, name, content)
    ran = cli("refresh", "--source", "feed")
    assert (ran.status, name in ran.err) == (2 * (name == RESULTS), True)
    assert spikerate.load().path.read_bytes() == before


def test_a_result_from_the_future_is_left_out(site):
    publish(site, RESULTS, results(1, 30))
    assert "after tomorrow" in refresh.refresh("vct", "feed").sources[0].problem
    assert spikerate.load().info()["last_played"] == "2026-08-01"


def test_a_total_outage_is_an_error_even_with_the_snapshot_cached(site, cli, monkeypatch):
    listing(site)
    cached = refresh.Source(lambda progress: Delivery([]), "")
    monkeypatch.setitem(refresh.SOURCES, "snapshot", cached)
    site.clear()
    ran = cli("refresh")
    assert (ran.status, "No source could be reached" in ran.err) == (2, True)
    said = " ".join(each.value for each in opened("data").markdown)
    assert (said.count("Not reached"), said.count("Not asked")) == (2, 1)


def test_each_source_gives_the_day_of_its_newest_result(site, clock, cli):
    publish(site, RESULTS, results(1, 9, 3))
    ran = cli("refresh", "--json")
    assert [each["newest"] for each in ran.json["sources"]] == [None, None, "2026-08-09", None]
    assert "newest result is from 9 Aug 2026, 8 days ago" in ran.err
    clock.shift(timedelta(days=2))
    page = opened("data")
    assert any(plain("9 Aug 2026, 10 days ago") in each.value for each in page.markdown)
    assert any("did not get the snapshot and the ref" in each.value for each in page.caption)


def test_a_feed_says_which_lists_it_has_dropped_or_abandoned(site, clock):
    def problem():
        return refresh.refresh("vct", "feed").sources[0].problem

    publish(site, RESULTS, results(1))
    assert problem() == "It has stopped publishing fixtures, rosters and patches."
    starter = {"id": "Ann", "playerStatus": "STARTER", "joinDate": "2026-08-10"}
    publish(site, rosters.FILE, {"teams": {"Herons": {"players": [starter]}}})
    publish(site, "patch_notes.json", {"patches": [{"version": "13.02", "date": "2026-07-28"}]})
    publish(site, UPCOMING, {"matches": [], "_meta": {"fetchedAt": "2026-08-17T05:00:00Z"}})
    assert problem() is None
    clock.shift(timedelta(days=10))
    assert problem() == "It has stopped publishing fixtures (last on 17 Aug 2026)."
    clock.shift(timedelta(days=100))
    publish(site, UPCOMING, {"matches": [match(30)]})
    assert problem() == (
        "It has stopped publishing fixtures (last on 18 Aug 2026), rosters (last on 10 Aug 2026) "
        "and patches (last on 28 Jul 2026)."
    )


@pytest.fixture
def slow_reference(site, league, tmp_path):
    """The feed answers at once. The second half of the reference comes when the event is set."""
    content, go_on = build(tmp_path / "r.duckdb", league[:5]).read_bytes(), threading.Event()

    def halves():
        yield content[:5000]
        go_on.wait()
        yield content[5000:]

    site["dataset/vct.duckdb"] = lambda: (200, halves(), {"Content-Length": len(content)})
    publish(site, RESULTS, results(1, 2, 3))
    yield go_on
    go_on.set()


def test_a_first_dashboard_opens_early_and_a_slow_source_follows(
    slow_reference, monkeypatch, caplog
):
    """The job's work is done by a thread here, so that it has this test's clock and patience."""
    monkeypatch.setattr(refresh, "FIRST_START_SECONDS", 0)
    with ThreadPoolExecutor(1) as pool:
        work = []

        def start(job, source):
            work.append(pool.submit(tasks.TASKS[job.task], job.dataset, silent, source=source))

        def status(job):
            return Status("done" if work[0].done() else "running", "Downloading", 0.5, {})

        monkeypatch.setattr(Job, "start", start)
        monkeypatch.setattr(
            Job, "status", lambda job: status(job) if job.task == "refresh" else None
        )
        try:
            data, trouble = load_or_demo("vct")
            assert (data.info()["series"], trouble) == (3, None)
            assert "Still downloading the reference" in caplog.text
            page = opened("data")
            assert "Still downloading the reference" in page.info[0].value
        finally:
            slow_reference.set()
    assert spikerate.load().info()["series"] == 8
    assert f"Added {spikerate.load().info()['maps']} new maps" in work[0].result()
    added = [each.added for each in checks.last_check("vct").sources]
    assert added == [0, spikerate.load().info()["maps"] - 3, 3, 0]
    assert not any("Still downloading" in each.value for each in page.run().info)


def test_a_first_command_waits_for_a_slow_source(slow_reference, monkeypatch):
    monkeypatch.setattr(refresh, "FIRST_START_SECONDS", 0)
    reports = iter(range(5))
    data = spikerate.load(progress=lambda *_: next(reports, None) is None and slow_reference.set())
    assert data.info()["series"] == 8


def test_a_stalled_source_is_named_and_soon_tried_again(slow_reference, clock, monkeypatch, caplog):
    monkeypatch.setattr(connection, "STALL_SECONDS", 1.5)
    assert spikerate.load().info()["series"] == 3
    assert "Could not reach the snapshot and the reference" in caplog.text
    check, minutes = checks.last_check("vct"), []
    assert ("stalled" in check.sources[1].problem, check.unfinished) == (True, ["reference"])
    monkeypatch.setattr(Job, "start", lambda job, source: minutes.append(minute))
    schedule = checks.Schedule("vct")
    for minute in range(1, 700):  # noqa: B007
        clock.shift(timedelta(minutes=1))
        schedule.tick()
    assert minutes == [5, 15, 35, 75, 155, 315, 495, 675]


def test_a_download_that_ended_with_its_dashboard_is_taken_up_at_once(site, monkeypatch):
    checks.note_check("vct", listing(site).sources[2:], ["reference"])
    monkeypatch.setattr(Job, "start", start := Mock())
    checks.Schedule("vct").tick()
    start.assert_called_once()


def test_a_dashboard_checks_at_most_every_three_hours(site, clock, small, monkeypatch):
    listing(site)
    started = []
    monkeypatch.setattr(Job, "start", lambda job, source: started.append(job.dataset))
    schedule = checks.Schedule("small", "absent", "vct")
    for minutes, offline, total in [(179, 0, 0), (2, 0, 1), (179, 0, 1), (2, 1, 1), (0, 0, 2)]:
        clock.shift(timedelta(minutes=minutes))
        monkeypatch.setenv("SPIKERATE_OFFLINE", str(offline))
        schedule.tick()
        assert started == ["vct"] * total


def test_the_feeds_correction_outlasts_the_snapshots_older_score():
    def given(stored, source, score):
        maps = (MapResult(1, "Bind", 13, score),)
        result = Series("1", datetime(2026, 8, 1, 9), "Otters", "Herons", maps=maps)
        return taken_in(stored, Delivery([result]), source, datetime(2026, 8, 17))[0]

    corrected = given(given([], "snapshot", 5), "feed", 7)
    assert given(corrected, "snapshot", 5)[0].maps[0].score2 == 7


@pytest.mark.parametrize(
    ("host", "flags", "checks"),
    [
        ("127.0.0.1", [], True),
        ("127.0.0.1", ["--no-refresh"], False),
        ("0.0.0.0", [], False),
        ("0.0.0.0", ["--allow-writes"], True),
    ],
)
def test_which_dashboards_check_by_themselves(small, cli, monkeypatch, host, flags, checks):
    targets = []
    monkeypatch.setattr(server, "claim", lambda host, port: server.Address(host, 1))
    monkeypatch.setattr(
        server, "threading", Mock(Thread=lambda target, **_: targets.append(target) or Mock())
    )
    monkeypatch.setattr(server, "os", Mock(environ={}))
    monkeypatch.setattr(server, "sys", Mock())
    monkeypatch.setattr("streamlit.web.cli.main", Mock())
    assert not cli("serve", "--dataset", "small", "--host", host, *flags).status
    assert (server._keep_fresh in targets) == checks
