from collections import defaultdict
from datetime import datetime

import numpy as np
import pytest
from scipy import special, stats

import truth
from spikerate.inference.draws import draws_from_filter
from spikerate.inference.filter import run_filter
from spikerate.model.design import design_of
from spikerate.model.layers import in_use, kinds
from spikerate.model.settings import settings_with
from spikerate.model.strengths import strength
from spikerate.results.build import panel_of
from spikerate.results.line_ups.squads import Squads
from spikerate.results.records import MapResult, Series


def strengths(panel, layers, settings, **options):
    state = run_filter(design_of(panel, layers), settings, **options)
    draws = draws_from_filter(state, settings, layers, panel.now())
    return draws.of(strength(Squads.latest(panel, range(len(panel.teams)), panel.now()), layers))


def test_two_teams_against_numerical_integration():
    maps = tuple(MapResult(winner) for winner in (1, 1, 2, 1, 1, 2, 1, 1))
    first, second = strengths(
        panel_of([Series("1", datetime(2025, 1, 1), "A", "B", maps=maps)]), (), settings_with()
    )
    gap = np.linspace(-6, 6, 2001)
    density = stats.norm.pdf(gap, 0, settings_with()["team.sd"] * 2**0.5)
    density *= special.expit(gap) ** 6 * special.expit(-gap) ** 2
    mean = np.average(gap, weights=density)
    assert (first - second).mean() == pytest.approx(mean, abs=0.02)
    assert (first - second).var() == pytest.approx(
        np.average((gap - mean) ** 2, weights=density), rel=0.1
    )


def test_the_pool_of_slots_is_a_plain_kalman_filter(league):
    """Against dense matrices, with no queue, no lazy fading and no slots."""
    design = design_of(panel_of(league), ("region", "time"))
    prior = design.prior(settings_with())
    mean, cov, now, expected = prior.mean.copy(), np.diag(prior.sd**2), design.time[0], []
    for step, h in enumerate(design.shared.toarray()):
        kept, added = prior.over(np.maximum(design.time[step] - np.maximum(now, design.born), 0))
        mean, cov, now = mean * kept, cov * np.outer(kept, kept) + np.diag(added), design.time[step]
        expected.append((h @ mean, h @ cov @ h))
        for won in design.total[design.starts[step] : design.starts[step + 1]][
            : 9 * design.observed[step]
        ]:
            slope = (1 + np.pi / 8 * h @ cov @ h) ** -0.5
            p = special.expit(slope * h @ mean)
            mean = mean + slope * (won - p) * cov @ h
            cov = cov - slope**2 * p * (1 - p) * np.outer(cov @ h, cov @ h)
    found = run_filter(design, settings_with()).steps
    # The queued updates are multiplied out in single precision.
    assert found == pytest.approx(np.array(expected)[design.asked_steps].T, abs=1e-7)


def test_narrowing_the_pool_keeps_all_that_still_fits(league, monkeypatch):
    """The league has fewer shared effects than are left slots, so nothing may change."""
    design = design_of(panel_of(league), ("region", "time", "map"))
    wide = run_filter(design, settings_with())
    monkeypatch.setattr("spikerate.model.design.MANY_EFFECTS", len(design.keys) // 2)
    design = design_of(panel_of(league), design.layers)
    assert design.crowded_from < design.time[-1]
    monkeypatch.setattr("spikerate.inference.filter._CROWDED_SLOTS", len(wide.correlated) + 1)
    narrow = run_filter(design, settings_with())
    assert narrow.steps == pytest.approx(wide.steps, abs=1e-6)
    assert narrow.covariance == pytest.approx(wide.covariance, abs=1e-6)


def test_results_that_make_a_circuit_large_change_no_earlier_forecast(league, monkeypatch):
    layers, results = ("region", "time", "map"), [series for series in league if series.maps]
    early, whole = (design_of(panel_of(part), layers) for part in (results[:40], results))
    wide = run_filter(whole, settings_with())
    monkeypatch.setattr("spikerate.model.design.MANY_EFFECTS", len(early.keys))
    early, whole = (design_of(panel_of(part), layers) for part in (results[:40], results))
    monkeypatch.setattr("spikerate.inference.filter._CROWDED_SLOTS", 8)
    before, after = (run_filter(design, settings_with()) for design in (early, whole))
    assert len(after.correlated) == 8 < len(before.correlated)
    assert after.steps[:, :40] == pytest.approx(before.steps, abs=1e-6)
    assert np.corrcoef(after.steps[0], wide.steps[0])[0, 1] > 0.97


@pytest.fixture(scope="module")
def worlds():
    return [truth.simulate(seed) for seed in range(6)]


@pytest.mark.parametrize("slots", [512, 48, 0])
def test_simulated_strengths_are_recovered_and_covered(worlds, slots):
    found = [
        truth.recovery(strengths(panel, truth.LAYERS, truth.SETTINGS, slots=slots), true)
        for panel, true, _ in worlds
    ]
    coverage, correlation = np.mean(found, axis=0)
    assert 0.83 <= coverage <= (0.95 if slots == 512 else 0.99)
    assert correlation > 0.8


def test_every_layers_simulated_effects_are_recovered_and_covered(worlds):
    errors, pairs = defaultdict(list), defaultdict(list)
    for panel, _, effects in worlds:
        state = run_filter(design_of(panel, truth.LAYERS), truth.SETTINGS)
        draws = draws_from_filter(state, truth.SETTINGS, truth.LAYERS, panel.now())
        for kind in (kind for kind in kinds().values() if kind.name in effects):
            true = np.asarray(effects[kind.name])
            found = truth.draws_of(draws, kind, true.shape)
            errors[kind.name] += list((found.mean(axis=1) - true.ravel()) / found.std(axis=1))
            pairs[kind.name] += zip(found.mean(axis=1), true.ravel(), strict=True)
    # Every line-up is named, so there is no unknown five.
    assert len(errors) == sum(len(layer.effects) for layer in in_use(truth.LAYERS)) - 1
    for name, z in errors.items():
        # In honest deviations, errors have a mean square of 1. The filter ignores how map effects
        # correlate, which makes it a little too sure of them.
        assert (
            stats.chi2.ppf(1e-3, len(z)) * 0.9
            < np.square(z).sum()
            < stats.chi2.isf(1e-3, len(z)) * 1.25
        ), name
        assert np.corrcoef(np.transpose(pairs[name]))[0, 1] > 0.2, name
