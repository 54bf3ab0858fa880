"""The sampled model. These import JAX, as only child processes do in the product."""

from functools import partial

import jax
import numpy as np
import pytest
from numpyro.infer.util import log_density

import truth
from spikerate.inference import nuts, sampling, svi
from spikerate.inference.density import hierarchy
from spikerate.inference.knots import knots_of
from spikerate.inference.preconditioner import Preconditioned
from spikerate.model.design import design_of
from spikerate.model.layers import LAYERS
from spikerate.model.settings import settings_with
from spikerate.model.strengths import strength
from spikerate.results.build import panel_of
from spikerate.results.line_ups.squads import Squads


def test_each_knot_has_the_prior_that_the_filter_gives_it_then(league):
    design = design_of(panel_of(league), tuple(LAYERS))
    knots = knots_of(design, settings_with())
    paths = knots.paths.matrix(len(knots.shock))[knots.last]
    prior = design.prior(settings_with()).take(knots.effects)
    kept, added = prior.over(knots.time[knots.last] - design.born[knots.effects])
    assert paths @ knots.start == pytest.approx(kept * prior.mean)
    assert paths.power(2) @ knots.shock**2 == pytest.approx((kept * prior.sd) ** 2 + added)


def test_the_change_of_variables_keeps_the_posterior(league):
    """The potential is the model's density times the full Jacobian, up to a constant."""
    model = Preconditioned(
        knots_of(design_of(panel_of(league[:40]), tuple(LAYERS)), settings_with())
    )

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
    panel, true, _ = truth.simulate(0, teams=120, days=30, per_day=20)
    schedule = nuts.Schedule(chains=2, warmup=100, draws=200, preconditioned=True)
    design = design_of(panel, truth.LAYERS)
    run = partial(sampling.run_nuts, schedule=schedule) if method == "nuts" else sampling.run_svi
    fitted = run(design, truth.SETTINGS, panel.now())
    draws = fitted.draws.of(strength(Squads.latest(panel, range(120), panel.now()), truth.LAYERS))
    coverage, correlation = truth.recovery(draws, true)
    assert 0.83 <= coverage <= 0.97
    assert correlation > 0.8


def test_svi_says_whether_it_has_settled():
    def potential(position):
        return (((position - 8) / 0.5) ** 2).sum() / 2

    assert svi.fit_guide(potential, 50, print, most_windows=2).movement > 1
    guide = svi.fit_guide(potential, 50, print, most_windows=60)
    assert guide.movement < 0.05
    assert (guide.loc.mean(), guide.sd.mean()) == pytest.approx((8, 0.5), abs=0.1)
