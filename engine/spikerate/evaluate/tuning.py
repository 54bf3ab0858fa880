"""Settings chosen on the past: those whose walk-forward forecasts of it were best.

Results are cached under a hash of that past, so nothing after the cut-off can reach them.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache

import numpy as np

from spikerate.arrays import Floats
from spikerate.baselines import elo
from spikerate.baselines.maps import Maps
from spikerate.bayes.settings import DEFAULTS, MODEL_VERSION, Settings, knobs_for
from spikerate.layers import Layers
from spikerate.panel.panel import Panel
from spikerate.predict.series import logistic
from spikerate.scoring.metrics import log_losses
from spikerate.scoring.search import Knob, search
from spikerate.store import memo

Losses = Callable[[dict[str, float]], Floats]


def tuned(
    past: Panel, model: object, knobs: Mapping[str, Knob], losses: Callable[[], Losses]
) -> dict[str, float]:
    """Search once per past and model. `losses` builds the objective, only if it is needed."""
    key = memo.key_of(MODEL_VERSION, past.fingerprint, model, knobs)
    found = memo.remember("settings", key, lambda: search(losses(), knobs))
    return {name: float(value) for name, value in found.items()}


@lru_cache(maxsize=64)
def tuned_elo(past: Panel, *, margin: bool = False) -> Settings:
    def objective() -> Losses:
        maps = Maps.of(past)
        return lambda settings: log_losses(
            logistic(elo.run_elo(maps, settings, margin=margin).gaps), maps.won
        )

    return tuned(past, ("elo", margin), elo.KNOBS, objective)


@lru_cache(maxsize=64)
def tuned_hierarchy(past: Panel, layers: Layers) -> Settings:
    def objective() -> Losses:
        from spikerate.bayes.design import design_of  # SciPy and Numba are slow to import
        from spikerate.bayes.quick import run_filter

        design, won = design_of(past, layers), past.maps["won"].to_numpy()

        def losses(settings: dict[str, float]) -> Floats:
            mean, variance = run_filter(design, {**DEFAULTS, **settings}, slots=0).rows
            return log_losses(logistic(mean / np.sqrt(1 + np.pi / 8 * variance)), won)

        return losses

    return {**DEFAULTS, **tuned(past, layers, knobs_for(layers), objective)}
