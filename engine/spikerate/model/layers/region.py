"""A mean for each region, and a lift for teams that have just met another region."""

from spikerate.common.scoring.search import Knob
from spikerate.model.effects import Kind, Sums
from spikerate.model.layers.record import Columns, Feature, Layer, Layers, lift
from spikerate.results.line_ups.squads import Squads
from spikerate.results.panel import NONE, Panel

REGION = Kind(
    "region",
    number=0,
    per=("region",),
    reason="Region",
    sd=Knob(0.25, 0.4),
    drift=Knob(0.1, 0),
    months_per_knot=3,
)
BACK_FROM_ABROAD = Kind(
    "back_from_abroad", number=10, per=(), reason="Played abroad", sd=Knob(0.3, 0)
)


def _strength(squads: Squads, layers: Layers) -> Sums:
    mean = Sums.of(REGION.key(squads.region), where=squads.region != NONE)
    return mean + lift(BACK_FROM_ABROAD, squads, squads.since_abroad, 0.1, layers)


def _has_two_regions(panel: Panel) -> bool:
    return len(set(panel.entries["region"].unique()) - {NONE}) > 1


LAYER = Layer(
    "region",
    "Teams of one region share a mean, learned from international matches.",
    Columns("entries", ("region",), "the results name fewer than two regions", _has_two_regions),
    gives=(Feature.REGION_RATINGS,),
    effects=(REGION, BACK_FROM_ABROAD),
    strength=_strength,
)
