import itertools
from collections import Counter
from datetime import date

import numpy as np
import pytest

from spikerate import SpikerateError, import_results, load
from spikerate.forecast.match.habits import PICK, habits_of
from spikerate.forecast.match.prediction import predict_match
from spikerate.forecast.match.veto import Veto, VetoOutlook
from spikerate.present.answers.veto import answer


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


@pytest.mark.parametrize(
    ("best_of", "opens", "final", "done"), [(3, 0, False, 0), (3, 1, False, 3), (5, 1, True, 1), (1, 0, False, 0)]
)  # fmt: skip
def test_the_likeliest_veto_and_each_ban_against_every_order(small, best_of, opens, final, done):
    names, teams = small.panel.map_names, small.panel.teams[:2]
    pool = [names[number] for number in small.panel.map_pool[:6]]
    found = small.veto(
        *teams, best_of=best_of, pool=pool, opens=teams[opens], steps=pool[:done], grand_final=final
    )
    turns, orders, roles = found.veto.turns, {}, Counter()
    for rest in itertools.permutations(pool[done:]):
        order, steps = (*pool[:done], *rest), [1.0] * 6
        for i in range(done, 5):
            liking = [found.tastes[turns[i]][names.index(name)] for name in order[i:]]
            steps[i] = liking[0] / sum(liking)
        orders[order] = steps
        for turn, name in zip(turns, order, strict=False):
            verb = "picked" if turn.habit == PICK else "banned"
            roles[name, f"{verb}_by_{turn.side + 1}"] += np.prod(steps)
        roles[order[-1], "decider"] += np.prod(steps)
    best, steps = max(orders, key=lambda order: np.prod(orders[order])), found.likeliest_steps
    assert (tuple(steps["map"]), list(steps["p"])) == (best, pytest.approx(orders[best]))
    assert steps["team"][0] == teams[opens]
    assert [row.p + sum(row.others.values()) for row in steps.itertuples()] == pytest.approx(
        [1] * 6
    )
    table = found.likely_maps().set_index("map").drop(columns="any").stack()
    assert table[table > 0].to_dict() == pytest.approx(dict(roles))


def test_the_stated_chance_of_each_kind_of_step_came_true_in_2024(vct):
    panel = vct.known(date(2025, 1, 1))
    series, team, habit, chosen, offered = habits_of(panel).choices
    liking = (
        habits_of(panel).tastes(team, panel.turns[series])[np.arange(len(team)), habit] * offered
    )
    stated, right = liking.max(axis=1) / liking.sum(axis=1), liking.argmax(axis=1) == chosen
    for kind in range(3):
        later = (habit == kind) & (panel.series["played_at"].dt.year.to_numpy()[series] == 2024)
        assert later.sum() > 800
        assert stated[later].mean() == pytest.approx(right[later].mean(), abs=0.04)


def test_the_likeliest_veto_leads_unless_the_best_play_matters(write):
    maps = ["Lotus,13,2", "Bind,2,13", "Haven,13,11"]
    rows = "".join(f"{day},A,B,{result}\n" for day in range(30) for result in maps)
    import_results(write("own.csv", f"series_id,team1,team2,map,score1,score2\n{rows}"))
    flat, sharp = (
        answer(load("own").veto("A", "B", best_of=1, layers=on)) for on in ("none", "rounds,map")
    )
    assert str(flat.lead).startswith("The likeliest veto leaves")
    assert flat.sections[0].title == "Likeliest veto"
    assert str(sharp.lead).startswith("The veto can matter")
    assert "A bans Bind · B bans Lotus · Haven decides" in sharp.sections[0].notes[0]


def test_the_command_takes_a_pool_and_steps(small, cli):
    pool = [small.panel.map_names[number] for number in small.panel.map_pool[:4]] + ["Atlantis"]
    asked = "veto", *small.panel.teams[:2], "--dataset", "small", "--pool", ", ".join(pool)
    said = cli(*asked, "--steps", "atlantis", "--json").json
    assert (said["pool"], said["pool_day"], said["likeliest"][0]["map"]) == (pool, None, "Atlantis")
    assert "Atlantis, which no one had played" in cli(*asked, "--markdown").out
    assert "The veto is over" in cli(*asked, "--steps", ",".join(pool[:4])).out


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"pool": "Lotus,Haven,Ascnet"}, "Did you mean Ascent"),
        ({"pool": "Lotus,lotus,Haven,Bind"}, "List each once"),
        ({"pool": ""}, "2 to 9"),
        ({"pool": "Lotus,Haven"}, "this one has 2"),
        ({"steps": "Lotus,Lotus"}, "taken already"),
        ({"opens": "FNATIC"}, "not playing"),
    ],
)
def test_a_veto_that_cannot_be_is_refused(vct, asked, message):
    with pytest.raises(SpikerateError, match=message):
        vct.veto("NRG", "G2", **asked)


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
