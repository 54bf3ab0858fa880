"""Each system against an independent reference, and the faults reported of other libraries."""

import csv
import gzip
import itertools
from collections import defaultdict

import choix
import numpy as np
import pytest
import trueskill
from hypothesis import given
from hypothesis import strategies as st
from openskill import models
from scipy import optimize, special, stats

from spikerate import SpikerateError
from spikerate.games import SYSTEMS, Games, Ratings, normal, rate, read_games
from spikerate.games.ratings import cautions

OPENSKILL = {
    "wl-bt-full": models.BradleyTerryFull,
    "wl-tm-full": models.ThurstoneMostellerFull,
    "wl-pl": models.PlackettLuce,
}
ONLINE = [name for name, system in SYSTEMS.items() if system.kernel]
GLOBAL = ["pl-mm", "pl-ilsr"]


def random_games(seed, count=200, players=30, sizes=(1,), ties=True):
    rng, results = np.random.default_rng(seed), []
    for _ in range(count):
        names, sides = iter(rng.permutation(players)), int(rng.integers(2, 6))
        teams = [[f"p{next(names)}" for _ in range(rng.choice(sizes))] for _ in range(sides)]
        results.append(
            (teams, (rng.integers(1, 6, sides) if ties else rng.permutation(sides) + 1).tolist())
        )
    return results


