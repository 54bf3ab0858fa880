import pytest

from small_league import simulate_league


def test_the_demo_is_seeded_and_plays_like_the_real_thing(demo, league):
    assert simulate_league(seed=1, seasons=2, teams_per_region=4) == league
    maps, series = demo.panel.maps, demo.panel.series.query("best_of == 3")
    assert demo.info()["simulated"]
    assert len(maps) > 4000
    assert (maps["score1"] + maps["score2"]).mean() == pytest.approx(21.2, abs=0.5)
    assert (maps["score1"] + maps["score2"] > 24).mean() == pytest.approx(0.11, abs=0.03)
    assert (series["wins1"] + series["wins2"] == 2).mean() == pytest.approx(0.56, abs=0.04)
    assert (demo.panel.box_scores.groupby("player")["team"].nunique() > 1).sum() > 50
