"""The article's models with the past alone: each series is forecast from those before it.

Given its scales, each model is a linear-Gaussian one that the quick filter can run. So the scales
are drawn from their priors, and each draw is weighted by how well it has forecast so far.
"""

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.common.logits import averaged, likely_gaps, logistic
from spikerate.common.scoring.metrics import log_losses
from spikerate.inference.filter import run_filter
from spikerate.model.design import design_of
from spikerate.model.effects import kind_of, owner_of
from spikerate.model.layers.maps import TEAM_MAP
from spikerate.model.layers.region import REGION
from spikerate.model.layers.teams import TEAM
from spikerate.model.settings import Prior, settings_with
from spikerate.results.panel import Panel
from spikerate.study.protocol import BUCKET_DAYS

_LAYERS = {"flat": (), "map": ("map",), "full": ("region", "time", "map")}
_PARTICLES = 128


def walk_forward(panel: Panel, name: str) -> Floats:
    """Team 1's chance on each map."""
    design, rng = design_of(panel, _LAYERS[name]), np.random.default_rng(0)
    kinds, zeros = kind_of(design.keys), np.zeros(len(design.keys))
    owners = owner_of(design.keys)
    slots = int(np.isin(kinds, [REGION.number, TEAM.number]).sum()) + 1
    settings, forecasts = settings_with(), []
    for _ in range(_PARTICLES):
        beta, sigma, tau, step = abs(rng.normal(0, [1, 0.7 if name == "full" else 1, 0.25, 0.06]))
        taus = abs(rng.normal(0, tau, len(panel.teams)))[owners]
        drift = (kinds == TEAM.number) * (name == "full") * step * np.sqrt(365.25 / BUCKET_DAYS)
        sd = np.select(
            [kinds == kind.number for kind in (REGION, TEAM, TEAM_MAP)], [0.5, sigma, taus]
        )
        sd = np.sqrt(sd**2 + drift**2 * (design.born - design.time[0]))
        prior = Prior(zeros, beta * sd, beta * drift, zeros)
        state = run_filter(design, settings, slots=slots, prior=prior)
        forecasts.append(averaged(logistic(likely_gaps(*state.rows))))

    p, series = np.array(forecasts), panel.maps["series"].to_numpy()
    so_far = np.pad(log_losses(p, panel.maps["won"].to_numpy()).cumsum(axis=1), ((0, 0), (1, 0)))
    losses = so_far[:, np.searchsorted(series, panel.turns[series])]
    return np.asarray(np.average(p, axis=0, weights=np.exp(losses.min(axis=0) - losses)))
