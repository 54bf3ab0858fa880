"""Where openskill says 67%, the same ratings say 61% here. How often does that favourite win?"""

import numpy as np
import pytest
from openskill.models import PlackettLuce
from scipy import special

from game_logs import simulated
from spikerate.games import SYSTEMS, Ratings, read_games
from spikerate.games.comparison.entrants import ENTRANTS


def as_openskill(ours):
    return special.ndtr(special.logit(ours))


def scored(games, **settings):
    """How often a 61% favourite won, our log loss, and that of openskill's curve."""
    system, entrant = SYSTEMS["wl-pl"], ENTRANTS["wl-pl"].using({"idle_days": 0, **settings})
    teams = system.teams(games.layout, entrant.replay(games), entrant.settings)
    p = system.chances(teams, *games.layout.pairs()[:2])
    near = abs(np.maximum(p, 1 - p) - 0.61) < 0.025
    return (p[near] > 0.5).mean(), -np.log(p).mean(), -np.log(as_openskill(p)).mean()


def test_the_two_differ_only_by_their_curve():
    known, model = {"a": (28.1, 2.5), "b": (25, 2.5)}, PlackettLuce()
    ours = Ratings.of("wl-pl", known).win_probabilities("ab")[0]
    theirs = model.predict_win([[model.rating(*pair)] for pair in known.values()])[0]
    assert (ours, theirs) == pytest.approx((0.61, 0.67), abs=0.005)
    assert as_openskill(ours) == pytest.approx(theirs)
    assert Ratings.of("wl-tm-full", known).win_probabilities("ab")[0] == pytest.approx(theirs)


@pytest.mark.parametrize(
    ("shape", "won"),
    [
        ({"count": 100_000, "players": 200}, 0.60),
        ({"count": 20_000, "players": 200, "team": 4}, 0.57),
        ({"count": 10_000, "players": 200, "field": 5}, 0.59),
    ],
)
def test_ours_is_the_better_once_ratings_have_settled(shape, won):
    found, ours, theirs = scored(simulated(**shape)[0])
    assert found == pytest.approx(won, abs=0.005)
    assert ours < theirs - 0.05


@pytest.mark.parametrize(("spread", "won"), [(0.5, 0.58), (2, 0.72)])
def test_among_newcomers_it_depends_on_how_much_skills_differ(spread, won):
    found, ours, theirs = scored(simulated(20_000, 4000, spread=spread)[0])
    assert found == pytest.approx(won, abs=0.005)
    assert (ours < theirs) == (spread < 1)


def test_halo_favours_openskill_in_duels_and_ours_in_teams(shared):
    duels, teams = (read_games(shared / "games" / f"halo2-{n}.csv.gz") for n in ("1v1", "teams"))
    assert scored(duels) == pytest.approx((0.668, 0.593, 0.589), abs=0.001)
    assert scored(teams) == pytest.approx((0.631, 0.645, 0.678), abs=0.001)
    assert scored(duels, sharpness=1.4)[1] < scored(duels)[2]
