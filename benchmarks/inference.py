"""The full model: our NUTS against NumPyro's default, and SVI and the filter against ours."""

import json
import sys
import time
from dataclasses import replace

import spikerate
from benchmarks.harness import Speed, run
from spikerate.forecast.posterior.agreement import agreement
from spikerate.jobs.stored_fits import SVI_ERROR_FILE


def measure():
    vct = spikerate.load()
    vct.forecaster()
    ours, peer = (
        json.loads(run("-m", "benchmarks.inference", who).output) for who in ("ours", "plain")
    )
    rates = [each["ess"] / each["seconds"] for each in (ours, peer)]
    shown = [
        f"{rate:.0f}, with R-hat {each['rhat']:.3f} and {each['divergences']} divergences"
        for rate, each in zip(rates, (ours, peer), strict=True)
    ]
    gain = rates[0] / rates[1]
    what = "Effective samples a second"
    yield Speed(what, f"{shown[0]} ({gain:.1f}×)", shown[1], "at least 4.5×", round(gain, 1) >= 4.5)

    for method in ("nuts", "svi"):
        vct.fit(method=method)
    vct = spikerate.load()
    exact = vct.forecaster(method="nuts")
    errors = {m: agreement(vct.forecaster(method=m), exact) for m in ("quick", "svi")}
    rows = [
        {"Method": m, "Mean error": f"{e.points:.2f} points", "Interval width": f"{e.width:.3f}×"}
        for m, e in errors.items()
    ]
    yield "Methods", rows
    if "--write" in sys.argv:
        rounded = {name: round(value, 3) for name, value in errors["svi"]._asdict().items()}
        SVI_ERROR_FILE.write_text(json.dumps(rounded) + "\n", encoding="utf-8")


def sample(who):
    """Both make as many draws of the same model on two cores. CPU time counts from the design on."""
    import jax

    jax.config.update("jax_num_cpu_devices", 2 if who == "plain" else 1)
    import numpy as np
    from numpyro.infer import MCMC, NUTS

    from spikerate.forecast.posterior.quantities import shown
    from spikerate.inference import nuts, sampling
    from spikerate.inference.density import hierarchy
    from spikerate.inference.diagnostics import each_mixing, worst
    from spikerate.inference.knots import knots_of
    from spikerate.model.design import design_of

    jax.config.update("jax_enable_x64", who == "ours")  # NumPyro's default is the faster one
    quick = spikerate.load().forecaster()
    settings, now = quick.draws.settings, quick.panel.now()
    design, began = design_of(quick.panel, quick.layers), time.process_time()
    if who == "ours":
        chains, fitted = sampling.SCHEDULE.chains, sampling.run_nuts(design, settings, now)
    else:
        chains, knots = 2, knots_of(design, settings)
        kernel = NUTS(lambda: hierarchy(knots))
        each = sampling.SCHEDULE.chains * sampling.SCHEDULE.draws // chains
        mcmc = MCMC(kernel, num_warmup=1000, num_samples=each, num_chains=2, progress_bar=False)
        mcmc.run(jax.random.PRNGKey(0))
        values = {name: np.array(v) for name, v in mcmc.get_samples(group_by_chain=True).items()}
        made = nuts.Chains(values, int(mcmc.get_extra_fields()["diverging"].sum()), 0)
        fitted = sampling.summarise("nuts", design, knots, settings, now, made)
    seconds = time.process_time() - began
    quantities = shown(replace(quick, draws=replace(fitted.draws, noisy=False)))
    rhat, ess = worst(
        each_mixing(q.reshape(*q.shape[:-1], chains, -1)) for _, q in quantities.values()
    )
    print(
        json.dumps(
            {"seconds": seconds, "rhat": rhat, "ess": ess, "divergences": fitted.divergences}
        )
    )


if __name__ == "__main__":
    sample(sys.argv[1])
