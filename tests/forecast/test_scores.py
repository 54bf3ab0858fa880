"""The chances of round scores and series scores."""

import itertools
from collections import Counter

import numpy as np
import pytest
from scipy import stats

from spikerate.forecast.match import round_scores
from spikerate.forecast.match.series import chance_on_equal_maps, score_chances, series_chance
from spikerate.results.sources.league import play_rounds


def test_round_scores_against_playing_the_rounds():
    rng = np.random.default_rng(0)
    scores = np.array([play_rounds(rng, 0.25, -0.25)[2:4] for _ in range(20_000)])
    seen = np.bincount(round_scores.score_position(*scores.T), minlength=26) / len(scores)
    forecast = round_scores.score_distribution(np.array(seen[:13].sum()))
    assert forecast == pytest.approx(seen, abs=0.007)
    assert (forecast.sum(), forecast[:13].sum()) == pytest.approx((1, seen[:13].sum()))


@pytest.mark.parametrize("length", [1, 3, 5, 7])
def test_series_chances_by_enumeration(length):
    p = np.random.default_rng(length).random(length)
    expected = Counter()
    for outcome in itertools.product([0, 1], repeat=length):
        won, lost = np.cumsum(outcome), np.cumsum(1 - np.array(outcome))
        end = np.argmax(np.maximum(won, lost) > length // 2)
        expected[won[end], lost[end]] += np.prod(np.where(outcome, p, 1 - p))
    assert score_chances(list(p)) == pytest.approx(dict(expected))
    most = stats.binom.sf(length // 2, length, p)
    assert series_chance(score_chances([p] * length)) == pytest.approx(most)
    assert chance_on_equal_maps(p, length) == pytest.approx(most)
