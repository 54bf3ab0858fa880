"""What follows a scenario, and what never does."""

from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

import spikerate
from spikerate.forecast.rosters.scenario import Roster, Scenario
from spikerate.forecast.rosters.transfers import five_of, newer
from spikerate.results.sources.rosters import Listed


@pytest.fixture
def moved(small):
    """A new team takes two players from team 0 and adds a rookie."""
    return Scenario().setting("Harbour Five", [*five_of(small.forecaster(), 0)[:2], "a rookie"])


def test_a_moved_player_is_listed_with_the_new_team(small, moved):
    table = small.players(team="Harbour Five", rosters=moved)
    assert set(table["player"]) == set(moved.rosters[0].players[:2])
    assert len(small.players(team=small.panel.teams[0], rosters=moved)) == 3


def test_a_preview_follows_the_scenario_and_says_so(small, moved, write, cli, tmp_path):
    teams = "Harbour Five", small.panel.teams[0]
    command = "preview", *teams, "--dataset", "small", "--rosters", write("r.toml", moved.as_toml())
    said = cli(*command, "--json").json
    chance = small.predict(*teams, rosters=moved).bayes.p
    assert said["prediction"]["models"]["bayes"]["p"] == pytest.approx(chance)
    assert {"team": teams[0], "player": "a rookie"} in [
        {key: row[key] for key in ("team", "player")} for row in said["line_ups"]
    ]
    assert "What-if rosters" in cli(*command, "--out", tmp_path / "p.html").out
    assert "What-if rosters" in (tmp_path / "p.html").read_text(encoding="utf-8")


def test_fixtures_follow_a_scenario_and_frozen_and_backtest_chances_do_not(small, moved, write):
    one, other, third = small.panel.teams[:3]
    start = datetime.combine(small.panel.last_day, datetime.min.time(), UTC)
    soon, later = (f"{start + timedelta(days):%Y-%m-%d} 18:00" for days in (3, 9))

    def add(day, rows):
        with time_machine.travel(start + timedelta(day)):
            sheet = write("s.csv", "date,team1,team2,score1,score2,best_of\n" + rows)
            spikerate.import_results(sheet, "small")
            return [spikerate.load("small").matches(team=one, rosters=r) for r in (None, moved)]

    add(1, f"{soon},{one},{other},,,1\n{later},{one},{third},,,3\n")
    plain, changed = add(4, f"{soon},{one},{other},13,5,1\n")
    assert {match.basis for match in changed.recent} >= {"frozen", "backtest"}
    assert changed.recent == plain.recent
    expected = spikerate.load("small").predict(one, third, as_of=later[:10], rosters=moved)
    assert changed.upcoming[0].p == pytest.approx(expected.bayes.p)
    assert changed.upcoming[0].p != pytest.approx(plain.upcoming[0].p, abs=1e-3)


def test_a_published_roster_is_offered_only_after_a_later_move(small):
    actual, name = small.forecaster(), small.panel.teams[0]
    five, later = (*five_of(actual, 0)[:4], "a rookie"), small.panel.last_day + timedelta(1)
    offered = newer(actual, [Listed(name, five, {"a rookie": later})])
    assert offered == Scenario((Roster(name, five, confirmed=True),))
    assert not newer(actual, [Listed(name, five, {"a rookie": date(2000, 1, 1)})])
    assert not newer(actual, [Listed(name, (*five, "a sixth"), {"a rookie": later})])
