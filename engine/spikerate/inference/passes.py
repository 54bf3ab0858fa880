"""Passes over the results, cached so that a question asked before needs neither Numba nor time."""

from spikerate.baselines import elo
from spikerate.baselines.maps import Maps
from spikerate.common import memo
from spikerate.common.arrays import Floats
from spikerate.inference.draws import Filtered
from spikerate.model.layers import Layers
from spikerate.model.settings import MODEL_VERSION, Settings, model_key
from spikerate.results.panel import Panel


def filtered(panel: Panel, layers: Layers, settings: Settings) -> Filtered:
    def compute() -> dict[str, object]:
        from spikerate.inference.filter import run_filter
        from spikerate.model.design import usual_design  # SciPy and Numba are slow to import

        return run_filter(usual_design(panel, layers), settings)._asdict()

    key = memo.key_of(model_key(layers), panel.fingerprint, sorted(settings.items()))
    return Filtered(**memo.remember("filter", key, compute))


def elo_strengths(panel: Panel, settings: Settings, season: int | None) -> Floats:
    def compute() -> dict[str, Floats]:
        return {"strengths": elo.run_elo(Maps.of(panel), settings, season=season).strengths}

    key = memo.key_of(MODEL_VERSION, panel.fingerprint, len(panel.teams), settings, season)
    strengths: Floats = memo.remember("elo", key, compute)["strengths"]
    return strengths
