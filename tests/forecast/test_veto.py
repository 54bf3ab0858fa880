import itertools
from collections import Counter

import numpy as np
import pytest

from spikerate.forecast.match.habits import PICK, habits_of
from spikerate.forecast.match.prediction import predict_match
from spikerate.forecast.match.veto import Veto, VetoOutlook


@pytest.mark.parametrize(
    ("best_of", "double_ban", "expected"),
    [(3, False, "Ab Bb Ap Bp Ab Bb"), (5, False, "Ab Bb Ap Bp Ap Bp"), (5, True, "Ab Ab Ap Bp Ap Bp"),
     (1, False, "Ab Bb Ab Bb Ab Bb")],
)  # fmt: skip
def test_the_order_of_each_veto(best_of, double_ban, expected):
    turns = Veto(tuple(range(7)), best_of, 0, double_ban).turns
    assert " ".join("AB"[turn.side] + turn.action[0] for turn in turns) == expected


def test_the_outlook_against_brute_force(small):
    forecaster = small.forecaster()
    start = Veto(small.panel.map_pool[:5], 3, opener=1)
    outlook = VetoOutlook(forecaster, 0, 1, start)

    def value(veto):
        return predict_match(forecaster, 0, 1, veto.picks + veto.left, pickers=[-1, 1, 0]).bayes.p

    def minimax(veto):
        best = (min, max)[len(veto.taken) % 2]
        return (
            value(veto) if len(veto.left) == 1 else best(minimax(veto.then(m)) for m in veto.left)
        )

    chances, expected = Counter(), 0
    for order in itertools.permutations(start.pool):
        tastes = [outlook.tastes[turn.side, turn.habit] for turn in start.turns]
        chance = np.prod([t[order[i]] / t[list(order[i:])].sum() for i, t in enumerate(tastes)])
        chances[order[2:]] += chance
        expected += chance * value(Veto(start.pool, 3, 1, taken=order[:4]))
    advice = outlook.advice
    assert outlook.endings == pytest.approx(dict(chances))
    assert (outlook.prediction().bayes.p, advice.usual) == pytest.approx((expected, expected))
    assert advice.both_best == pytest.approx(minimax(start))
    assert advice.one_best[1] <= advice.usual <= advice.one_best[0]


def test_habits_use_only_earlier_vetoes(small):
    panel, teams = small.panel, np.arange(4)
    cut = panel.select(np.arange(len(panel.series)) < 100)
    assert habits_of(panel).tastes(teams, 100) == pytest.approx(habits_of(cut).tastes(teams, 100))
    assert np.ptp(habits_of(panel).tastes(teams, 100)[:, PICK]) > 1


def test_a_new_map_needs_no_code(small):
    forecaster = small.forecaster().knowing(["Atlantis"])
    pool = (*small.panel.map_pool[:6], forecaster.panel.find_map("atlantis"))
    likely = VetoOutlook(forecaster, 0, 1, Veto(pool)).likely_maps().set_index("map")["any"]
    assert likely["Atlantis"] > 0
    assert likely.sum() == pytest.approx(3)
