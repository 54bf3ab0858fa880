"""Running the study and caching its forecasts and draws. Child processes only."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax
import numpy as np
from jax.flatten_util import ravel_pytree
from numpyro import handlers
from numpyro.infer.util import constrain_fn, potential_energy

from spikerate.baselines import elo, win_rate
from spikerate.baselines.maps import Maps
from spikerate.common.arrays import Floats
from spikerate.common.cache import disk
from spikerate.common.logits import logistic
from spikerate.common.progress import Progress
from spikerate.inference import nuts
from spikerate.results.panel import Panel
from spikerate.study.models import Layout, article
from spikerate.study.protocol import BAYESIAN, Protocol, protocol_for
from spikerate.study.walk import walk_forward

SCHEDULE = nuts.Schedule(chains=2, warmup=300, draws=1000)

_KEPT = ("beta", "sigma", "skill", "mu_region", "logit")


def fit_study(panel: Panel, progress: Progress) -> None:
    protocol = protocol_for(panel)
    disk.remember("study", protocol.key, lambda: _run(protocol, progress))


def _run(protocol: Protocol, progress: Progress) -> dict[str, Any]:
    """Arrays named `holdout.model.what`. The holdout `walk` covers every map, from its past."""
    progress("Compiling the article's models", 0)
    panel, layout = protocol.panel, Layout.of(protocol)
    holdouts = {name: split for name, split in protocol.holdouts.items() if split.test.any()}
    iterations = SCHEDULE.chains * (SCHEDULE.warmup + SCHEDULE.draws)
    report = nuts.counter(
        len(BAYESIAN) * len(holdouts) * iterations,
        lambda fraction: progress("Sampling the article's models", 0.1 + 0.85 * fraction),
    )

    def fit(model: str) -> dict[str, nuts.Chains]:
        run = _compiled(model, layout, report)
        return {name: run(split.train * 1.0, 0) for name, split in holdouts.items()}

    arrays: dict[str, Any] = {}
    with ThreadPoolExecutor(len(BAYESIAN)) as pool:
        fits = {model: pool.submit(fit, model) for model in reversed(BAYESIAN)}
        from spikerate.inference.diagnostics import mixing  # ArviZ loads while the chains run

        # The article's baselines learn from every map as it is played, held out or not.
        by_series = Maps.of(panel)
        by_map = by_series._replace(known=np.arange(len(panel.maps)))
        for name, maps in {"walk": by_series, **dict.fromkeys(holdouts, by_map)}.items():
            arrays |= {f"{name}.{model}.p": p for model, p in _baselines(maps).items()}
        for model in BAYESIAN:
            arrays[f"walk.{model}.p"] = walk_forward(panel, model)
        for model in BAYESIAN:
            for name, chains in fits[model].result().items():
                draws = {k: v.reshape(-1, *v.shape[2:]).T for k, v in chains.values.items()}
                p = logistic(draws.pop("logit").astype(float)).mean(axis=1)
                skills = np.moveaxis(chains.values["skill"], 2, 0)
                found = draws | {"p": p, "checks": [*mixing(skills), chains.divergences]}
                arrays |= {f"{name}.{model}.{what}": value for what, value in found.items()}
    return arrays


def _compiled(model: str, layout: Layout, report: Callable[[int], None]) -> nuts.Sampler:
    """One program per model serves every holdout, since the training mask is its argument."""
    everything = np.ones(len(layout.won))

    def latent() -> dict[str, Any]:
        trace = handlers.trace(handlers.seed(article, 0)).get_trace(model, layout, everything)
        sampled = (site for site in trace.values() if site["type"] == "sample")
        return {site["name"]: site["value"] for site in sampled if not site["is_observed"]}

    with nuts.TRACING:
        shapes = jax.eval_shape(latent)
    flat, sites = ravel_pytree({name: np.zeros(s.shape, s.dtype) for name, s in shapes.items()})

    def potential(position: jax.Array, train: Floats) -> jax.Array:
        energy: jax.Array = potential_energy(article, (model, layout, train), {}, sites(position))
        return energy

    def collect(position: jax.Array, train: Floats) -> dict[str, jax.Array]:
        values = constrain_fn(article, (model, layout, train), {}, sites(position), True)
        return {name: values[name] for name in _KEPT if name in values}

    return nuts.sampler(potential, collect, flat.size, everything, SCHEDULE, report)


def _baselines(maps: Maps) -> dict[str, Floats]:
    return {
        "coin": np.full(len(maps.outcome), 0.5),
        "win_rate": win_rate.forecasts(maps),
        "elo": logistic(elo.run_elo(maps, elo.PLAIN_48).gaps),
    }
