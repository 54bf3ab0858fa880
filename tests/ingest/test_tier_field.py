"""Tiers as a sheet gives them, and as events' names tell them."""

from datetime import datetime

import pytest

import spikerate
from spikerate.common.errors import SpikerateError
from spikerate.ingest.changes import edit_result
from spikerate.ingest.imports import stored_series
from spikerate.ingest.sheets import export_results
from spikerate.results.events.tiers import rank_of, series_by_tier
from spikerate.results.identity.copies import update
from spikerate.results.records import MapResult, Series

HEAD = "date,team1,team2,score1,score2"


@pytest.fixture
def imported(tmp_path):
    def run(*lines, **options):
        (tmp_path / "own.csv").write_text("\n".join(lines))
        return spikerate.import_results(tmp_path / "own.csv", "own", **options)

    return run


def rows(*tiers):
    return [f"2025-03-{n + 1:02},Ant{n},Bee{n},13,7,{tier}" for n, tier in enumerate(tiers)]


def stored(name="own"):
    return stored_series(spikerate.load(name).path)


@pytest.mark.parametrize(
    ("shape", "lines"),
    [
        ("map", [f"{HEAD},Level", *rows("T2")]),
        ("series", [f"{HEAD},Tier", "2025-03-01,Ant,Bee,2,1,Challengers"]),
        ("team", ["date,map,team,opponent,rounds won,rounds lost,Division", "2025-03-01,Bind,Ant,Bee,13,7,2", "2025-03-01,Bind,Bee,Ant,7,13,2"]),
        ("player", [f"{HEAD},player,tier", *(f"2025-03-01,Ant,Bee,13,7,p{n},2" for n in range(5))]),
        ("round", ["date,map,team1,team2,round,winner,tier", *(f"2025-03-01,Bind,Ant,Bee,{n},Ant,2" for n in range(1, 14))]),
        ("map", [f"{HEAD},map,tier", "2025-03-01,Ant,Bee,13,7,Bind,-", "2025-03-01,Ant,Bee,13,9,Lotus,2"]),
    ],
)  # fmt: skip
def test_every_shape_keeps_its_tier(imported, shape, lines):
    done = imported(*lines, shape=shape)
    assert [series.tier for series in stored()] == ["Tier 2"]
    assert "Tiers, from the top down: Tier 2 (1 series)." in done.notes


def test_an_export_keeps_the_tiers_of_results_and_fixtures(imported, tmp_path):
    lines = f"{HEAD},Group", *rows("Gold", "Silver"), "2025-04-01,Ant0,Bee1,,,Gold"
    imported(*lines, columns={"tier": "Group"})
    export_results(spikerate.load("own"), tmp_path / "copy.csv")
    spikerate.import_results(tmp_path / "copy.csv")
    assert [series.tier for series in stored("copy")] == ["Gold", "Silver", "Gold"]


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        ([f"{HEAD},Division", *rows("North", "South")], "'North' does not say"),
        ([f"{HEAD},Level", *rows(143, 87)], "'143' does not say"),
        ([f"{HEAD},Tier", *rows("Diamond 2", "Immortal 1")], "players' ranks"),
        ([f"{HEAD},player,tier", *(f"2025-03-01,Ant,Bee,13,7,p{n},{n + 18}" for n in range(5))], "one match"),
        ([f"{HEAD},Level", *(f"2025-03-{n:02},Ant,Bee{n},13,7,{n % 3 + 1}" for n in range(1, 12))], "too often"),
    ],
)  # fmt: skip
def test_a_column_of_something_else_is_left_out_and_reported(imported, lines, why):
    done = imported(*lines)
    assert any(why in str(each) and "--column tier=" in str(each) for each in done.problems)
    assert "tier" not in done.columns
    assert {series.tier for series in stored()} == {None}


def test_a_tier_is_filled_in_corrected_and_edited(imported):
    imported(f"{HEAD},tier", *rows(""))
    assert imported(f"{HEAD},tier", *rows(2)).changed
    assert not imported(f"{HEAD},tier", *rows("T2")).corrections
    [correction] = imported(f"{HEAD},tier", *rows(3)).corrections
    assert (correction.fields, stored()[0].tier) == (("tier",), "Tier 2")
    imported(f"{HEAD},tier", *rows(3), update=True)
    [old] = stored()
    assert old.tier == "Tier 3"
    edit_result("own", old, old._replace(tier="Open"))
    imported(f"{HEAD},tier", *rows(3), update=True)
    assert stored()[0].tier == "Open"


def test_too_many_tiers_are_refused_and_nothing_changes(imported):
    lines = rows(*range(1, 22))
    imported(f"{HEAD},tier", *lines[:20])
    with pytest.raises(SpikerateError, match=r"21 tiers.*--column tier="):
        imported(f"{HEAD},tier", lines[20])
    assert len(stored()) == 20


def test_either_copy_of_a_series_may_bring_the_tier():
    plain = Series("1", datetime(2025, 3, 1), "Ant", "Bee", source="feed", maps=(MapResult(1),))
    tiered = plain._replace(source="snapshot", tier="Tier 2")
    assert update([plain], [tiered])[0].tier == update([tiered], [plain])[0].tier == "Tier 2"


@pytest.mark.parametrize(
    ("event", "year", "tier"),
    [
        ("Champions Tour 2023: LOCK//IN São Paulo", 2023, "Tier 1"),
        ("Valorant Masters Toronto 2025", 2025, "Tier 1"),
        ("VCT 2025: Pacific Stage 1", 2025, "Tier 1"),
        ("Champions Tour 2023: Challengers", 2023, "Tier 2"),
        ("Challengers League: North America", 2023, "Tier 2"),
        ("Gamers Club Challengers League 2024 Brazil: Split 2", 2024, "Tier 2"),
        ("GC Challengers League Brazil", 2024, "Tier 2"),
        ("Challengers 2026: Japan Split 1", 2026, "Tier 2"),
        ("VCT 2025: Pacific Ascension", 2025, "Tier 2"),
        ("Ascension 2023", 2023, "Tier 2"),
        ("VCL 2026: France", 2026, "Tier 2"),
        ("Challengers 2025: Japan Open Qualifier", 2025, "Open"),
        ("VALORANT Premier: Invite Division", 2025, "Open"),
        ("VCT Game Changers EMEA", 2022, "Game Changers"),
        ("Game Changers 2025: Championship Seoul", 2025, "Game Changers"),
        ("Champions Tour LATAM Stage 1: Challengers 1", 2021, "VCT 2021-22"),
        ("Valorant Champions 2022", 2022, "VCT 2021-22"),
        ("VCT OFF//SEASON Spotlight Series 2024: Americas", 2024, None),
        ("Red Bull Home Ground", 2024, None),
        ("College VALORANT Challengers 2026", 2026, None),
        ("Challengers Cup 2025", 2025, None),
        ("Spring Open Qualifier", 2025, None),
        ("Ohio Valorant Championship", 2025, None),
        ("Premier Division", 2025, None),
    ],
)
def test_an_events_name_tells_its_tier(event, year, tier):
    found = series_by_tier([Series("1", datetime(year, 6, 1), "Ant", "Bee", event)])
    assert found == ({tier: 1} if tier else {})


def test_a_tiers_name_tells_its_place():
    names = "S-Tier", "Tier A", "D3", "4th Division", "Tier 12", "U18", "VCT 2021-22"
    assert [rank_of(name) for name in names] == [1, 2, 3, 4, 12, 2, 3]
