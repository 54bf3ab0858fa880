"""The chance during a match, against simulation and the rules of the game."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from spikerate import SpikerateError
from spikerate.forecast.live.chance import LiveMatch, within_map
from spikerate.forecast.live.moment import Moment, parse_moment, read_moment
from spikerate.forecast.live.rounds import CARRY_OVER, edges_for, is_over
from spikerate.forecast.match.prediction import map_chances

LEAN = 0.3


@pytest.fixture(scope="module")
def simulated():
    """Maps played round by round, by a team with a 65% chance that attacks first."""
    [edge], rng = edges_for(np.array([0.65]), np.array([LEAN])), np.random.default_rng(0)
    rounds = np.zeros((300_000, 60))
    for n in range(60):
        side = 1 if n < 12 else -1 if n < 24 else (-1) ** n
        odds = np.full(len(rounds), edge + LEAN * side)
        if n < 24 and n % 12:
            odds += rounds[:, [n - n % 12, n - 1, n - 2]] @ CARRY_OVER[min(n % 12, 4) - 1]
        rounds[:, n] = np.where(rng.random(len(rounds)) < expit(odds), 1, -1)
    ours, lead = (rounds > 0).cumsum(axis=1), rounds.cumsum(axis=1)
    end = ((np.maximum(ours, ours - lead) >= 13) & (abs(lead) >= 2)).argmax(axis=1)
    return rounds > 0, ours, end, lead[np.arange(len(end)), end] > 0


@pytest.mark.parametrize(
    ("score", "attacking", "latest"),
    [((0, 0), True, ""), ((0, 1), True, ""), ((2, 1), True, "121"), ((7, 5), False, ""),
     ((7, 7), False, "21"), ((9, 10), False, "22"), ((12, 11), False, ""), ((13, 12), False, ""),
     ((13, 14), False, "2")],
)  # fmt: skip
def test_the_chance_at_a_score_matches_simulated_maps(simulated, score, attacking, latest):
    (rounds, ours, end, won), n = simulated, sum(score)
    moment = parse_moment(None, score, attacking, latest)
    there = (end >= n) & ((ours[:, n - 1] == score[0]) | (n == 0))
    there &= (rounds[:, n - len(latest) : n] == moment.latest).all(axis=1)
    expected = [won[there].mean(), rounds[there, n].mean()]
    found = np.ravel(within_map(np.array([0.65]), LEAN, moment))
    assert found == pytest.approx(expected, abs=2 / np.sqrt(there.sum()))


@pytest.fixture
def match(small):
    return LiveMatch(small.forecaster(), 0, 1, [0, 1, 2], pickers=[1, -1, 0])


@pytest.mark.parametrize("attacking", [None, True, False])
def test_the_start_is_the_forecast_before_the_match(match, attacking):
    now = match.at(Moment(attacking=attacking))
    for model in ("bayes", "elo", "win_rate"):
        assert getattr(now, model).p == pytest.approx(getattr(match.before, model).p, abs=1e-9)
    assert now.bayes.low == pytest.approx(match.before.bayes.low)


def test_a_map_won_says_something_about_the_next(small, match):
    first, second, third = map_chances(small.forecaster(), 0, 1, [0, 1, 2], [1, -1, 0])
    now = match.at(Moment(won=(1, 0)))
    assert now.live.p_map > second.mean()
    assert now.bayes.p == pytest.approx(np.average(second + (1 - second) * third, weights=first))
    assert match.at(Moment(round_score=(13, 7))).bayes.p == pytest.approx(now.bayes.p)
    assert sum(chance.p for chance in now.scores.values()) == pytest.approx(1)
    assert match.at(Moment((1, 1), (12, 14))).bayes.p == 0


@given(st.lists(st.booleans(), max_size=30), st.sampled_from([None, True, False]))
def test_swapping_the_teams_gives_the_other_side(small, rounds, attacking):
    ours, theirs = Moment((1, 0), attacking=attacking), Moment((0, 1))
    if attacking is not None:
        theirs = Moment((0, 1), attacking=not attacking)
    for won in rounds:
        if not is_over(ours.round_score):
            ours, theirs = ours.after(won), theirs.after(not won)
    assert read_moment(str(ours)) == ours
    assert ours.trail()[0] == Moment((1, 0), attacking=attacking)
    one, other = (LiveMatch(small.forecaster(), *pair, [0, 1, 2]) for pair in ((0, 1), (1, 0)))
    assert one.at(ours).bayes.p == pytest.approx(1 - other.at(theirs).bayes.p, abs=1e-6)


@pytest.mark.parametrize(
    ("won", "score", "rounds", "message"),
    [("2-0", None, None, "not still being played"), (None, "14-3", None, "No map can stand"),
     (None, "15-12", None, "No map can stand"), (None, (-1, 3), None, "two whole numbers"),
     (None, "1-0", "22", "cannot lead to"), (None, "13-5", "12", "cannot lead to"),
     (None, None, "1x", "a 1 or a 2")],
)  # fmt: skip
def test_an_impossible_score_is_refused(won, score, rounds, message):
    with pytest.raises(SpikerateError, match=message):
        parse_moment(won, score, None, rounds).checked(3)


def test_the_command_agrees_with_python(small, cli):
    a, b, c = small.panel.teams[:3]
    given = ["predict", a, b, "--won", "1-0", "--round-score", "7-5", "--dataset", "small"]
    printed = cli(*given, "--attacking", b, "--json").json
    expected = small.predict(a, b, won=(1, 0), round_score=(7, 5), attacking=b)
    assert printed["models"]["bayes"]["p"] == pytest.approx(expected.bayes.p)
    assert printed["live"]["if_lost"] < expected.bayes.p < printed["live"]["if_won"]
    assert set(printed["scores"]) == {"2-0", "2-1", "1-2"}
    assert "next round" in cli(*given).out
    assert "is not playing" in cli(*given, "--attacking", c).err
