"""Drift. The layer has no effects of its own: it lets every effect's `drift` and `fade` apply."""

from spikerate.model.layers.record import Columns, Feature, Layer

LAYER = Layer(
    "time",
    "Strength drifts, so recent results count for more than old ones.",
    Columns("series", ("played_at",), "the results have no dates", lambda panel: panel.dated),
    gives=(Feature.DRIFT,),
)
