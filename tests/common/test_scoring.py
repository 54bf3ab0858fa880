import numpy as np
import pytest
from scipy import stats

from spikerate.common.scoring.bootstrap import bootstrap
from spikerate.common.scoring.calibration import calibration_slope, reliability
from spikerate.common.scoring.metrics import biggest_upsets, called_right, outcome, score
from spikerate.common.scoring.search import Knob, search


def test_scores_by_hand():
    found = score(np.array([0.8, 0.3, 0.5, 0.65]), np.array([True, True, False, True]))
    assert found.log_loss == pytest.approx(-np.log(0.8 * 0.3 * 0.5 * 0.65) / 4)
    assert (found.n, found.called, found.right, found.accuracy) == (4, 3, 2, 2 / 3)
    assert found.brier == pytest.approx((0.04 + 0.49 + 0.25 + 0.1225) / 4)
    assert found.ece == pytest.approx((0.2 + 0.7 + 0 + 0.35) / 4)
    assert found.winner_probability == pytest.approx(2.25 / 4)


def test_a_coin_has_no_favourite_and_so_no_accuracy():
    p, won = np.full(3, 0.5), np.array([True, True, False])
    found = score(p, won)
    assert (found.n, found.called, found.right, found.ece) == (3, 0, 0, 0)
    assert np.isnan(found.accuracy)
    assert reliability(p, won).empty


@pytest.mark.parametrize(
    ("given", "right", "said"),
    [(0.51, True, "Called it"), (0.5, None, ""), (0.4, False, "Missed"), (0.39, False, "Upset")],
)
def test_an_outcome_follows_from_the_chance_given_to_the_winner(given, right, said):
    for p, won in ((given, True), (1 - given, False)):
        assert (called_right(p, won), outcome(p, won)) == (right, said)


def test_the_biggest_upsets_are_all_upsets():
    p, won = np.array([0.45, 0.3, 0.9, 0.9, 0.4]), np.array([True, True, True, False, True])
    assert biggest_upsets(p, won).tolist() == [3, 1]
    assert biggest_upsets(p, won, 1).tolist() == [3]


def test_scores_do_not_depend_on_who_is_listed_first():
    rng = np.random.default_rng(0)
    p, won = rng.random(500), rng.random(500) < 0.5
    assert score(np.where(won, p, 1 - p), np.ones(500, bool)) == pytest.approx(score(p, won))


def test_reliability_intervals_are_wilsons():
    [row] = reliability(np.full(40, 0.72), np.arange(40) < 27).to_dict("records")
    expected = stats.binomtest(27, 40).proportion_ci(0.9, "wilson")
    assert (row["n"], row["low"], row["high"]) == pytest.approx((40, *expected))


@pytest.mark.parametrize("truth", [0.5, 1, 1.5])
def test_the_slope_recovers_the_true_factor(truth):
    rng = np.random.default_rng(1)
    odds = rng.normal(size=40_000)
    won = rng.random(len(odds)) < stats.logistic.cdf(truth * odds)
    assert calibration_slope(stats.logistic.cdf(odds), won) == pytest.approx(truth, abs=0.04)


@pytest.mark.parametrize("series", [400, 6000])
def test_the_bootstrap_resamples_whole_series(series):
    values = np.random.default_rng(2).normal(size=series)
    found = bootstrap(values.repeat(3), np.arange(series).repeat(3))
    assert found.high - found.low == pytest.approx(2 * 1.645 * stats.sem(values), rel=0.1)


def test_the_search_finds_the_posterior_mode():
    seen = np.random.default_rng(3).normal(1.5, 1, 20)
    knobs = {"mean": Knob(0, 1, signed=True), "fixed": Knob(7, 0)}
    found = search(lambda settings: (seen - settings["mean"]) ** 2 / 2, knobs)
    assert found == pytest.approx({"mean": seen.sum() / 21, "fixed": 7}, abs=0.01)


def test_a_handful_of_series_is_never_beyond_noise():
    assert bootstrap(np.array([0.2, 0.3, 0.1]), np.arange(3)).within_noise
    assert not bootstrap(np.tile([0.2, 0.3, 0.1], 10), np.arange(30)).within_noise
