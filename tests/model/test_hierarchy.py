"""The filter and the fast sampler against the plain NumPyro model, on small data."""

from functools import partial

import jax
import numpy as np
import pytest
from numpyro.handlers import seed, trace
from numpyro.infer import MCMC, NUTS

import truth
from spikerate.inference import sampling
from spikerate.inference.draws import draws_from_filter
from spikerate.inference.filter import run_filter
from spikerate.model.design import design_of
from spikerate.model.hierarchy import hierarchy
from spikerate.model.layers import in_use
from spikerate.model.settings import SCALE_SPREAD
from spikerate.results.build import panel_of
from spikerate.results.records import SCRIM, MapResult

SETTINGS = truth.SETTINGS | {"rounds.weight": 0.5, "player.newcomer": -0.3}


@pytest.fixture(scope="module")
def panel():
    return truth.simulate(3, teams=8, days=125, per_day=4, every=25, regions=2).panel


@pytest.fixture(scope="module")
def reference(panel):
    def sample(key):
        model = partial(hierarchy, panel, truth.LAYERS, SETTINGS, SCALE_SPREAD)
        mcmc = MCMC(
            NUTS(model, max_tree_depth=5), num_warmup=150, num_samples=900, progress_bar=False
        )
        mcmc.run(key)
        return mcmc.get_samples()

    return jax.jit(sample)(jax.random.key(0))  # compiling it whole is several times as fast


def from_filter(panel):
    state = run_filter(design_of(panel, truth.LAYERS), SETTINGS)
    return draws_from_filter(state, SETTINGS, truth.LAYERS, panel.years[-1])


def from_nuts(panel):
    schedule = sampling.SCHEDULE._replace(chains=1, draws=1500)
    design = design_of(panel, truth.LAYERS)
    return sampling.run_nuts(design, SETTINGS, panel.years[-1], schedule=schedule).draws


@pytest.mark.parametrize(
    ("method", "shift", "widening"), [(from_filter, 0.25, 0.12), (from_nuts, 0.1, 0.1)]
)
def test_means_and_widths_agree_with_the_plain_model(panel, reference, method, shift, widening):
    draws = method(panel)
    for kind in (kind for layer in in_use(truth.LAYERS) for kind in layer.effects):
        if kind.name == "unknown_five":  # every line-up here is named
            continue
        exact = np.asarray(reference[kind.name][:, -1] if kind.per else reference[kind.name])
        found = truth.draws_of(draws, kind, exact.shape[1:])
        exact = exact.reshape(len(exact), -1).T
        apart = (found.mean(axis=1) - exact.mean(axis=1)) / exact.std(axis=1)
        wider = np.log(found.std(axis=1) / exact.std(axis=1))
        slack = 2 if len(exact) == 1 else 1  # a lone effect's sampling error is not averaged out
        assert np.sqrt(np.mean(apart**2)) < slack * shift, kind.name
        assert np.sqrt(np.mean(wider**2)) < slack * widening, kind.name


def likelihood_of(series, layers, weight):
    panel = panel_of([each._replace(kind=SCRIM) for each in series], scrim_weight=weight)
    model = seed(partial(hierarchy, panel, layers, SETTINGS), 0)
    total = jax.jit(lambda: sum(terms(model)))
    return float(total())


def terms(model):
    for site in trace(model).get_trace().values():
        if site.get("is_observed"):
            scale = 1 if site["scale"] is None else site["scale"]
            yield (scale * site["fn"].log_prob(site["value"])).sum()


@pytest.mark.parametrize("layers", [(), ("rounds", "players", "form", "side")])
def test_the_plain_model_weighs_scrims(league, layers):
    light, full = (likelihood_of(league[:3], layers, weight) for weight in (0.25, 1))
    assert light == pytest.approx(full / 4, rel=1e-4)


def test_the_plain_model_reads_a_draw_as_half_a_win_each(league):
    drawn, won, lost = (
        likelihood_of([league[0]._replace(maps=(MapResult(winner),))], (), 1) for winner in range(3)
    )
    assert won != pytest.approx(lost)
    assert drawn == pytest.approx((won + lost) / 2, rel=1e-4)
