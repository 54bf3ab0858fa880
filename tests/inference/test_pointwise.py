"""What a fit keeps for ArviZ: each map's log likelihood, the energy, and how its chains mixed."""

from datetime import datetime, timedelta
from functools import partial

import arviz
import jax
import numpy as np
import pytest
import xarray as xr
from numpyro import handlers
from scipy import signal, special

import spikerate
from spikerate.forecast.posterior.arviz_tree import save_posterior
from spikerate.forecast.posterior.runs import following, runs_of
from spikerate.inference import density, knots, nuts, sampling
from spikerate.inference.diagnostics import each_mixing
from spikerate.model.design import design_of
from spikerate.model.hierarchy import hierarchy
from spikerate.model.layers import LAYERS
from spikerate.model.settings import SCALE_SPREAD, settings_with
from spikerate.results.build import panel_of
from spikerate.results.records import MapResult, Series
from spikerate.worker.fit import fit_and_store

TURNING = ("time", "rounds")
SETTINGS = settings_with() | {"team.drift": 1.2, "team.sd": 1.0}


def turning_panel():
    """A wins well at first and loses badly later, so today's strengths misjudge the old maps."""
    scores = [
        (13, 3),
        (13, 6),
        (13, 5),
        (13, 9),
        (11, 13),
        (13, 10),
        (7, 13),
        (4, 13),
        (5, 13),
        (3, 13),
    ]
    maps = [MapResult(1 + (b > a), None, a, b) for a, b in scores]
    days = [datetime(2022, 1, 1) + timedelta(days=180 * n) for n in range(5)]
    return panel_of(
        [
            Series(str(n), day, "A", "B", maps=tuple(maps[2 * n : 2 * n + 2]))
            for n, day in enumerate(days)
        ]
    )


def exact_loo(panel):
    """The evidence with each map over that without it, summed over the plain model's prior."""

    def terms(key):
        model = handlers.seed(hierarchy, key)
        site = handlers.trace(model).get_trace(panel, TURNING, SETTINGS, SCALE_SPREAD)["rounds"]
        won, lost = panel.maps[["score1", "score2"]].to_numpy().T
        orders = np.log(special.comb(won + lost, won))
        return site["scale"] * (site["fn"].log_prob(site["value"]) - orders)

    each = np.asarray(jax.jit(jax.vmap(terms))(jax.random.split(jax.random.PRNGKey(0), 50_000)))
    whole = each.sum(axis=1, keepdims=True)
    return special.logsumexp(whole) - special.logsumexp(whole - each, axis=0)


def test_loo_is_exact_leave_one_out_of_the_plain_model():
    panel = turning_panel()
    design, exact = design_of(panel, TURNING), exact_loo(panel)
    for run, error in ((sampling.run_nuts, 0.04), (sampling.run_svi, 0.1)):
        found = run(design, SETTINGS, panel.now()).draws.trace.pointwise["log_likelihood"]
        group = xr.Dataset({"result": (("chain", "draw", "map"), found.astype(float))})
        data = xr.DataTree.from_dict({"posterior": group, "log_likelihood": group})
        loo = arviz.loo(readable(data), pointwise=True, reff=1.0)
        assert by_map(loo) == pytest.approx(exact, abs=error)


def readable(tree):
    """ArviZ 1 takes a tree as it is."""
    return arviz.from_datatree(tree) if arviz.__version__.startswith("0.") else tree


def by_map(loo):
    return np.asarray(loo.loo_i if hasattr(loo, "loo_i") else loo.elpd_i)


def test_the_maps_terms_add_up_to_the_samplers_factors_and_only_the_latest_are_kept(
    league, monkeypatch
):
    results = [s._replace(kind="scrim") if n % 5 == 0 else s for n, s in enumerate(league[:30])]
    panel = panel_of(results)
    design = design_of(panel, tuple(LAYERS))

    def traced():
        laid = knots.knots_of(design, settings_with())
        return laid, handlers.trace(handlers.seed(density.hierarchy, 0)).get_trace(laid)

    _, sites = traced()
    each = np.asarray(sites["log_likelihood"]["value"])
    assert len(each) == len(panel.maps)
    assert each.sum() == pytest.approx(float(sites["rounds"]["fn"].log_factor))
    monkeypatch.setattr(knots, "POINTWISE_MAPS", 7)
    laid, sites = traced()
    assert list(laid.pointwise.maps) == list(panel.maps.index[-7:])
    assert np.asarray(sites["log_likelihood"]["value"]) == pytest.approx(each[-7:])


