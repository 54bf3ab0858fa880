"""The reference database, on files built to the schema of its export."""

from datetime import datetime

import pytest

import spikerate
from local_server import serving
from reference_file import build
from spikerate.ingest.imports import stored_series
from spikerate.results.sources.reference import read_reference


@pytest.mark.parametrize("whose_side", ["winner", "team0", "team1"])
def test_everything_is_read_whoever_the_side_belongs_to(league, tmp_path, whose_side):
    def essence(s):
        return (
            s[:4],
            s.best_of,
            s.patch,
            s.veto,
            [(m[:9], [(b.team, b.player, round(b.acs)) for b in m.box_scores]) for m in s.maps],
        )

    found = read_reference(file=build(tmp_path / "r.duckdb", league[:20], whose_side))
    assert found.fixtures == []
    assert list(map(essence, found.results)) == list(map(essence, league[:20]))


def test_unplayed_matches_are_fixtures(league, tmp_path):
    coming = [
        league[0]._replace(series_id=key, played_at=datetime(2026, 9, 24, 9), maps=(), veto=())
        for key in ("set", "tentative", "dropped")
    ]
    after = """UPDATE matches SET listing_status = 'TBD' WHERE match_id = 'tentative';
        UPDATE matches SET listing_status = 'Cancelled' WHERE match_id = 'dropped'"""
    played = league[0]._replace(patch="4.10")
    found = read_reference(file=build(tmp_path / "r.duckdb", [played, *coming], after=after))
    assert [series.patch for series in found.results] == ["4.10"]
    assert [(*s[:4], s.best_of, s.maps) for s in found.fixtures] == [
        (key, datetime(2026, 9, 24, hour), played.team1, played.team2, played.best_of, ())
        for key, hour in (("tentative", 0), ("set", 9))
    ]


def test_a_match_counts_once_and_takes_its_corrected_score(small, league, tmp_path, cli):
    first = league[0].maps[0]
    corrected = first._replace(**{f"score{3 - first.winner}": 0, f"score{first.winner}": 13})
    fresh = [
        league[0]._replace(maps=(corrected, *league[0].maps[1:])),
        league[1]._replace(series_id="new"),
    ]
    file = build(tmp_path / "r.duckdb", fresh)
    info = cli("refresh", "--file", file, "--dataset", "small", "--json").json
    assert info["series"] == len(league) + 1
    stored = stored_series(small.path)[0]
    assert (stored.maps[0][:4], stored.region1) == (corrected[:4], league[0].region1)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("DROP TABLE maps", "no table maps"),
        (
            "ALTER TABLE maps RENAME TO real; CREATE VIEW maps AS SELECT * FROM real",
            "no table maps",
        ),
        ("ALTER TABLE matches DROP status", "lacks status"),
        ("UPDATE maps SET score0 = score0 + 20", "impossible scores"),
        ("ALTER TABLE maps ALTER score0 TYPE TEXT", "expected kind"),
    ],
)
def test_an_odd_file_is_refused_and_nothing_changes(small, league, tmp_path, cli, damage, message):
    before, file = small.path.read_bytes(), build(tmp_path / "r.duckdb", league[:5], after=damage)
    ran = cli("refresh", "--source", "reference", "--file", file, "--dataset", "small")
    assert (ran.status, small.path.read_bytes()) == (2, before)
    assert message in ran.err


def test_auto_merges_the_reference_and_the_snapshot(shared, league, tmp_path, cli, monkeypatch):
    served = [build(tmp_path / "r.duckdb", league[:5]).read_bytes(), b"<html>Gone</html>"]

    def answer(path):
        if path.endswith("vct.duckdb"):
            return 200, served.pop(0)
        file = shared / "mirror" / path[1:]
        return (200, file.read_bytes()) if file.exists() else (404, b"")

    with serving(answer) as (url, _):
        monkeypatch.setenv("SPIKERATE_MIRROR", url)
        monkeypatch.delenv("SPIKERATE_OFFLINE")
        added = [each["added"] for each in cli("refresh", "--json").json["sources"]]
        assert added == [5026, sum(len(series.maps) for series in league[:5]), 0, 0]
        assert "not a DuckDB file" in cli("refresh").err
    assert spikerate.load().info()["series"] == 5 + 1987
