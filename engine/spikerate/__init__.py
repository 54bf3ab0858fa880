"""Forecasts of pro Valorant.

>>> import spikerate
>>> vct = spikerate.load()                                        # doctest: +SKIP
>>> vct.predict("FNATIC", "Paper Rex", map_name="Lotus").bayes.p  # doctest: +SKIP

Names are imported when first used, so importing the package costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spikerate.api.dataset import Dataset
    from spikerate.api.load import load
    from spikerate.common.errors import SpikerateError
    from spikerate.forecast.match.prediction import Chance, Prediction
    from spikerate.forecast.tournament.pickem import Pickem
    from spikerate.games.comparison.compare import compare
    from spikerate.ingest.changes import keep_season, set_scrim_weight
    from spikerate.ingest.sheets import import_results

__all__ = [
    "Chance",
    "Dataset",
    "Pickem",
    "Prediction",
    "SpikerateError",
    "compare",
    "import_results",
    "keep_season",
    "load",
    "set_scrim_weight",
]

_MODULES = {
    "Chance": "forecast.match.prediction",
    "Dataset": "api.dataset",
    "Pickem": "forecast.tournament.pickem",
    "Prediction": "forecast.match.prediction",
    "SpikerateError": "common.errors",
    "compare": "games.comparison.compare",
    "import_results": "ingest.sheets",
    "keep_season": "ingest.changes",
    "load": "api.load",
    "set_scrim_weight": "ingest.changes",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'spikerate' has no attribute {name!r}")
    return getattr(import_module(f"spikerate.{_MODULES[name]}"), name)
