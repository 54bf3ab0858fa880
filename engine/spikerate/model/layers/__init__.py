"""The layers of the hierarchy that users switch on and off. Each has a file that declares it."""

from collections.abc import Iterable

from spikerate.common.cache.memory import kept
from spikerate.common.names import choose
from spikerate.model.effects import Kind
from spikerate.model.layers import (
    agents,
    form,
    maps,
    patch,
    players,
    region,
    rounds,
    side,
    teams,
    tier,
    time,
)
from spikerate.model.layers.record import Columns, Layer
from spikerate.model.layers.record import Feature as Feature
from spikerate.model.layers.record import Layers as Layers
from spikerate.results.panel import Panel

LAYERS: dict[str, Layer] = {
    module.LAYER.name: module.LAYER
    for module in (region, tier, time, rounds, players, form, maps, side, agents, patch)
}

DEFAULT: Layers = tuple(name for name, layer in LAYERS.items() if layer.default)


def in_use(layers: Iterable[str]) -> list[Layer]:
    """The records of the base and of these layers."""
    return [teams.LAYER, *(LAYERS[name] for name in layers)]


def kinds() -> dict[int, Kind]:
    """Every layer's kinds of effect, by number."""
    return {kind.number: kind for layer in in_use(LAYERS) for kind in layer.effects}


def parse_layers(chosen: str | Iterable[str] | None) -> Layers:
    """From a comma list or a sequence of names. `none` and `all` work too; None is the default."""
    if chosen is None:
        return DEFAULT
    named = choose(chosen, "layer", [*LAYERS, "none", "all"])
    return tuple(name for name in LAYERS if name in named or "all" in named)


def switched_off(panel: Panel, layers: Layers) -> dict[str, str]:
    """Those of the chosen layers that cannot be used, each with the reason."""
    reasons = {}
    for name in layers:
        layer = LAYERS[name]
        if not _supports(panel, layer.columns):
            reasons[name] = layer.columns.lacking
        elif layer.needs and (layer.needs not in layers or layer.needs in reasons):
            reasons[name] = f"it needs the {layer.needs} layer"
    return reasons


@kept(32)
def _supports(panel: Panel, columns: Columns) -> bool:
    return panel.series.empty or columns.are_in(panel)


def usable(panel: Panel, layers: Layers) -> Layers:
    off = switched_off(panel, layers)
    return tuple(name for name in layers if name not in off)


def offered(panel: Panel) -> Layers:
    """The layers worth mentioning. Results of one tier lack nothing, so tiers are then left out."""
    idle = switched_off(panel, giving(Feature.TIER_RATINGS))
    return tuple(name for name in LAYERS if name not in idle)


def departures(panel: Panel, layers: Layers) -> list[str]:
    """How these differ from the usual layers, in sentences for an image that is seen on its own."""
    usual, used = usable(panel, DEFAULT), usable(panel, layers)
    changed = {
        "off": tuple(name for name in usual if name not in used),
        "on": tuple(name for name in used if name not in usual),
    }
    return [f"Layers switched {way}: {labelled(names)}." for way, names in changed.items() if names]


def giving(feature: Feature) -> Layers:
    return tuple(name for name, layer in LAYERS.items() if feature in layer.gives)


def gives(layers: Layers, feature: Feature) -> bool:
    return any(feature in layer.gives for layer in in_use(layers))


def can_give(panel: Panel, feature: Feature) -> bool:
    """Whether these results allow it, whichever layers are switched on."""
    return any(_supports(panel, LAYERS[name].columns) for name in giving(feature))


def describe(layers: Layers) -> str:
    return ", ".join(layers) or "none"


def labelled(layers: Layers) -> str:
    """For a reader, by the names on their switches. `describe` gives the names that flags take."""
    return describe(tuple(LAYERS[name].label.lower() for name in layers))
