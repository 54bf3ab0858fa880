"""Forecasts of pro Valorant.

>>> import spikerate
>>> vct = spikerate.load()                                        # doctest: +SKIP
>>> vct.predict("FNATIC", "Paper Rex", map_name="Lotus").bayes.p  # doctest: +SKIP

Names are imported when first used, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spikerate.common.errors import SpikerateError
    from spikerate.forecast.match import Chance, Prediction
    from spikerate.forecast.tournament.pickem import Pickem
    from spikerate.games.comparison.compare import compare
    from spikerate.workflows.dataset import Dataset
    from spikerate.workflows.importing import import_results
    from spikerate.workflows.loading import load

__all__ = [
    "Chance",
    "Dataset",
    "Pickem",
    "Prediction",
    "SpikerateError",
    "compare",
    "import_results",
    "load",
]

_MODULES = {
    "Chance": "forecast.match",
    "Dataset": "workflows.dataset",
    "Pickem": "forecast.tournament.pickem",
    "Prediction": "forecast.match",
    "SpikerateError": "common.errors",
    "compare": "games.comparison.compare",
    "import_results": "workflows.importing",
    "load": "workflows.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'spikerate' has no attribute {name!r}")
    return getattr(import_module(f"spikerate.{_MODULES[name]}"), name)
