"""Pairs are scored without being listed, and the totals are those of listing them."""

import itertools
import tracemalloc

import numpy as np
import pytest
from scipy import special

import spikerate
from spikerate import SpikerateError
from spikerate.games import Games, rate
from spikerate.games.comparison.entrants import ENTRANTS


@pytest.mark.parametrize("name", ["elo", "trueskill"])
def test_totals_equal_brute_force(name):
    rng, entrant = np.random.default_rng(0), ENTRANTS[name]
    results = [
        ([f"p{p}" for p in rng.permutation(40)[:size]], rng.integers(1, 7, size))
        for size in rng.integers(2, 12, 30)
    ]
    games = Games.of(results)
    ratings = entrant.fit(games.take(np.arange(6)))
    known = {player for teams, _ in results[:6] for player in teams}
    expected = np.zeros((3, len(results)))
    for game, (teams, ranks) in enumerate(results):
        for (a, own), (b, other) in itertools.permutations(zip(teams, ranks, strict=True), 2):
            if own < other and {a, b} <= known:
                (mu_a, sd_a), (mu_b, sd_b) = ((ratings[p][0], ratings[p][1] or 0) for p in (a, b))
                p = special.ndtr((mu_a - mu_b) / np.sqrt(sd_a**2 + sd_b**2 + 2 * (25 / 6) ** 2))
                p = p if sd_a else 1 / (1 + 10 ** ((mu_b - mu_a) / 400))
                expected[:, game] += 1, mu_a - 3 * sd_a <= mu_b - 3 * sd_b, -np.log(p)
    pairs = entrant.test(ratings, games)
    assert np.array([*pairs.misranked(), pairs.losses()[0]]) == pytest.approx(expected)
    assert -np.log(pairs.sample()[0]).sum() == pytest.approx(expected[2].sum())
    every, some = np.array(games.layout.pairs()), np.array(games.layout.pairs(50))
    assert (some == every[:, :: 1 + every.shape[1] // 50]).all()


def test_large_races_take_little_memory():
    rng, names = np.random.default_rng(0), [f"r{i}" for i in range(2000)]
    games = Games.of((names, rng.normal(np.arange(2000), 500)) for _ in range(10))
    spikerate.compare(Games.of([("abc", [1, 2, 3])] * 10), "wl-pl,pl-ilsr", "holdout")
    tracemalloc.start()
    try:
        found = spikerate.compare(games, "wl-pl,pl-ilsr", "holdout")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 80e6  # one number for each of the 20 million pairs would take 160 MB
    assert found.table("holdout")["error"]["pl-ilsr"] < 0.3


def test_a_global_fit_refuses_huge_team_games():
    crews = [[f"a{i}", f"b{i}"] for i in range(1000)]
    games = Games.of([(crews, range(1000))] * 11)
    with pytest.raises(SpikerateError, match="too many for a global fit"):
        rate(games, "pl-ilsr")
    assert list(spikerate.compare(games, "wl-pl,pl-ilsr", "outcomes").table("outcomes").index) == [
        "wl-pl"
    ]
