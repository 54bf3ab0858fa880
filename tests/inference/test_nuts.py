import jax
import numpy as np
import pytest
from scipy import stats

from spikerate.inference import nuts
from spikerate.inference.diagnostics import mixing


def test_diagnostics_see_bad_chains():
    good = np.random.default_rng(0).normal(size=(1, 4, 1000))
    assert mixing(good).rhat_max < 1.01
    assert mixing(good).ess_min == pytest.approx(4000, rel=0.15)
    assert mixing(good + np.arange(4)[:, None]).rhat_max > 1.2
    assert mixing(good.cumsum(axis=2)).ess_min < 50


def test_the_long_steps_sample_a_skewed_density_exactly():
    """Logarithms of Gamma(20) variables, whose moments are known, scaled to be nearly standard normal."""

    def potential(position, shape):
        x = position / shape**0.5 + jax.numpy.log(shape)
        return (jax.numpy.exp(x) - shape * x).sum()

    schedule = nuts.Schedule(chains=2, warmup=100, draws=1000, preconditioned=True)
    run = nuts.sampler(potential, lambda z, _: {"z": z}, 100, 20.0, schedule, int)
    chains = run(20.0, 0)
    exact = stats.loggamma(20, loc=-np.log(20) * 20**0.5, scale=20**0.5)
    z = chains.values["z"].ravel()
    assert (z.mean(), z.var(), stats.skew(z)) == pytest.approx(exact.stats("mvs"), abs=0.025)
    assert chains.steps < 4 * 2000