def real_games(shared, name):
    """The file read by its description, with none of the product's code."""
    games = defaultdict(dict)
    with gzip.open(shared / "games" / f"{name}.csv.gz", "rt", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            if name != "formula1":
                side = games[row["end_time"], row["game_id"]].setdefault(row["team"], [[], 0])
                side[0].append(row["player"])
                side[1] -= int(row["player_score"])
            elif row["position"].isdigit() or row["position"] in ("DNF", "NC", "DSQ"):
                place = int(row["position"]) if row["position"].isdigit() else 999
                side = games[row["date"], row["race_id"]].setdefault(
                    row["driver"], [[row["driver"]], place]
                )
                side[1] = min(side[1], place)
    ordered = [list(games[key].values()) for key in sorted(games, key=lambda key: key[0])]
    return [([s[0] for s in sides], [s[1] for s in sides]) for sides in ordered]


def by_reference(system, results, **settings):
    library = (
        trueskill.TrueSkill(**settings) if system == "trueskill" else OPENSKILL[system](**settings)
    )
    ratings = defaultdict(library.create_rating if system == "trueskill" else library.rating)
    for teams, ranks in results:
        rated = library.rate(
            [[ratings[name] for name in team] for team in teams], ranks=list(ranks)
        )
        ratings.update(zip(itertools.chain(*teams), itertools.chain(*rated), strict=True))
    return {name: (rating.mu, rating.sigma) for name, rating in ratings.items()}


def distance(ratings, expected):
    assert set(ratings.players) == set(expected)
    return max(abs(np.subtract(ratings[name], pair)).max() for name, pair in expected.items())


@pytest.mark.parametrize("tau", [0, 25 / 300, 1])
@pytest.mark.parametrize("system", [*OPENSKILL, "trueskill"])
def test_random_games_match_the_references(system, tau):
    # openskill approximates Thurstone-Mosteller in the tails, which unequal teams reach.
    results = random_games(
        0, sizes=(2,) if "tm" in system else (1, 2, 3), count=60 if "tm" in system else 200
    )
    found = rate(Games.of(results), system, tau=tau)
    assert distance(found, by_reference(system, results, tau=tau)) < (
        1e-3 if system == "trueskill" else 1e-6
    )


@pytest.mark.parametrize("name", ["formula1", "halo2-1v1", "halo2-teams"])
def test_real_games_match_the_references(shared, name):
    games, results = read_games(shared / "games" / f"{name}.csv.gz"), real_games(shared, name)
    assert len(games) == len(results)
    for system in ("wl-bt-full", "wl-pl", "trueskill"):
        limit = 1e-3 if system == "trueskill" else 1e-6
        found = rate(games, system, idle_days=0)  # the references know no dates
        assert distance(found, by_reference(system, results)) < limit, system
    assert rate(games, "wl-tm-full").converged


@pytest.mark.parametrize(
    ("system", "wrong", "scored"), [("trueskill", 1679, 5548), ("wl-pl", 1689, 5543)]
)
def test_the_published_check_on_halo(shared, system, wrong, scored):
    from spikerate.games.comparison.entrants import ENTRANTS

    games = read_games(shared / "games" / "halo2-1v1.csv.gz")
    mu = ENTRANTS[system].using({"tau": 0} if system == "wl-pl" else {}).replay(games)[:, 0]
    better, worse, _ = games.layout.pairs()
    lead = mu[better] - mu[worse]
    # Five duels are between equal ratings, which the trueskill package's rounding tells apart.
    assert ((lead < 0).sum(), (lead != 0).sum()) == pytest.approx(
        (wrong, scored), abs=5 * (system == "trueskill")
    )


@pytest.mark.parametrize("system", GLOBAL)
def test_the_global_fits_match_choix(system):
    results = random_games(1, ties=False)
    found = rate(Games.of(results), system, prior=0)
    rankings = [[int(teams[i][0][1:]) for i in np.argsort(ranks)] for teams, ranks in results]
    expected = choix.ilsr_rankings(30, rankings, tol=1e-10)
    assert [found[f"p{i}"][0] for i in range(30)] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("system", GLOBAL)
def test_ties_teams_and_the_prior_by_direct_maximisation(system):
    results = random_games(2, 40, 16) + random_games(3, 20, 16, sizes=(2, 3))

    def loss(mu):
        total = -(special.log_expit(mu) + special.log_expit(-mu)).sum()
        for teams, ranks in results:
            seats = [
                (mu[int(name[1:])], r)
                for team, r in zip(teams, ranks, strict=True)
                for name in team
            ]
            if len(seats) == len(teams):
                chosen = [(m, r) for m, r in seats if r < max(ranks)]
                total -= sum(
                    m - np.log(sum(np.exp(o) for o, q in seats if q >= r)) for m, r in chosen
                )
            elif leads := [a - b for a, r in seats for b, q in seats if r < q]:
                total -= special.log_expit(leads).mean()
        return total

    found = rate(Games.of(results), system)
    assert [found[f"p{i}"][0] for i in range(16)] == pytest.approx(
        optimize.minimize(loss, np.zeros(16)).x, abs=1e-4
    )


def test_ilsr_reaches_the_maximum_of_few_games_under_a_weak_prior():
    for seed in range(30):
        results = random_games(seed, 12, 20, ties=False)
        found = rate(Games.of(results), "pl-ilsr", prior=0.01)
        mu = {name: found[name][0] for teams, _ in results for [name] in teams}
        slope = {name: -0.01 * np.tanh(value / 2) for name, value in mu.items()}
        for teams, ranks in results:
            order = [teams[i][0] for i in np.argsort(ranks)]
            for place, winner in enumerate(order[:-1]):
                slope[winner] += 1
                chances = special.softmax([mu[name] for name in order[place:]])
                for name, chance in zip(order[place:], chances, strict=True):
                    slope[name] -= chance
        assert found.converged
        assert max(map(abs, slope.values())) < 1e-5


def test_elo_by_hand():
    after = Ratings.of("elo", {"a": [1700], "b": [1500], "c": [1300]}).add_game(
        [["a", "b"], "c", "d"], [2, 1, 2]
    )
    expected = 32 / 2 * (0 - 1 / (1 + 10 ** (-300 / 400)) + 0.5 - 1 / (1 + 10 ** (-100 / 400)))
    assert after["a"] == (pytest.approx(1700 + expected), None)
    assert after["b"][0] == pytest.approx(1500 + expected)


def test_glickmans_worked_example():
    known = {"me": (1500, 200), "a": (1400, 30), "b": (1550, 100), "c": (1700, 300)}
    after = Ratings.of("glicko2", known).add_game(["c", "b", "me", "a"])
    assert after["me"] == pytest.approx((1464.06, 151.52), abs=0.01)
    assert after.state[0, 2] == pytest.approx(0.05999, abs=1e-5)


@pytest.mark.parametrize("model", ["bt", "tm"])
def test_a_partial_rule_is_the_full_one_among_neighbours(model):
    known = {name: (20 + 3 * i, 3 + i) for i, name in enumerate("caebd")}
    partial = Ratings.of(f"wl-{model}-part", known).add_game("abcde")
    library = OPENSKILL[f"wl-{model}-full"]()
    for name, neighbours in zip("abcde", ["ab", "abc", "bcd", "cde", "de"], strict=True):
        [rated] = library.rate([[library.rating(*known[n])] for n in neighbours])[
            neighbours.index(name)
        ]
        assert partial[name] == pytest.approx((rated.mu, rated.sigma), abs=1e-9)


@pytest.mark.parametrize("lead", [-45, -30.5, -29.5, -9, -4, 0, 2, 12])
def test_the_tails_against_scipy(lead):
    for update, upper, lower in ((normal.after_win, np.inf, 0.3), (normal.after_draw, 0.3, -0.3)):
        mean, variance = stats.truncnorm.stats(lower - lead, upper - lead)
        assert update(float(lead), 0.3) == pytest.approx((mean, 1 - variance), abs=1e-6)


def test_a_reported_overflow():
    after = Ratings.of("trueskill", {"a": (-323.263, 2.965), "b": (-48.441, 2.190)}).add_game("ab")
    assert (*after["a"], *after["b"]) == pytest.approx((-273.060, 2.683, -75.848, 2.080), abs=2e-3)


@given(
    st.sampled_from(ONLINE), st.floats(100, 1e6), st.sampled_from([(1, 2, 3), (1, 1, 2), (1, 1, 1)])
)
def test_an_extreme_upset_gives_a_finite_result(system, gap, ranks):
    after = Ratings.of(system, {"a": (0, 1), "b": (gap, 1), "c": (-gap, 1)}).add_game("abc", ranks)
    assert np.isfinite(after.state).all()
    assert sum(after.win_probabilities("abc")) == pytest.approx(1)


@pytest.mark.parametrize("system", SYSTEMS)
def test_equal_players_who_tie_move_equally(system):
    start = Ratings.of(system)
    drawn = start.add_game("ab", [1, 1])
    assert drawn["a"][0] == drawn["b"][0] == pytest.approx(start.settings.get("mu", 0))
    shared = start.add_game("abcd", [1, 2, 2, 3])
    assert shared["b"][0] == pytest.approx(
        shared["c"][0], abs=0.02 if system == "trueskill" else 1e-9
    )


def test_published_quirks_with_ties_are_matched():
    games = Games.of([("abcde", [1, 1, 2, 3, 4])])
    assert [rate(games, "wl-pl")[name][0] for name in "abc"] == pytest.approx(
        [26.0, 26.0, 26.556], abs=1e-3
    )
    assert "ties" in cautions(games, "wl-pl")[0]
    losers = rate(Games.of([("abcde", [1, 2, 2, 2, 2])]), "trueskill").table()["mu"][1:]
    assert (losers.min(), losers.max()) == pytest.approx((23.585, 23.602), abs=1e-3)


@pytest.mark.parametrize("system", GLOBAL)
class TestGlobalFits:
    def test_a_chain_is_ordered_and_symmetric(self, system):
        names = [f"p{i}" for i in range(15)]
        found = rate(Games.of((pair, [1, 2]) for pair in itertools.pairwise(names)), system)
        mu = np.array([found[name][0] for name in names])
        assert (np.diff(mu) < 0).all()
        assert mu == pytest.approx(-mu[::-1], abs=1e-5)

    @pytest.mark.parametrize(
        ("extra", "named"),
        [(["za"], "Never lost: z"), (["xy", "yx"], "Never met the main group: x, y")],
    )
    def test_players_whom_results_cannot_place_are_named(self, system, extra, named):
        circle = Games.of((pair, [1, 2]) for pair in ["ab", "bc", "ca"])
        assert rate(circle, system, prior=0).warnings == []
        games = Games.of((pair, [1, 2]) for pair in ["ab", "bc", "ca", *extra])
        assert np.isfinite(rate(games, system).state).all()
        assert named in rate(games, system).warnings[0]
        with pytest.raises(SpikerateError, match=named):
            rate(games, system, prior=0)

    def test_order_does_not_matter(self, system):
        results = random_games(4, sizes=(1, 1, 1, 2))
        forward, backward = (rate(Games.of(each), system) for each in (results, results[::-1]))
        assert [backward[name][0] for name in forward.players] == pytest.approx(
            forward.state[:, 0], abs=1e-5
        )

    def test_stopping_short_is_reported(self, system):
        stopped = rate(Games.of(random_games(5)), system, iterations=2)
        assert not stopped.converged
        assert "did not converge" in stopped.warnings[0]


@pytest.mark.parametrize("system", SYSTEMS)
def test_adding_a_game_is_rating_them_all(system):
    results = [*random_games(6, 50, sizes=(1, 2)), ([["new"], ["p1", "p2"]], [1, 2])]
    before = rate(Games.of(results[:-1]), system)
    kept, added, whole = (
        before.state.copy(),
        before.add_game(*results[-1]),
        rate(Games.of(results), system),
    )
    assert added.state == pytest.approx(whole.state, abs=1e-5)
    assert (before.state == kept).all()
    best, worst = whole.table()["player"].iloc[[0, -1]]
    assert whole.win_probabilities([best, worst])[0] > 0.5


def test_first_place_chances_by_simulation():
    known = {"a": (30, 2), "b": (25, 8), "c": (20, 4)}
    mu, sigma = np.array(list(known.values())).T
    performances = np.random.default_rng(0).normal(mu, np.hypot(sigma, 25 / 6), (400_000, 3))
    expected = np.bincount(performances.argmax(axis=1)) / 400_000
    assert Ratings.of("trueskill", known).win_probabilities("abc") == pytest.approx(
        expected, abs=0.003
    )


def test_case_and_accents_do_not_tell_players_apart():
    ratings = rate(Games.of([(["Ann", "Bö"], [1, 2]), (["ANN", "bo"], [1, 2])]), "elo")
    assert ratings.win_probabilities(["ann", "bo"]) == ratings.win_probabilities(["Ann", "Bö"])
    assert ratings["ann "] == ratings["Ann"] > ratings["bo"]
    assert ratings.add_game(["ann", "bo", "Cy"]).players == ("Ann", "Bö", "Cy")
    with pytest.raises(SpikerateError, match="lists Ann twice"):
        ratings.add_game(["Ann", "ann"])


def test_ratings_brought_from_another_scale_have_not_diverged():
    after = Ratings.of("trueskill", {"a": (1500, 350), "b": (1480, 50)}).add_game("bac")
    assert after.converged
    assert after.warnings == []
