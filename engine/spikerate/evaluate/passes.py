"""Passes over the results, cached so that a question asked before needs neither Numba nor time."""

from spikerate.arrays import Floats
from spikerate.baselines import elo
from spikerate.baselines.maps import Maps
from spikerate.bayes.posterior import Filtered
from spikerate.bayes.settings import MODEL_VERSION, Settings
from spikerate.layers import Layers
from spikerate.panel.panel import Panel
from spikerate.store import memo


def filtered(panel: Panel, layers: Layers, settings: Settings) -> Filtered:
    def compute() -> dict[str, object]:
        from spikerate.bayes.design import usual_design  # SciPy and Numba are slow to import
        from spikerate.bayes.quick import run_filter

        return run_filter(usual_design(panel, layers), settings)._asdict()

    key = memo.key_of(MODEL_VERSION, panel.fingerprint, layers, sorted(settings.items()))
    return Filtered(**memo.remember("filter", key, compute))


def elo_strengths(panel: Panel, settings: Settings, season: int | None) -> Floats:
    def compute() -> dict[str, Floats]:
        return {"strengths": elo.run_elo(Maps.of(panel), settings, season=season).strengths}

    key = memo.key_of(MODEL_VERSION, panel.fingerprint, len(panel.teams), settings, season)
    strengths: Floats = memo.remember("elo", key, compute)["strengths"]
    return strengths
