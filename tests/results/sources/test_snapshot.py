"""The snapshot against figures that were counted independently of this code."""

import pandas as pd
import pytest

import spikerate
from spikerate.results.sources import pins


def test_the_pins_are_the_mirrors_own(shared):
    lines = (shared / "mirror" / "SHA256SUMS").read_text(encoding="utf-8").splitlines()
    assert {path: digest for digest, path in map(str.split, lines)} == pins.CHECKSUMS


def test_counts(vct):
    panel = vct.panel
    assert vct.info() == {
        "dataset": "vct",
        "source": "snapshot",
        "simulated": False,
        "maps": 5026,
        "series": 1987,
        "teams": 80,  # 81 names, of which Giants Gaming and GIANTX are one team
        "last_played": "2026-08-22",
    }
    assert panel.vetoes["series"].nunique() == 1907
    assert panel.box_scores.query("player >= 0")["map"].nunique() == 3793
    assert panel.maps["attack1"].notna().sum() == 4974  # 18 more have sides that miss the score
    assert not any("PICK" in name or "All" in name for name in panel.map_names)
    picked = panel.maps[panel.maps["picker"] != 0]
    assert (picked["won"] == (picked["picker"] == 1)).mean() == pytest.approx(0.526, abs=0.01)


def test_times_are_utc_in_summer_and_winter(vct):
    played = vct.panel.series.set_index("series_id")["played_at"]
    assert played["542272"] == pd.Timestamp("2025-10-05 11:00")
    assert played["594740"] == pd.Timestamp("2026-01-20 16:00")


def test_regions_come_from_leagues(vct):
    regions = vct.ratings().set_index("team")["region"]
    expected = {"LOUD": "Americas", "NRG": "Americas", "GIANTX": "EMEA", "FunPlus Phoenix": "China"}
    assert regions[list(expected)].to_dict() == expected


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_an_export_loses_nothing_that_a_model_uses(vct, cli, tmp_path, ending):
    file = tmp_path / f"again.{ending}"
    assert cli("export", file).status == 0
    assert cli("import", file, "--json").json["added"] == 5026
    again = spikerate.load("again")
    for map_name in ("Lotus", None):
        ours, theirs = (d.predict("NRG", "T1", map_name=map_name) for d in (vct, again))
        assert ours == theirs
    assert cli("import", file, "--dataset", "vct", "--json").json["added"] == 0


def test_champions_2022_joins_todays_teams(vct, shared, cli):
    file = shared / "samples" / "champions-2022.csv"
    assert cli("import", file, "--dataset", "vct", "--json").json["added"] == 86
    new = set(spikerate.load().panel.teams) - set(vct.panel.teams)
    assert new == {"OpTic Gaming", "XSET", "XERXIA Esports"}
