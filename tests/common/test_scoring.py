import numpy as np
import pytest
from scipy import stats

from spikerate.common.scoring.bootstrap import bootstrap
from spikerate.common.scoring.calibration import calibration_slope, reliability
from spikerate.common.scoring.metrics import score
from spikerate.common.scoring.search import Knob, search


def test_scores_by_hand():
    found = score(np.array([0.8, 0.3, 0.5, 0.65]), np.array([True, True, False, True]))
    assert found.log_loss == pytest.approx(-np.log(0.8 * 0.3 * 0.5 * 0.65) / 4)
    assert found.accuracy == 2.5 / 4
    assert found.brier == pytest.approx((0.04 + 0.49 + 0.25 + 0.1225) / 4)
    assert found.ece == pytest.approx((0.2 + 0.7 + 0 + 0.35) / 4)
    assert found.winner_probability == pytest.approx(2.25 / 4)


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
