from datetime import datetime

import numpy as np
import pytest
from scipy import special, stats

import truth
from spikerate.inference.draws import draws_from_filter
from spikerate.inference.filter import run_filter
from spikerate.model import effects
from spikerate.model.design import design_of
from spikerate.model.settings import DEFAULTS
from spikerate.results.build import panel_of
from spikerate.results.records import MapResult, Series
from spikerate.results.squads import Squads


def strengths(panel, layers, settings, **options):
    state = run_filter(design_of(panel, layers), settings, **options)
    draws = draws_from_filter(state, settings, layers, panel.now())
    return draws.of(
        effects.strength(Squads.latest(panel, range(len(panel.teams)), panel.now()), layers)
    )


def test_two_teams_against_numerical_integration():
    maps = tuple(MapResult(winner) for winner in (1, 1, 2, 1, 1, 2, 1, 1))
    first, second = strengths(
        panel_of([Series("1", datetime(2025, 1, 1), "A", "B", maps=maps)]), (), DEFAULTS
    )
    gap = np.linspace(-6, 6, 2001)
    density = stats.norm.pdf(gap, 0, DEFAULTS["team.sd"] * 2**0.5)
    density *= special.expit(gap) ** 6 * special.expit(-gap) ** 2
    mean = np.average(gap, weights=density)
    assert (first - second).mean() == pytest.approx(mean, abs=0.02)
    assert (first - second).var() == pytest.approx(
        np.average((gap - mean) ** 2, weights=density), rel=0.1
    )


def test_the_pool_of_slots_is_a_plain_kalman_filter(league):
    """Against dense matrices, with no queue, no lazy fading and no slots."""
    design = design_of(panel_of(league), ("region", "time"))
    prior = design.prior(DEFAULTS)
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
    found = run_filter(design, DEFAULTS).steps
    # The queued updates are multiplied out in single precision.
    assert found == pytest.approx(np.array(expected)[design.asked_steps].T, abs=1e-7)


@pytest.mark.parametrize("slots", [512, 24, 0])
def test_simulated_truth_is_recovered_and_covered(slots):
    found = []
    for seed in range(10):
        panel, true = truth.simulate(seed)
        found.append(
            truth.recovery(strengths(panel, truth.LAYERS, truth.SETTINGS, slots=slots), true)
        )
    coverage, correlation = np.mean(found, axis=0)
    assert 0.86 <= coverage <= (0.94 if slots == 512 else 0.97)
    assert correlation > 0.8
