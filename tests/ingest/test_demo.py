"""The simulated league is mid-season on any day, and moves on without losing a user's changes."""

from datetime import date, timedelta

import pytest

import spikerate
from small_league import simulate_league
from spikerate.common import home as homes
from spikerate.common.errors import SpikerateError
from spikerate.forecast.season.file import parse_season
from spikerate.ingest import changes
from spikerate.ingest import demo as storing
from spikerate.ingest.refresh import refresh
from spikerate.query.seasons import season_odds
from spikerate.results.sources.circuit import simulate_circuit
from spikerate.results.store import database, history


def day_of(demo):
    return date.fromisoformat(demo.meta["simulated_on"])


@pytest.fixture
def unforecast(monkeypatch):
    """Forecasts of other days would need their own tuning."""
    monkeypatch.setattr(storing, "as_if_frozen", lambda *_: [])


def test_any_day_has_the_same_league_on_other_dates(demo):
    leap_day = date(2032, 2, 29)
    league, by = simulate_circuit(leap_day), leap_day - day_of(demo)
    assert league.series == [s._replace(played_at=s.played_at + by) for s in demo.stored()]
    assert max(s.played_at for s in league.series if s.maps).date() == date(2032, 2, 28)
    assert min(s.played_at for s in league.series if not s.maps).date() == date(2032, 3, 1)
    season = parse_season(league.season)
    assert season.start < leap_day < season.end


def test_the_results_follow_the_season_file(demo):
    season, day = parse_season(demo.rules), day_of(demo)
    odds = season_odds(demo, demo.forecaster(), season, 200)
    assert tuple(odds.assumptions) == season.assumptions
    states = {}
    for played, meetings in zip(odds.played, odds.meetings, strict=True):
        event, state = played.event, played.state
        assert all(event.start <= m.played_at.date() <= event.end for m in meetings)
        settled = [match.winner in state.known for match in state.bracket.matches]
        assert sum(settled) == sum(m.played for m in meetings)
        assert (all(settled), any(settled)) == (event.end < day, event.start < day)
        states[event.id] = sum(settled), len(settled)
    assert states == {
        "opening": (48, 48),
        "masters": (7, 7),
        "closing": (30, 48),
        "champions": (0, 7),
    }


def test_teams_and_players_cross_between_tiers(demo):
    teams, players = {}, {}
    for series in (each for each in demo.stored() if each.maps):
        for line in series.maps[0].box_scores:
            teams.setdefault(series[1 + line.team], set()).add(series.tier)
            players.setdefault(line.player, set()).add((series[1 + line.team], series.tier))
    crossed = {team for team, tiers in teams.items() if len(tiers) == 2}
    assert len(crossed) >= 8
    alone = [{tier for team, tier in spells if team not in crossed} for spells in players.values()]
    assert sum(len(tiers) == 2 for tiers in alone) >= 20


def test_the_graded_forecasts_are_the_models_own_as_of_their_days(demo):
    record = demo.ledger()
    assert "80 forecasts of simulated matches" in record.summary
    assert (len(record.graded), record.final["waiting"].sum()) == (80, 6)
    for entry in record.graded.iloc[[0, 40, -1]].itertuples():
        day = entry.starts_at.date()
        said = demo.predict(entry.team1, entry.team2, best_of=entry.best_of, as_of=day)
        assert (entry.p, entry.p_elo) == (said.bayes.p, said.elo.p)
        assert entry.data_hash == demo.known(day).fingerprint


def test_a_second_use_on_one_day_writes_nothing(demo, monkeypatch):
    monkeypatch.setattr(storing, "today", lambda: day_of(demo))
    assert refresh("demo").message == "Nothing new."
    assert spikerate.load("demo").stamp == demo.stamp


def test_weeks_later_a_users_changes_have_moved_with_it(demo, monkeypatch, unforecast):
    last = [series for series in demo.stored() if series.maps][-1]
    changes.edit_result("demo", last._replace(maps=last.maps[-1:]), None)
    changes.keep_rules("demo", demo.rules.replace("points_per_win = 1", "points_per_win = 2"))
    later = day_of(demo) + timedelta(days=45)
    monkeypatch.setattr(storing, "today", lambda: later)
    moved = spikerate.load("demo")
    assert moved.panel.last_day == later - timedelta(days=1)
    assert len(moved.panel.maps) == len(demo.panel.maps) - 1
    assert moved.rules == moved.meta["rules"].replace("points_per_win = 1", "points_per_win = 2")
    assert moved.rules != demo.rules.replace("points_per_win = 1", "points_per_win = 2")
    assert str(moved.panel.last_day) in moved.changes[0].name
    assert moved.panel.patches[-1].released == demo.panel.patches[-1].released + timedelta(days=45)
    assert not moved.entries
    changes.undo("demo", 1)
    assert len(spikerate.load("demo").panel.maps) == len(demo.panel.maps)


def test_a_league_of_version_0_2_is_replaced_and_its_edits_are_kept(monkeypatch, unforecast):
    old = simulate_league(seasons=1, teams_per_region=4)
    with database.writing(homes.dataset_path("demo")) as connection:
        history.write_base(connection, old)
        database.note_source(connection, "demo")
    with monkeypatch.context() as patch:
        patch.setattr(storing, "up_to_date", lambda progress: None)
        changes.edit_result("demo", old[0]._replace(maps=old[0].maps[-1:]), None)
    new, earlier = spikerate.load("demo"), spikerate.load("demo-earlier")
    assert new.fixtures
    assert {series.team1 for series in old} <= set(new.panel.teams)
    assert earlier.simulated
    assert len(earlier.panel.maps) == sum(len(series.maps) for series in old) - 1


def test_one_that_cannot_be_written_is_used_as_it_is(demo, monkeypatch, caplog):
    def refuse(path):
        raise SpikerateError("The disk is full.")

    monkeypatch.setattr(storing, "today", lambda: day_of(demo) + timedelta(days=1))
    monkeypatch.setattr(database, "writing", refuse)
    assert spikerate.load("demo").stamp == demo.stamp
    assert "not up to date. The disk is full." in caplog.text
