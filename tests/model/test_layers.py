"""Each layer does the one thing that it claims to."""

from datetime import datetime, timedelta

import numpy as np
import pytest

from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match.prediction import predict_match
from spikerate.forecast.ratings.players import player_ratings, side_ratings
from spikerate.inference.draws import draws_from_filter
from spikerate.inference.filter import run_filter
from spikerate.model.design import design_of
from spikerate.model.layers import LAYERS, switched_off
from spikerate.model.settings import settings_with
from spikerate.results.build import panel_of
from spikerate.results.line_ups.squads import Squads
from spikerate.results.records import BoxScore, MapResult, Series


def played(team1, team2, score=(13, 5), five1="", five2="", star=None, **fields):
    lines = tuple(
        BoxScore(team, name, acs=300.0 if name == star else 190.0)
        for team, five in ((1, five1), (2, five2))
        for name in five
    )
    return (
        team1,
        team2,
        MapResult(1 + (score[1] > score[0]), "Bind", *score, box_scores=lines, **fields),
    )


def weekly(*games):
    start = datetime(2025, 1, 1)
    return panel_of(
        Series(str(week), start + timedelta(weeks=week), team1, team2, maps=(result,))
        for week, (team1, team2, result) in enumerate(games)
    )


def rated(panel, *layers):
    state = run_filter(design_of(panel, layers), settings_with())
    draws = draws_from_filter(state, settings_with(), layers, panel.now())
    return Forecaster(panel, None, draws, np.zeros(len(panel.teams)))


def chance(panel, team1, team2, *layers):
    return predict_match(
        rated(panel, *layers), panel.find_team(team1), panel.find_team(team2)
    ).bayes.p


def test_with_rounds_a_rout_counts_for_more_than_a_close_win():
    panel = weekly(played("A", "B", (13, 1)), played("C", "D", (13, 11)))
    assert chance(panel, "A", "C") == pytest.approx(0.5, abs=0.005)
    assert chance(panel, "A", "C", "rounds") > 0.55


def test_an_impossible_score_gives_no_margin():
    panel = weekly(played("A", "B", (1, 0)), played("C", "D", (13, 12)))
    assert chance(panel, "A", "C", "rounds") == pytest.approx(0.5, abs=0.005)


def test_skill_follows_players_to_a_new_team():
    history = [played("A", "B", (13, 2), "abcde", "fghij")] * 3
    panel = weekly(*history, played("New", "Other", (12, 14), "abcde", "fghij"))
    assert chance(panel, "New", "Other", "rounds") < 0.5
    assert chance(panel, "New", "Other", "rounds", "players") > 0.6


def test_a_missing_line_up_carries_the_last_one_and_a_forecast_never_sees_its_own():
    panel = weekly(
        played("A", "B", five1="abcde"), played("A", "B"), played("A", "B", five1="abcdz")
    )

    def fives(foreseen):
        players = Squads.entering(panel, foreseen=foreseen).players[::2]
        return ["".join(panel.players[p] for p in five if p >= 0) for five in players]

    assert fives(foreseen=True) == ["", "abcde", "abcde"]
    assert fives(foreseen=False) == ["abcde", "abcde", "abcdz"]
    assert Squads.latest(panel, [0, 1], panel.now() + 1 / 365.25).since_change == pytest.approx(
        [1 / 365.25, np.inf]
    )


def test_a_late_arrival_starts_below_the_founders():
    even = [played("A", "B", score, "abcde", "fghij") for score in [(13, 11), (11, 13)] * 4]
    panel = weekly(*even, played("A", "B", (14, 12), "abcdz", "fghij"))
    ratings = player_ratings(rated(panel, "rounds", "players")).set_index("player")["mean"]
    assert ratings.idxmin() == "z"


def test_form_says_who_carries_a_team_and_leaves_its_total_alone():
    panel = weekly(*[played("A", "B", (13, 9), "abcde", "fghij", star="c")] * 4)
    without = player_ratings(rated(panel, "players")).set_index("player")["mean"]
    assert without["c"] == pytest.approx(without["a"], abs=1e-4)
    assert player_ratings(rated(panel, "players", "form"))["player"].iloc[0] == "c"
    assert chance(panel, "A", "B", "players", "form") == pytest.approx(
        chance(panel, "A", "B", "players"), abs=0.005
    )


def test_side_learns_a_maps_bias_and_a_teams_lean():
    attackers_win = {"attack1": 10, "defence1": 3, "attack2": 9, "defence2": 2}
    balanced = {"attack1": 7, "defence1": 6, "attack2": 6, "defence2": 5}
    panel = weekly(
        *[played("A", "B", (13, 11), **attackers_win), played("C", "D", (13, 11), **balanced)] * 9
    )
    table = side_ratings(rated(panel, "side"), np.array([0, 2]), np.zeros(2, int)).set_index("team")
    lean = table["attack"] - table["defence"]
    assert lean["A"] > lean["C"] > 0.05


def test_a_layer_without_its_data_is_off_with_the_reason():
    off = switched_off(weekly(played("A", "B")), tuple(LAYERS))
    assert set(off) == {"region", "tier", "players", "form", "side", "agents", "patch"}
    assert "line-ups" in off["players"]
