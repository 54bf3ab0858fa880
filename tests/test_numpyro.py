"""The sampled model. These import JAX, as only child processes do in the product."""

import jax
import numpy as np
import pytest
from numpyro.infer.util import log_density

import truth
from spikerate.bayes import inference, nuts, parts
from spikerate.bayes.design import design_of
from spikerate.bayes.diagnostics import mixing
from spikerate.bayes.knots import knots_of
from spikerate.bayes.model import accumulate, hierarchy
from spikerate.panel.squads import Squads
from spikerate.bayes.rounded import Rounded
from spikerate.bayes.settings import DEFAULTS
from spikerate.layers import LAYERS
from spikerate.panel.build import panel_of


@pytest.fixture(scope="module")
def knots(league):
    return knots_of(design_of(panel_of(league), tuple(LAYERS)), DEFAULTS)


def test_knots_accumulate_as_a_loop_would(knots):
    changes, value, expected = np.random.default_rng(0).normal(size=len(knots.kept)), 0, []
    for kept, change in zip(knots.kept, changes, strict=True):
        value = kept * value + change
        expected.append(value)
    assert np.asarray(accumulate(knots, changes)) == pytest.approx(expected)


def test_the_change_of_variables_keeps_the_posterior(league):
    """The potential is the model's density times the full Jacobian, up to a constant."""
    model = Rounded(knots_of(design_of(panel_of(league[:40]), tuple(LAYERS)), DEFAULTS))

    def flat(position):
        return jax.numpy.concatenate(list(model._sites(position, model.laplace).values()))

    @jax.jit
    def constant(position):
        density = log_density(hierarchy, (model.knots,), {}, model._sites(position, model.laplace))[
            0
        ]
        jacobian = jax.numpy.linalg.slogdet(jax.jacfwd(flat)(position))[1]
        return model.potential(position, model.laplace) + density + jacobian

    first, second = map(constant, np.random.default_rng(0).normal(size=(2, model.size)))
    assert float(first) == pytest.approx(float(second), abs=1e-3)


def test_nuts_recovers_and_covers_simulated_truth():
    panel, true = truth.simulate(0, teams=200, days=120, per_day=25)
    schedule = nuts.Schedule(chains=2, warmup=100, draws=200, adapt_mass=False)
    design = design_of(panel, truth.LAYERS)
    fitted = inference.run_nuts(design, truth.SETTINGS, panel.now(), schedule=schedule)
    draws = fitted.draws.of(parts.strength(Squads.latest(panel, range(200), panel.now()), truth.LAYERS))
    coverage, correlation = truth.recovery(draws, true)
    assert 0.85 <= coverage <= 0.95
    assert correlation > 0.8


def test_diagnostics_see_bad_chains():
    good = np.random.default_rng(0).normal(size=(1, 4, 1000))
    assert mixing(good).rhat_max < 1.01
    assert mixing(good).ess_min == pytest.approx(4000, rel=0.15)
    assert mixing(good + np.arange(4)[:, None]).rhat_max > 1.2
    assert mixing(good.cumsum(axis=2)).ess_min < 50
