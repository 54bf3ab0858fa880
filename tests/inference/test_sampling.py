"""The sampled model. These import JAX, as only child processes do in the product."""

from functools import partial

import jax
import numpy as np
import pytest
import truth
from numpyro.infer.util import log_density
from scipy import stats

from spikerate.inference import nuts, sampling, svi
from spikerate.inference.density import hierarchy
from spikerate.inference.diagnostics import mixing
from spikerate.inference.knots import knots_of
from spikerate.inference.preconditioning import Rounded
from spikerate.model import effects
from spikerate.model.design import design_of
from spikerate.model.layers import LAYERS
from spikerate.model.settings import DEFAULTS
from spikerate.results.build import panel_of
from spikerate.results.squads import Squads


def test_each_knot_has_the_prior_that_the_filter_gives_it_then(league):
    design = design_of(panel_of(league), tuple(LAYERS))
    knots = knots_of(design, DEFAULTS)
    paths = knots.paths.matrix(len(knots.shock))[knots.last]
    prior = design.prior(DEFAULTS).take(knots.parts)
    kept, added = prior.over(knots.time[knots.last] - design.born[knots.parts])
    assert paths @ knots.start == pytest.approx(kept * prior.mean)
    assert paths.power(2) @ knots.shock**2 == pytest.approx((kept * prior.sd) ** 2 + added)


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


@pytest.mark.parametrize("method", ["nuts", "svi"])
def test_simulated_truth_is_recovered_and_covered(method):
    panel, true = truth.simulate(0, teams=200, days=120, per_day=25)
    schedule = nuts.Schedule(chains=2, warmup=100, draws=200, rounded=True)
    design = design_of(panel, truth.LAYERS)
    run = partial(sampling.run_nuts, schedule=schedule) if method == "nuts" else sampling.run_svi
    fitted = run(design, truth.SETTINGS, panel.now())
    draws = fitted.draws.of(
        effects.strength(Squads.latest(panel, range(200), panel.now()), truth.LAYERS)
    )
    coverage, correlation = truth.recovery(draws, true)
    assert 0.85 <= coverage <= 0.95
    assert correlation > 0.8


def test_svi_says_whether_it_has_settled():
    def potential(position):
        return (((position - 8) / 0.5) ** 2).sum() / 2

    assert svi.fit_guide(potential, 50, print, most_windows=2).movement > 1
    guide = svi.fit_guide(potential, 50, print, most_windows=60)
    assert guide.movement < 0.05
    assert (guide.loc.mean(), guide.sd.mean()) == pytest.approx((8, 0.5), abs=0.1)


def test_diagnostics_see_bad_chains():
    good = np.random.default_rng(0).normal(size=(1, 4, 1000))
    assert mixing(good).rhat_max < 1.01
    assert mixing(good).ess_min == pytest.approx(4000, rel=0.15)
    assert mixing(good + np.arange(4)[:, None]).rhat_max > 1.2
    assert mixing(good.cumsum(axis=2)).ess_min < 50


def test_the_long_steps_sample_a_skewed_density_exactly():
    """Logarithms of Gamma(20) variables, whose moments are known, scaled to be nearly round."""

    def potential(position, shape):
        x = position / shape**0.5 + jax.numpy.log(shape)
        return (jax.numpy.exp(x) - shape * x).sum()

    schedule = nuts.Schedule(chains=2, warmup=100, draws=1000, rounded=True)
    run = nuts.sampler(potential, lambda z, _: {"z": z}, 100, 20.0, schedule, int)
    chains = run(20.0, 0)
    exact = stats.loggamma(20, loc=-np.log(20) * 20**0.5, scale=20**0.5)
    z = chains.values["z"].ravel()
    assert (z.mean(), z.var(), stats.skew(z)) == pytest.approx(exact.stats("mvs"), abs=0.025)
    assert chains.steps < 4 * 2000
