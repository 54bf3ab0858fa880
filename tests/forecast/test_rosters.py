"""Scenarios: transfers, new teams and their file."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spikerate import SpikerateError
from spikerate.forecast.match.prediction import predict_match
from spikerate.forecast.ratings.players import player_draws
from spikerate.forecast.ratings.rankings import team_ratings
from spikerate.forecast.rosters.scenario import Roster, Scenario, parse_scenario
from spikerate.forecast.rosters.transfers import changes, under


def five(forecaster, team):
    return [forecaster.panel.players[p] for p in forecaster.squads(team).players[0]]


@given(st.randoms(use_true_random=True))
def test_no_one_plays_for_two_teams(small, random):
    before, scenario = small.forecaster(), Scenario()
    everyone = sorted({name for team in before.active for name in five(before, team)})
    for team in random.choices([*small.panel.teams, "Harbour Five"], k=4):
        players = random.sample([*everyone, "a rookie"], random.randint(0, 5))
        scenario = scenario.setting(team, players)
    after = under(before, parse_scenario(scenario.as_toml()))
    seats = after.squads(after.active).players.ravel()
    seated = [after.panel.players[player] for player in seats]
    assert all(seated.count(name) == 1 for each in scenario.rosters for name in each.players)
    assert seats.min() >= 0
    assert five(after, after.panel.find_team(team))[: len(players)] == players


def test_a_swap_moves_a_fifth_of_the_gap_between_two_players(small):
    before = small.forecaster("players")
    ours, theirs = five(before, 0), five(before, 1)
    scenario = Scenario().setting(small.panel.teams[0], [theirs[0], *ours[1:]])
    after = under(before, scenario.setting(small.panel.teams[1], [ours[0], *theirs[1:]]))
    out, into = player_draws(before, before.squads([0, 1]).players[:, 0]).mean(axis=1)
    table = changes(before, after)
    assert table.loc[[0, 1], "mean"].tolist() == pytest.approx([into - out, out - into], abs=1e-5)
    assert table.loc[0, ["joined", "left"]].tolist() == [[theirs[0]], [ours[0]]]


def test_the_same_five_change_nothing(small):
    before = small.forecaster()
    after = under(before, Scenario().setting(small.panel.teams[0], five(before, 0)[::-1]))
    assert predict_match(after, 0, 1).bayes.p == pytest.approx(predict_match(before, 0, 1).bayes.p)


def test_a_new_team_is_ranked_and_its_unknown_names_are_reported(small):
    before, region = small.forecaster(), small.panel.regions[1]
    taken = five(before, 0)
    roster = Roster("Harbour Five", (*taken[:4], taken[4] + "x"), region.upper())
    after = under(before, Scenario((roster,)))
    assert "counts as a new team" in after.notes[0]
    assert after.notes[1].endswith(f"Did you mean {taken[4]}?")
    row = team_ratings(after).set_index("team").loc["Harbour Five"]
    assert (row["region"], row["maps"]) == (region, 0)
    assert five(after, 0) == [taken[4], *["An unknown newcomer"] * 4]
    assert np.isnan(changes(before, after).loc[len(small.panel.teams), "mean"])
    assert 0 < predict_match(after, len(small.panel.teams), 1).bayes.p < 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[teams.A]\nplayers = ["x"]\n[teams.B]\nplayers = ["X"]', "listed twice, for A and B"),
        ('[teams.A]\nplayers = ["a", "b", "c", "d", "e", "f"]', "has 6 players"),
        ('[teams.Gen.G]\nplayers = ["a"]', "holds a dot"),
        ('[teams.A]\nplayers = ["a"]\nregion = "Atlantis"', "Unknown region"),
        ("[teams.A]\nplayers = [[1]]", "by name"),
        ('[team.A]\nplayers = ["a"]', "unknown key 'team'"),
    ],
)
def test_a_bad_scenario_is_refused(small, text, message):
    with pytest.raises(SpikerateError, match=message):
        under(small.forecaster(), parse_scenario(text))
