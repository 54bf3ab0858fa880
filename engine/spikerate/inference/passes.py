"""Passes over the results, cached so that a question asked before needs neither Numba nor time."""

from spikerate.baselines import elo
from spikerate.baselines.maps import Maps
from spikerate.common import memo
from spikerate.common.arrays import Floats
from spikerate.inference.draws import Filtered
from spikerate.model.layers import Layers
from spikerate.model.settings import MODEL_VERSION, Settings, model_key
from spikerate.results.panel import Panel


def filtered(
    panel: Panel, layers: Layers, settings: Settings, *, announced: bool = False
) -> Filtered:
    """With `announced`, each series is forecast from the five who started its first map."""

    def compute() -> dict[str, object]:
        from spikerate.inference.filter import run_filter
        from spikerate.model.design import design_of, usual_design  # SciPy and Numba import slowly
        from spikerate.model.observations import questions

        if announced:
            design = design_of(panel, layers, questions(panel, layers, announced=True))
        else:
            design = usual_design(panel, layers)
        return run_filter(design, settings)._asdict()

    key = memo.key_of(model_key(layers), panel.fingerprint, sorted(settings.items()), announced)
    return Filtered(**memo.remember("filter", key, compute))


def elo_strengths(panel: Panel, settings: Settings, season: int | None) -> Floats:
    def compute() -> dict[str, Floats]:
        return {"strengths": elo.run_elo(Maps.of(panel), settings, season=season).strengths}

    key = memo.key_of(MODEL_VERSION, panel.fingerprint, len(panel.teams), settings, season)
    strengths: Floats = memo.remember("elo", key, compute)["strengths"]
    return strengths
