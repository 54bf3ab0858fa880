"""Refreshing from the feed, through a server on 127.0.0.1 and with the clock set."""

import gzip
import json
import threading
from datetime import UTC, datetime, timedelta
from unittest.mock import Mock

import pytest
import time_machine

import spikerate
from local_server import serving
from reference_file import build
from spikerate.dashboard import server
from spikerate.results.records import MapResult, Series
from spikerate.results.sources import connection, download, feed, pins
from spikerate.results.sources.delivery import Delivery, taken_in
from spikerate.workflows import checks, refreshing
from spikerate.workflows.jobs import Job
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
    return refreshing.refresh("vct")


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
    assert "after tomorrow" in refreshing.refresh("vct", "feed").sources[0].problem
    assert spikerate.load().info()["last_played"] == "2026-08-01"


def test_a_total_outage_is_an_error_even_with_the_snapshot_cached(site, cli, monkeypatch):
    listing(site)
    cached = refreshing.Source(lambda progress: Delivery([]), "")
    monkeypatch.setitem(refreshing.SOURCES, "snapshot", cached)
    site.clear()
    ran = cli("refresh")
    assert (ran.status, "No source could be reached" in ran.err) == (2, True)
    said = " ".join(each.value for each in opened("data").markdown)
    assert (said.count("Not reached"), said.count("Not asked")) == (2, 1)


def test_a_first_start_does_not_wait_for_a_source_that_hangs(site, league, tmp_path, monkeypatch):
    over = threading.Event()
    monkeypatch.setattr(refreshing, "FIRST_START_SECONDS", 0)
    monkeypatch.setattr(connection, "TIMEOUT", None)
    site["dataset/vct.duckdb"] = build(tmp_path / "r.duckdb", league[:5]).read_bytes()
    publish(site, RESULTS, lambda: (over.wait(), (404, b""))[1])
    try:
        done = refreshing.refresh("vct")
    finally:
        over.set()
    assert "timed out after 0 seconds" in done.sources[2].problem
    assert spikerate.load().info()["series"] == 5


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