@pytest.mark.parametrize("preconditioned", [True, False])
def test_energy_is_the_potential_plus_a_kinetic_energy(preconditioned):
    """In ten dimensions the kinetic energy is Gamma(5), whatever the position."""

    def potential(z, _):
        return (z**2 / 2 + z**4 / 20).sum() + 100

    schedule = nuts.Schedule(1, 200, 3000, preconditioned=preconditioned)
    run = nuts.sampler(potential, lambda z, _: {"u": potential(z, _)}, 10, 0.0, schedule, int)
    chains = run(0.0, 0)
    kinetic = (chains.stats["energy"] - chains.values["u"]).ravel()
    assert kinetic.min() > 0
    assert (kinetic.mean(), kinetic.var()) == pytest.approx((5, 5), rel=0.1)
    assert abs(np.corrcoef(kinetic, chains.values["u"].ravel())[0, 1]) < 0.08


def faulty_chains():
    good = np.random.default_rng(0).normal(size=(4, 1600))
    last = np.array([[0], [0], [0], [1]])
    return {
        "apart": good + last,
        "a little apart": good + 0.4 * last,
        "wider": good * (1 + 2 * last),
        "stuck": np.where(last, 1.5, good),
        "slow": signal.lfilter([0.31], [1, -0.95], good),
        "crawling": signal.lfilter([0.1], [1, -0.995], good),
    }


@pytest.mark.parametrize("fault", faulty_chains())
def test_noise_hides_no_fault_of_the_chains(fault):
    sampled = faulty_chains()[fault]
    noisy = sampled + np.random.default_rng(1).normal(0, 3, sampled.shape)
    shown = following(noisy.ravel(), runs_of(sampled.ravel())).reshape(sampled.shape)
    (rhat, ess), (true_rhat, true_ess) = each_mixing(shown), each_mixing(sampled)
    assert each_mixing(noisy)[0] - 1 < (true_rhat - 1) / 2
    assert rhat - 1 == pytest.approx(true_rhat - 1, rel=0.25)
    assert ess == pytest.approx(true_ess, rel=0.3)
    assert np.array_equal(np.sort(shown, axis=None), np.sort(noisy, axis=None))


def test_good_chains_stay_good_and_keep_their_correlations():
    rng = np.random.default_rng(0)
    sampled = rng.normal(size=(2, 6400)) + 2 * rng.normal(size=6400)
    noisy = sampled + 2 * rng.normal(size=(2, 6400))
    shown = following(noisy, runs_of(sampled))
    assert each_mixing(shown.reshape(2, 4, -1))[0].max() < 1.005
    assert np.diff(shown, axis=0).std() == pytest.approx(np.diff(noisy, axis=0).std(), rel=0.02)
    assert np.array_equal(following(noisy, runs_of(np.ones((2, 6400)))), noisy)


def test_arviz_tells_the_truth_of_a_stored_fit_whose_chains_disagree(small, monkeypatch, tmp_path):
    layers, summarise = ("region", "time"), sampling.summarise

    def with_a_chain_apart(*given):
        latest = given[-1].values["latest"]
        latest[-1] += np.random.default_rng(0).normal(size=latest.shape[-1]) * latest.std(
            axis=(0, 1)
        )
        return summarise(*given)

    shorter = partial(sampling.run_nuts, schedule=sampling.SCHEDULE._replace(draws=400))
    monkeypatch.setattr(sampling, "run_nuts", shorter)
    monkeypatch.setattr(sampling, "summarise", with_a_chain_apart)
    fit_and_store(small, layers, None, "nuts", lambda *_: None)
    stored, later = spikerate.load("small"), small.panel.last_day + timedelta(days=300)
    save_posterior(stored.posterior(layers=layers, as_of=later), tmp_path / "fit.nc")
    read = arviz.from_netcdf(str(tmp_path / "fit.nc"))
    for name in ("rating", "region_rating"):
        true = read.convergence[name].sel(check="r_hat").values
        assert true.max() > 1.05
        assert arviz.rhat(read, var_names=[name])[name].values == pytest.approx(true, abs=0.015)
    forecaster = stored.forecaster(layers, later)
    ratings = forecaster.ratings([stored.panel.find_team(t) for t in read.posterior["team"].values])
    assert read.posterior["rating"].std(["chain", "draw"]).values == pytest.approx(
        ratings.std(axis=1), rel=1e-3
    )
    loo = arviz.loo(read, pointwise=True)
    assert len(by_map(loo)) == len(small.panel.maps)
    assert -np.log(2) - 0.05 < by_map(loo).mean() < -0.5
    assert arviz.bfmi(read.sample_stats["energy"].values).min() > 0.3
    assert "log_likelihood" not in stored.posterior(layers=layers, method="quick").children
