"""Every system holds on long, lopsided, tied and crowded logs, or gives no leaderboard."""

from functools import cache

import numpy as np
import pytest
from scipy import stats

from game_logs import simulated
from spikerate import SpikerateError
from spikerate.games import SYSTEMS, Ratings, rate, read_games


def one_winner(shown):
    return shown < shown[:, :1]


LOGS = {
    "long": lambda: simulated(300_000, 8),
    "lopsided": lambda: simulated(30_000, 20, spread=8),
    "drawn": lambda: simulated(20_000, 30, ties=lambda shown: -np.round(shown / 4)),
    "tied fields": lambda: simulated(1000, 40, 20, ties=lambda shown: -np.round(shown / 2)),
    "one winner of five": lambda: simulated(4000, 1000, 5, ties=one_winner),
    "newcomers in eights": lambda: simulated(1000, 1000, 8),
    "hundreds": lambda: simulated(200, 300, 100),
    "squads": lambda: simulated(500, 200, 25, team=4),
}


@cache
def log(name):
    return LOGS[name]()


@pytest.mark.parametrize("name", LOGS)
@pytest.mark.parametrize("system", [system for system in SYSTEMS if system != "pl-mm"])
def test_the_leaderboard_follows_the_true_skills(system, name):
    games, skill = log(name)
    ratings = rate(games, system)
    mu = ratings.table().set_index("player")["mu"][list(games.players)]
    assert stats.spearmanr(mu, skill).statistic > 0.7
    if SYSTEMS[system].has_sigma:
        assert abs(mu - ratings.settings["mu"]).max() < 15 * ratings.settings["sigma"]


@pytest.mark.parametrize("system", ["glicko2", "trueskill", "wl-bt-full", "wl-tm-full"])
def test_a_field_of_a_thousand_does_not_stretch_the_scale(system):
    ratings = rate(simulated(12, 1500, 1000)[0], system)
    assert ratings.table()["mu"].std() < 2 * ratings.settings["sigma"]


def test_glicko_holds_through_a_long_rivalry():
    ratings = rate(simulated(1_000_000, 2, spread=0)[0], "glicko2")
    assert abs(ratings.table()["mu"] - 1500).max() < 350


def test_an_upset_by_a_whole_field_moves_glicko_no_further_than_a_duel_could():
    known = {"best": (3500, 100)} | {str(n): (1500, 50) for n in range(200)}
    after = Ratings.of("glicko2", known).add_game(list(known)[::-1])
    assert after["best"][0] == pytest.approx(3500 - 350**2 / 173.7178)


@pytest.mark.parametrize("system", ["glicko2", "wl-tm-full"])
def test_formula_1_has_its_champions_near_the_top(shared, system):
    table = rate(read_games(shared / "games" / "formula1.csv.gz"), system).table()
    best = set(table.query("games >= 50")["player"][:20])
    assert {"juan-manuel-fangio", "jackie-stewart", "max-verstappen"} <= best


@pytest.mark.parametrize("idle_days", [0, 7])
def test_formula_1_has_no_leaderboard_by_full_bradley_terry(shared, idle_days):
    games = read_games(shared / "games" / "formula1.csv.gz")
    with pytest.raises(SpikerateError, match="unstable"):
        rate(games, "wl-bt-full", idle_days=idle_days).table()


def test_a_rule_that_overshoots_gives_no_leaderboard():
    games, _ = simulated(300, 1000, 30)
    ratings = rate(games, "wl-bt-full")
    for each in (ratings, ratings.add_game(["1", "2"])):
        assert not each.converged
        with pytest.raises(SpikerateError, match=r"BT full is unstable.*wl-pl"):
            each.table()
    assert len(rate(games, "wl-bt-full", beta=40).table()) == 1000


def test_settings_that_run_away_give_no_leaderboard_and_narrow_ones_do():
    games, _ = log("lopsided")
    with pytest.raises(SpikerateError, match="unstable"):
        rate(games, "trueskill", tau=1e4).table()
    assert len(rate(games, "glicko2", sigma=1).table()) == 20
