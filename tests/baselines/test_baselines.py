from collections import Counter, defaultdict

import numpy as np
import pytest

from spikerate.baselines import elo, win_rate
from spikerate.baselines.maps import Maps
from spikerate.common.logits import logistic
from spikerate.results.build import panel_of


@pytest.mark.parametrize("margin", [False, True])
def test_elo_is_the_textbook_rule(league, margin):
    ratings, year, day, expected = defaultdict(float), 2024, None, []
    for series in league:
        if series.played_at.year > year:
            year, ratings = year + 1, defaultdict(float, {t: 0.7 * r for t, r in ratings.items()})
        if series.played_at.date() != day:
            day, morning = series.played_at.date(), ratings.copy()
        gap = morning[series.team1] - morning[series.team2]
        for played in series.maps:
            expected.append(1 / (1 + 10 ** (-0.85 * gap / 400)))
            p = 1 / (1 + 10 ** ((ratings[series.team2] - ratings[series.team1]) / 400))
            lead = (played.score1 - played.score2) / (played.score1 + played.score2)
            change = 48 * ((0.5 + lead if margin else played.winner == 1) - p)
            ratings[series.team1] += change
            ratings[series.team2] -= change
    settings = {"k": 48, "shrink": 0.85, "reversion": -np.log(0.7)}
    found = elo.run_elo(Maps.of(panel_of(league)), settings, margin=margin)
    assert logistic(found.gaps) == pytest.approx(expected)


def test_win_rate_by_counting(league):
    wins, played, day, expected = Counter(), Counter(), None, []
    for series in league:
        teams = (series.team1, series.team2)
        if series.played_at.date() != day:
            day, won, maps = series.played_at.date(), wins.copy(), played.copy()
        first, second = ((won[team] + 2.5) / (maps[team] + 5) for team in teams)
        for result in series.maps:
            expected.append(first / (first + second))
            played.update(teams)
            wins[teams[result.winner - 1]] += 1
    assert win_rate.forecasts(Maps.of(panel_of(league))) == pytest.approx(expected)
