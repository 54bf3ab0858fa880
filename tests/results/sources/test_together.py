"""The snapshot, the feed and the reference database together, on a slice of the real results."""

import gzip
import json
from datetime import datetime
from itertools import permutations

import pytest

import spikerate
from reference_file import NAMESAKES, build
from spikerate.ingest.imports import stored_series
from spikerate.results.build import panel_of
from spikerate.results.records import Series
from spikerate.results.sources import publisher
from spikerate.results.sources.delivery import Delivery, taken_in
from spikerate.results.sources.reference import read_reference

TEAMS = {"G2 Esports", "FunPlus Phoenix", "FULL SENSE", "Eternal Fire", "JDG Esports", "NRG"}
TODAY = datetime(2026, 9, 18)
FIXTURE = Series("753454", datetime(2026, 9, 24, 9), "JDG Esports", "G2 Esports", best_of=3)


@pytest.fixture(scope="module")
def snapshot(vct_file):
    """The first and last series of teams with namesakes, predecessors or other spellings."""
    stored, kept = [series for series in stored_series(vct_file) if series.maps], set()
    for team in TEAMS:
        own = [s.series_id for s in stored if team in (s.team1, s.team2)]
        kept |= {*own[:2], *own[-3:]}
    return [series._replace(source=None) for series in stored if series.series_id in kept]


@pytest.fixture(scope="module")
def reference_file(snapshot, tmp_path_factory):
    """It lacks some of the snapshot's series, and lists the teams of others the other way round."""
    listed = [s.swapped() if n % 2 else s for n, s in enumerate(snapshot) if n % 5]
    return build(tmp_path_factory.mktemp("reference") / "r.duckdb", [*NAMESAKES, *listed, FIXTURE])


@pytest.fixture(scope="module")
def deliveries(shared, snapshot, reference_file):
    """The feed is the real one of five days before the snapshot."""
    wanted, files = {int(series.series_id) for series in snapshot}, {}
    for name in ("match_results.json", "team_map_detail.json", "match_duels.json"):
        whole = json.loads(gzip.decompress((shared / f"feed-2026-08-17/{name}.gz").read_bytes()))
        rows = [row for row in whole["rows"] if row.get("id", row.get("m")) in wanted]
        files[name] = json.dumps(whole | {"rows": rows}).encode()
    results, [fixture], *_ = read_reference(file=reference_file)
    return {
        "snapshot": Delivery(snapshot),
        "feed": Delivery(publisher.read_series(files)),
        "reference": Delivery(results, [fixture]),
    }


def merged(deliveries, order):
    stored = []
    for name in order:
        stored, _ = taken_in(stored, deliveries[name], name, TODAY)
    return stored


def test_every_order_gives_the_same_records_and_a_second_round_changes_nothing(deliveries):
    first = merged(deliveries, deliveries)
    assert "feed+reference+snapshot" in {series.source for series in first}
    for order in permutations(deliveries):
        assert merged(deliveries, order) == first
        assert merged(deliveries, order * 2) == first


def test_the_other_sources_split_no_team_or_player_and_lose_nothing(deliveries, snapshot):
    results = [series for series in merged(deliveries, deliveries) if series.maps]
    alone, together = panel_of(snapshot), panel_of(results)
    earlier = {
        "G2 Esports (EMEA, 2021-2022)",
        "FunPlus Phoenix (EMEA, 2021-2022)",
        "FULL SENSE (Pacific, 2021)",
        "NORTHEPTION",
    }
    assert sorted(together.teams) == sorted({*alone.teams, *earlier})
    assert sorted(together.players) == sorted(alone.players)
    for team in alone.teams:
        columns = ["maps", "wins", "last_played"]
        mine, theirs = (p.standing.loc[p.find_team(team), columns] for p in (alone, together))
        assert mine.tolist() == theirs.tolist()
    for before, after in zip(snapshot, results[len(NAMESAKES) :], strict=True):
        assert (after[:8], after.veto, after.patch) == (before[:8], before.veto, before.patch)
        assert [m[:9] for m in after.maps] == [m[:9] for m in before.maps]


def test_predict_means_todays_g2(reference_file, cli):
    assert cli("refresh", "--file", reference_file).status == 0
    panel = spikerate.load().panel
    assert cli("predict", "G2", "NRG", "--json").json["team1"] == "G2 Esports"
    for tag, region in (("G2", "Americas"), ("FPX", "China"), ("FS", "Pacific")):
        found = panel.standing.loc[panel.find_team(tag)]
        assert (panel.region_name(found["region"]), found["last_played"].year) == (region, 2026)
