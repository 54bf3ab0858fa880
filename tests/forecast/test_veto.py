"""Scores, vetoes, a team's history, stand-ins and lists of matches."""

import itertools
from collections import Counter

import numpy as np
import pytest

from spikerate.evaluate import checks
from spikerate.evaluate.history import histories
from spikerate.forecast import rounds
from spikerate.forecast.habits import PICK, habits_of
from spikerate.forecast.match import predict_match
from spikerate.forecast.players import player_ratings
from spikerate.forecast.veto import Veto, VetoOutlook
from spikerate.results.sources.league import play_rounds


def test_round_scores_against_playing_the_rounds():
    rng = np.random.default_rng(0)
    scores = np.array([play_rounds(rng, 0.25, -0.25)[2:4] for _ in range(20_000)])
    seen = np.bincount(rounds.score_position(*scores.T), minlength=26) / len(scores)
    forecast = rounds.score_distribution(np.array(seen[:13].sum()))
    assert forecast == pytest.approx(seen, abs=0.007)
    assert (forecast.sum(), forecast[:13].sum()) == pytest.approx((1, seen[:13].sum()))


def test_scores_and_vetoes_hold_up_on_real_results(vct):
    test = vct.backtest("2025-01-01", models="bayes")
    for table in (checks.series_scores(test).head(4), checks.round_scores(test)):
        assert table["forecast"].to_numpy() == pytest.approx(table["observed"], abs=0.035)
    vetoes = checks.veto_score(test)
    assert vetoes.gain.low > 0.1
    assert vetoes.named > vetoes.named_by_chance + 0.1


@pytest.mark.parametrize(
    ("best_of", "double_ban", "expected"),
    [(3, False, "Ab Bb Ap Bp Ab Bb"), (5, False, "Ab Bb Ap Bp Ap Bp"), (5, True, "Ab Ab Ap Bp Ap Bp"),
     (1, False, "Ab Bb Ab Bb Ab Bb")],
)  # fmt: skip
def test_the_order_of_each_veto(best_of, double_ban, expected):
    turns = Veto(tuple(range(7)), best_of, 0, double_ban).turns
    assert " ".join("AB"[turn.side] + turn.verb[0] for turn in turns) == expected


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
    advice = outlook.advice()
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


def test_predict_takes_a_finished_veto(small, cli):
    a, b = small.panel.teams[:2]
    maps = small.panel.map_names[:3]
    p = [small.predict(a, b, map_name=name).draws for name in maps]
    expected = (p[0] * p[1] + p[0] * p[2] + p[1] * p[2] - 2 * p[0] * p[1] * p[2]).mean()
    printed = cli("predict", a, b, "--maps", ",".join(maps), "--dataset", "small", "--json").json
    assert printed["models"]["bayes"]["p"] == pytest.approx(expected)
    assert printed["scores"]["2-0"] == pytest.approx((p[0] * p[1]).mean())
    for bad in (maps[:2], [maps[0]] * 3):
        assert cli("predict", a, b, "--maps", ",".join(bad), "--dataset", "small").status == 2


def test_a_list_of_matches_works_around_bad_lines(small, cli, write):
    a, b = small.panel.teams[:2]
    lines = [
        f"{a} vs {b}, Bo5",
        "",
        f"{a}x vs. {b}",
        "nonsense",
        f"{b.lower()} v {a} (bo1)",
        f"{a},{b}",
    ]
    file = write("week.txt", "\r\n".join(lines).encode("utf-16"))
    printed = cli("predict", "--file", file, "--dataset", "small", "--json").json
    assert [(m["team1"], m["best_of"]) for m in printed["matches"]] == [(a, 5), (b, 1), (a, 3)]
    assert printed["matches"][0]["models"]["bayes"]["p"] == small.predict(a, b, best_of=5).bayes.p
    assert f"Nearest names: {a}" in printed["problems"][0]
    assert printed["problems"][1].startswith("Line 4")


def test_a_stand_in_moves_the_team_by_the_difference_in_ratings(small):
    forecaster = small.forecaster()
    players, team = player_ratings(forecaster)["mean"], int(forecaster.active[0])
    five = forecaster.squads(team).players[0]
    star = next(player for player in players.index if player not in five)
    change = forecaster.with_stand_in(team, five[0], star).strengths(team) - forecaster.strengths(
        team
    )
    assert change.mean() == pytest.approx(players[star] - players[five[0]], abs=1e-5)


def test_a_teams_history_agrees_with_the_other_pages(vct):
    history = histories(vct.panel, vct.forecaster().layers)
    scored = vct.backtest(models="bayes").calls("bayes").p
    assert history["forecast"][::2].dropna().to_numpy() == pytest.approx(scored)
    ratings, last = vct.ratings().set_index("team"), history.tail(2)
    for row in last.to_dict("records"):
        now = ratings.loc[vct.panel.teams[row["team"]]]
        assert (row["mean"], row["low"]) == pytest.approx((now["mean"], now["low"]), abs=0.12)
    swept = history[history["wins"] == history["maps"]]
    assert (swept["moved"] > 0).mean() > 0.9
