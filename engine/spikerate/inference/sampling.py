"""Fitting the hierarchy by NUTS or SVI. Only child processes import this module."""

from typing import NamedTuple

import jax
import numpy as np

from spikerate.common.arrays import Floats
from spikerate.common.progress import Progress, silent
from spikerate.inference import nuts, svi
from spikerate.inference.draws import NUTS_CHAINS, Draws, Trace, draws_for
from spikerate.inference.knots import Knots, knots_of
from spikerate.inference.preconditioner import Preconditioned
from spikerate.model.design import Design
from spikerate.model.effects import kind_of
from spikerate.model.layers import kinds
from spikerate.model.settings import Settings

SCHEDULE = nuts.Schedule(chains=NUTS_CHAINS, warmup=100, draws=1600, preconditioned=True)
"""Pages show so many quantities that with fewer draws the worst R-hat nears 1.01 by chance."""

_SVI_DRAWS = 2000


class Inference(NamedTuple):
    """`draws` run chain after chain. `scales` are the fitted settings, shaped (chains, draws).

    `priority` ranks the effects by how much pages need their joint draws. `movement` is how far
    SVI's guide was still moving when it stopped.
    """

    draws: Draws
    scales: dict[str, Floats]
    priority: Floats
    divergences: int
    movement: float | None = None


def run_nuts(
    design: Design,
    settings: Settings,
    now: float,
    progress: Progress = silent,
    schedule: nuts.Schedule = SCHEDULE,
    seed: int = 0,
) -> Inference:
    progress("Compiling the model", 0)
    model = Preconditioned(knots_of(design, settings))
    report = nuts.counter(
        schedule.chains * (schedule.warmup + schedule.draws),
        lambda fraction: progress("Sampling", fraction),
    )
    run = nuts.sampler(model.potential, model.collect, model.size, model.laplace, schedule, report)
    chains = run(model.laplace, seed)
    return summarise("nuts", design, model.knots, settings, now, chains)


def run_svi(
    design: Design, settings: Settings, now: float, progress: Progress = silent, seed: int = 0
) -> Inference:
    progress("Compiling the model", 0)
    # A diagonal guide loses any correlation that preconditioning leaves, so correct more of them.
    model = Preconditioned(knots_of(design, settings), directions=400)
    guide = svi.fit_guide(
        lambda position: model.potential(position, model.laplace),
        model.size,
        lambda fraction: progress("Optimising", fraction),
        seed=seed,
    )
    collect = jax.jit(jax.vmap(lambda position: model.collect(position, model.laplace)))
    rng, batches = np.random.default_rng(seed), []
    for _ in range(0, min(_SVI_DRAWS, draws_for(len(model.knots.last))), 100):
        noise = guide.sd * rng.standard_normal((50, model.size))
        batches.append(collect(guide.loc + np.concatenate([noise, -noise])))
    values = jax.tree.map(lambda *each: np.concatenate(each, dtype=np.float32)[None], *batches)
    found = summarise("svi", design, model.knots, settings, now, nuts.Chains(values, 0, 0))
    return found._replace(movement=guide.movement)


def summarise(
    method: str, design: Design, knots: Knots, settings: Settings, now: float, chains: nuts.Chains
) -> Inference:
    """Carry each effect from its last knot to `now`, which is exact and needs no sampling."""
    factors = np.moveaxis(chains.values["scale"], 2, 0)
    scales = {name: settings[name] * f for name, f in zip(knots.scales, factors, strict=True)}
    fitted = {**settings, **{name: float(draws.mean()) for name, draws in scales.items()}}
    seen = knots.time[knots.last]
    kept, added = design.prior(fitted).take(knots.effects).over(np.maximum(now - seen, 0))
    latest = np.ascontiguousarray(chains.values["latest"].reshape(-1, len(kept)).T)
    mean = latest.mean(axis=1, dtype=float)
    latest -= mean[:, None]
    latest *= kept[:, None]
    keys = design.keys[knots.effects]
    centres = {name: np.array(settings[name]) for name in scales}
    pointwise = {"maps": knots.pointwise.maps, "log_likelihood": chains.values["log_likelihood"]}
    draws = Draws(
        method,
        design.layers,
        fitted,
        keys,
        mean * kept,
        np.sqrt(added),
        np.arange(len(keys)),
        latest,
        trace=Trace(scales, centres, chains.stats, pointwise=pointwise),
    )
    # Recent effects rank first. Those on single maps rank lower, being nearly independent of the rest.
    on_a_map = [number for number, kind in kinds().items() if kind.per == ("team", "map")]
    priority = seen - 100 * np.isin(kind_of(keys), on_a_map)
    return Inference(draws, scales, priority, chains.divergences)
