"""The tier layer, on a simulated circuit of two tiers with promotion and relegation."""

from datetime import datetime, timedelta

import numpy as np
import pytest
from numpyro.handlers import seed, trace
from scipy.special import expit

from spikerate.evaluate import rivals
from spikerate.inference import tuning
from spikerate.inference.draws import draws_from_filter
from spikerate.inference.filter import run_filter
from spikerate.model.design import design_of
from spikerate.model.effects import kind_of, owner_of
from spikerate.model.hierarchy import hierarchy
from spikerate.model.layers import DEFAULT, kinds, usable
from spikerate.model.settings import settings_with, tunable
from spikerate.model.strengths import strength
from spikerate.results.build import panel_of
from spikerate.results.line_ups.squads import Squads
from spikerate.results.records import BoxScore, MapResult, Series

LAYERS = ("tier", "time", "rounds", "players")
UNTIERED = LAYERS[1:]
SIZE = 12


def circuit(seed, gap=1.5, seasons=4, weeks=16, crossing=2, second_seed=0):
    """The series, and each team's strength and tier at the end, by name.

    Between seasons the second tier's best swap places with the top's worst, and two players swap
    tiers. A team drifts toward the level of the tier that it plays in.
    """
    rngs = np.random.default_rng(seed), np.random.default_rng([seed, second_seed, 1])
    tier = np.repeat([0, 1], SIZE)
    true = np.concatenate([rng.normal(-gap * n, 0.6, SIZE) for n, rng in enumerate(rngs)])
    fives, series = np.arange(10 * SIZE).reshape(-1, 5), []
    for season in range(seasons):
        wins = np.zeros(2 * SIZE)
        for week, (own, rng) in ((week, each) for week in range(weeks) for each in enumerate(rngs)):
            teams = rng.permutation(np.flatnonzero(tier == own))
            true[teams] += 0.8 / 52 * (-gap * own - true[teams]) + rng.normal(0, 0.08, SIZE)
            when = datetime(2023, 1, 2) + timedelta(weeks=season * weeks + week)
            for a, b in teams.reshape(-1, 2):
                maps = tuple(_map(rng, true[a] - true[b], fives[[a, b]]) for _ in range(3))
                wins[[a, b]] += [sum(each.winner == side for each in maps) for side in (1, 2)]
                named = f"{when}-{a}", when, f"T{a}", f"T{b}"
                series.append(Series(*named, tier=f"{own + 1}", maps=maps))
        if crossing and season < seasons - 1:
            top, second = (np.flatnonzero(tier == n)[np.argsort(wins[tier == n])] for n in (0, 1))
            tier[top[:crossing]], tier[second[-crossing:]] = 1, 0
            fives[[top[-1], second[0]], 0] = fives[[second[0], top[-1]], 0]
    return series, {f"T{team}": (true[team], tier[team]) for team in range(2 * SIZE)}


def _map(rng, lead, fives):
    score = [0, 0]
    while max(score) < 13 or abs(score[0] - score[1]) < 2:
        score[int(rng.random() > expit(0.3 * lead))] += 1
    lines = tuple(BoxScore(side, f"P{p}") for side in (1, 2) for p in fives[side - 1])
    return MapResult(1 + int(score[1] > score[0]), None, *score, box_scores=lines)


def strengths(panel, layers):
    settings, now = settings_with({"rounds.weight": 1.0}), panel.years[-1]
    draws = draws_from_filter(run_filter(design_of(panel, layers), settings), settings, layers, now)
    return draws.of(strength(Squads.latest(panel, range(len(panel.teams)), now), layers))


@pytest.mark.parametrize("gap", [0.4, 2.0])
def test_the_gap_between_tiers_and_each_team_are_recovered(gap):
    errors, covered, untiered = [], [], []
    for world in range(4):
        series, truth = circuit(world, gap)
        panel = panel_of(series)
        true, tier = np.array([truth[name] for name in panel.teams]).T
        between = np.where(tier == 0, 1, -1) / SIZE
        found = strengths(panel, LAYERS)
        errors.append(between @ (found.mean(axis=1) - true))
        untiered.append(between @ (strengths(panel, UNTIERED).mean(axis=1) - true))
        low, high = np.quantile(found - found.mean(axis=0), [0.05, 0.95], axis=1)
        covered += list((low <= true - true.mean()) & (true - true.mean() <= high))
    assert abs(np.mean(errors)) < 0.25
    assert 0.8 < np.mean(covered) <= 0.99
    if gap > 1:
        assert np.mean(untiered) < -0.5


def test_tiers_that_have_never_met_stand_apart_with_a_wide_range():
    panel = panel_of(circuit(0, seasons=1)[0])
    found, tier = strengths(panel, LAYERS), panel.standing["tier"].to_numpy()
    gap = found[tier == 0].mean(axis=0) - found[tier == 1].mean(axis=0)
    assert gap.mean() == pytest.approx(1, abs=0.2)
    assert gap.std() > 0.7


