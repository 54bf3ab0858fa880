"""The margin of victory and the first side's advantage, on football with a known truth."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import optimize, special

import spikerate
from spikerate import SpikerateError
from spikerate.games import SYSTEMS, Games, Ratings, rate
from spikerate.games.comparison.entrants import ENTRANTS

BOTH = {"margin": True, "first_side": True}


@cache
def football(seed, count, clubs=40, home=0.4, size=1):
    """Poisson goals. The host's rate is `exp(home)` times what it would be away."""
    rng, results = np.random.default_rng(seed), []
    skill = rng.normal(0, 0.3, clubs)
    for _ in range(count):
        sides = rng.permutation(clubs)[: 2 * size].reshape(2, size)
        lead = skill[sides[0]].mean() - skill[sides[1]].mean() + home / 2
        goals = rng.poisson(1.4 * np.exp([lead, -lead]))
        results.append(([[f"c{c}" for c in side] for side in sides], -goals, goals))
    return results, skill


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_advantage_is_learned_and_none_is_invented(system):
    rng = np.random.default_rng(0)
    for home in (0.0, 0.4):
        goals = rng.poisson(1.4 * np.exp([home / 2, -home / 2]), (200_000, 2))
        truth = (goals[:, 0] > goals[:, 1]).sum() / (goals[:, 0] != goals[:, 1]).sum()
        # The online rules count a draw as half a win, so they are given the decided games.
        decided = [game for game in football(1, 4000, home=home)[0] if np.ptp(game[2])]
        found = rate(Games.of(decided), system, first_side=True)
        host, guest = (found.win_probabilities(["c0", "c1"], first=i)[0] for i in (0, 1))
        shift = (special.logit(host) - special.logit(guest)) / 2
        assert shift == pytest.approx(special.logit(truth), abs=0.2)


@pytest.mark.parametrize("system", SYSTEMS)
def test_margins_bring_ratings_closer_to_the_truth(system):
    gains = []
    for seed in range(6):
        results, skill = football(seed, 400, home=0)
        fits = (rate(Games.of(results), system, margin=on) for on in (False, True))
        plain, counted = (
            np.corrcoef([f[f"c{c}"][0] for c in range(40)], skill)[0, 1] for f in fits
        )
        gains.append(counted - plain)
    assert np.mean(gains) > 0


@pytest.mark.parametrize("system", ["pl-mm", "pl-ilsr"])
def test_the_global_fits_by_direct_maximisation(system):
    results = football(2, 50, 8)[0] + football(3, 20, 8, size=2)[0]
    mean = np.mean([np.ptp(goals) for *_, goals in results if np.ptp(goals)])

    def loss(x):
        total = -(special.log_expit(x) + special.log_expit(-x)).sum()
        for (hosts, guests), _, (own, other) in results:
            leads = np.array([x[int(h[1:])] + x[8] - x[int(g[1:])] for h in hosts for g in guests])
            weight = np.log2(1 + abs(own - other) / mean)
            total -= weight * special.log_expit(np.sign(own - other) * leads).mean()
        return total

    found = rate(Games.of(results), system, **BOTH)
    assert [*(found[f"c{c}"][0] for c in range(8)), found.advantage] == pytest.approx(
        optimize.minimize(loss, np.zeros(9)).x, abs=1e-4
    )


@pytest.mark.parametrize("system", SYSTEMS)
def test_adding_games_one_by_one_is_rating_them_all(system):
    results = football(4, 25, 6)[0]
    added, whole = Ratings.of(system, **BOTH), rate(Games.of(results), system, **BOTH)
    for teams, ranks, scores in results:
        added = added.add_game(teams, ranks, scores=scores, first=0)
    assert added.state == pytest.approx(whole.state, abs=1e-4)
    assert added.advantage == pytest.approx(whole.advantage, abs=1e-4)


def test_later_margins_do_not_change_earlier_forecasts():
    games, entrant = Games.of(football(5, 100)[0]), ENTRANTS["elo"].using(BOTH)
    assert (entrant.replay(games)[:100] == entrant.replay(games.take(np.arange(50)))).all()


def test_compare_says_which_options_help():
    def said(games):
        return " ".join(spikerate.compare(games, "elo,pl-ilsr", "options").verdicts())

    notes = said(Games.of(football(6, 6000, clubs=300)[0]))
    assert "margin of victory helps" in notes
    assert "first-side advantage helps" in notes
    neutral = Games.of(football(6, 3000, clubs=150, home=0)[0])
    noise = np.random.default_rng(0).integers(1, 6, len(neutral.scores))
    assert "helps" not in said(replace(neutral, scores=noise * (np.arange(len(noise)) % 2 == 0)))


def test_an_option_that_the_games_cannot_support_is_refused():
    by_result = Games.of([("ab", [1, 2]), ("ba", [1, 2])] * 10)
    with pytest.raises(SpikerateError, match="no winning scores"):
        rate(by_result, "elo", margin=True)
    with pytest.raises(SpikerateError, match="listed by their result"):
        rate(by_result, "elo", first_side=True)
    with pytest.raises(SpikerateError, match="Give 0 or 1"):
        Ratings.of("elo").win_probabilities("ab", first=2)
    assert spikerate.compare(by_result, "elo", "options").figures == {}
