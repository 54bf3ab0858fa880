"""Fit, check and store. This imports JAX, so it runs only in a child process."""

import time
from dataclasses import replace
from datetime import date

import numpy as np

from spikerate.common.progress import Progress, span
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.posterior.quantities import common_effects, shown
from spikerate.forecast.posterior.runs import runs_of
from spikerate.inference import sampling
from spikerate.inference.renewals import tuning_past
from spikerate.inference.tuning import tuned_hierarchy
from spikerate.jobs.stored_fits import Fit, fit_key, save_fit
from spikerate.model.design import design_of
from spikerate.model.layers import Layers
from spikerate.query.contents import Contents

_MOST_JOINT_PARTS = 1500


def fit_and_store(
    dataset: Contents, layers: Layers, as_of: date | None, method: str, progress: Progress
) -> None:
    began = time.perf_counter()
    progress("Tuning the priors", 0)
    panel = dataset.known(as_of)
    settings = tuned_hierarchy(tuning_past(panel, panel.forecast_day(as_of)), layers)
    design, now = design_of(panel, layers), panel.now()
    run = sampling.run_nuts if method == "nuts" else sampling.run_svi
    fitted = run(design, settings, now, span(progress, 0.05, 0.9))

    scales = {name: {"mean": float(chains.mean())} for name, chains in fitted.scales.items()}
    draws, rhat_max, ess_min = fitted.draws, None, None
    if method == "nuts":
        from spikerate.inference.diagnostics import each_mixing, worst  # ArviZ imports slowly

        progress("Checking convergence", 0.9)
        sampled = Forecaster(panel, as_of, replace(draws, noisy=False), np.zeros(0))
        quantities = shown(sampled)
        checks = {
            name: each_mixing(values.reshape(*values.shape[:-1], draws.chains, -1))
            for name, (_, values) in quantities.items()
        }
        rhat_max, ess_min = worst(checks.values())
        for name, chains in fitted.scales.items():
            checks[name] = each_mixing(chains)
            scales[name]["rhat"], scales[name]["ess"] = worst([checks[name]])
        quantities |= common_effects(sampled)
        runs = {name: runs_of(each.draws) for name, each in quantities.items()}
        draws = replace(draws, trace=draws.trace._replace(mixing=checks, runs=runs))
        del quantities
    fit = Fit(
        method=method,
        layers=list(layers),
        as_of=as_of.isoformat() if as_of else None,
        seconds=time.perf_counter() - began,
        draws=fitted.draws.count,
        rhat_max=rhat_max,
        ess_min=ess_min,
        divergences=fitted.divergences,
        movement=fitted.movement,
        scales=scales,
        settings=dict(fitted.draws.settings),
    )
    progress("Storing the draws", 0.98)
    draws = draws.slimmed(fitted.priority, _MOST_JOINT_PARTS)
    del fitted, design  # on a large circuit they are a third of the memory, and storing needs more
    save_fit(dataset.path, fit_key(panel, layers, method), fit, draws)
