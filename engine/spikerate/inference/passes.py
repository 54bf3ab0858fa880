"""Passes over the results, cached so that a question asked before needs neither Numba nor time."""

from typing import TYPE_CHECKING

import numpy as np

from spikerate.baselines import elo
from spikerate.baselines.maps import Maps
from spikerate.common.arrays import Floats
from spikerate.common.cache import disk
from spikerate.common.cache.memory import kept
from spikerate.inference.draws import Filtered
from spikerate.model.layers import Layers
from spikerate.model.settings import MODEL_VERSION, Settings, model_key
from spikerate.results.groups import groups
from spikerate.results.panel import Panel

if TYPE_CHECKING:  # SciPy and Numba are slow to import
    from spikerate.inference.filter import Saved
    from spikerate.model.design import Design


def filtered(
    panel: Panel, known: Panel, layers: Layers, settings: Settings, *, announced: bool = False
) -> Filtered:
    """The filter after `known`, which is the panel up to some day. Nothing later reaches it.

    With `announced`, each series is forecast from the five who started its first map.
    The answer for a series between groups that had never met includes the doubt about their levels.
    """
    fixed = tuple(sorted(settings.items()))

    def compute() -> dict[str, object]:
        from spikerate.inference.filter import run_filter

        design, saved = _design(panel, layers, announced), _saved(panel, layers, announced, fixed)
        return run_filter(design, settings, series=len(known.series), saved=saved)._asdict()

    key = disk.key_of(model_key(layers), known.fingerprint, fixed, announced)
    state = Filtered(**disk.remember("filter", key, compute))
    doubt = np.outer([0, 1], groups(panel).doubt[: len(known.series)])
    rows = state.rows + doubt[:, known.maps["series"]]
    return state._replace(steps=state.steps + doubt, rows=rows)


@kept(2)
def _design(panel: Panel, layers: Layers, announced: bool) -> "Design":
    from spikerate.model.design import design_of
    from spikerate.model.observations import questions

    return design_of(panel, layers, questions(panel, layers, announced=announced))


@kept(3)
def _saved(*pass_of: object) -> "dict[int, Saved]":
    """The states from which any day of one pass is a short run away. `run_filter` fills it."""
    return {}


def elo_strengths(panel: Panel, settings: Settings, season: int | None) -> Floats:
    def compute() -> dict[str, Floats]:
        return {"strengths": elo.run_elo(Maps.of(panel), settings, season=season).strengths}

    key = disk.key_of(MODEL_VERSION, panel.fingerprint, len(panel.teams), settings, season)
    strengths: Floats = disk.remember("elo", key, compute)["strengths"]
    return strengths