def test_a_promoted_team_brings_its_record():
    series, _ = circuit(1, seasons=1)
    before = panel_of(series)
    second = np.flatnonzero(before.standing["tier"] == 1)
    ranked = second[np.argsort(strengths(before, LAYERS).mean(axis=1)[second])]
    worst, best = ranked[[0, -1]]
    day = series[-1].played_at + timedelta(days=7)
    split = MapResult(1), MapResult(2)
    promoted = Series("up", day, before.teams[worst], before.teams[best], tier="1", maps=split)
    after = panel_of([*series, promoted])
    assert after.standing["tier"][[worst, best]].tolist() == [0, 0]
    was, now = (strengths(each, LAYERS).mean(axis=1) for each in (before, after))
    assert now[best] - now[worst] > 0.75 * (was[best] - was[worst]) > 0.75
    assert now[[worst, best]].mean() == pytest.approx(was[[worst, best]].mean(), abs=0.1)


def test_amateurs_set_none_of_the_top_tiers_settings_or_forecasts():
    one, other = (panel_of(circuit(2, crossing=0, second_seed=n, seasons=2)[0]) for n in (0, 1))
    assert not one.maps["won"].equals(other.maps["won"])
    alone, tuned = one.of_tier(0), tuning.tuned_hierarchy(one, LAYERS)
    expected = tuning.tuned_hierarchy(alone, UNTIERED)
    assert all(tuned[name] == expected[name] for name in tunable(UNTIERED))
    assert tuned["second_tier_team.sd"] != expected["second_tier_team.sd"]
    first, second = (rivals.hierarchy(each, 0, LAYERS).p_series for each in (one, other))
    assert first[one.in_tier(0)] == pytest.approx(second[other.in_tier(0)], abs=1e-6)


@pytest.mark.parametrize("tier", [None, "Division 3"])
def test_with_one_tier_nothing_changes(tier):
    series = [each._replace(tier=tier) for each in circuit(3, seasons=1)[0]]
    panel, plain = panel_of(series), panel_of([each._replace(tier=None) for each in series])
    assert "tier" in DEFAULT
    assert "tier" not in usable(panel, DEFAULT)
    found, expected = rivals.hierarchy(panel, 0, LAYERS), rivals.hierarchy(plain, 0, UNTIERED)
    assert found.p_series.tolist() == expected.p_series.tolist()


def test_later_crossings_and_tiers_change_no_earlier_forecast():
    series = circuit(4, seasons=3, weeks=6)[0]
    series[-6:] = [each._replace(tier="Game Changers") for each in series[-6:]]
    early, whole = (
        run_filter(design_of(panel_of(part), LAYERS), settings_with()).steps
        for part in (series[: 8 * SIZE], series)
    )
    assert whole[:, : 8 * SIZE] == pytest.approx(early, abs=1e-6)


@pytest.mark.parametrize("layers", [LAYERS, ("tier", "rounds", "players"), LAYERS[:3]])
def test_the_plain_model_adds_up_the_same_strengths(layers):
    series = circuit(5, seasons=3, weeks=3)[0]
    series[:SIZE:2] = [each._replace(tier="Open") for each in series[:SIZE:2]]
    apart = [
        each._replace(played_at=each.played_at + timedelta(n)) for n, each in enumerate(series)
    ]
    panel, settings = panel_of(apart), settings_with()
    sites = trace(seed(hierarchy, 0)).get_trace(panel, layers, settings)
    sums = strength(Squads.entering(panel, foreseen=False), layers)
    values = np.zeros(len(sums.key))
    for number in np.unique(kind_of(sums.key)):
        own, drawn = (
            kind_of(sums.key) == number,
            np.atleast_1d(sites[kinds()[number].name]["value"]),
        )
        owner = owner_of(sums.key[own])
        values[own] = drawn[sums.row[own] // 2, owner] if drawn.ndim == 2 else drawn[owner]
    added = np.bincount(sums.row, sums.weight * values)
    expected = sites["rounds"]["fn"].logits[::3] / settings["rounds.slope"]
    assert added[::2] - added[1::2] == pytest.approx(np.asarray(expected), abs=0.02)


def test_the_five_that_enters_a_tier_is_no_change_of_line_up():
    rng, fives = np.random.default_rng(0), np.arange(20).reshape(4, 5)
    played = [("2", [0, 1]), ("1", [2, 1]), ("1", [3, 1])]
    series = [
        Series(
            str(n), datetime(2024, 1, 1 + n), "A", "B", tier=tier, maps=(_map(rng, 0, fives[who]),)
        )
        for n, (tier, who) in enumerate(played)
    ]
    since = Squads.entering(panel_of(series), foreseen=False).since_change
    assert since[::2].tolist() == [np.inf, np.inf, 0]
