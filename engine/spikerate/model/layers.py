"""The layers of the hierarchy that users switch on and off, and what each needs of the data."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from spikerate.common.names import choose
from spikerate.results.panel import NONE, Panel

Layers = tuple[str, ...]
"""Layer names, in the order of `LAYERS`. The empty tuple is flat Bradley-Terry."""


class Layer(NamedTuple):
    """`lacking` is the reason given where it is not `supported`.

    It is off without the layer that it `needs`. It works without the one that it `repeats`, but
    reads the same evidence, so an ablation removes the two together.
    """

    meaning: str
    supported: Callable[[Panel], bool]
    lacking: str
    default: bool = True
    needs: str | None = None
    concerns_map: bool = False
    repeats: str | None = None


def _has_box_scores(panel: Panel) -> bool:
    named = panel.box_scores["player"].to_numpy() != NONE
    return any(panel.box_scores[figure].notna()[named].any() for figure in ("acs", "rating"))


LAYERS: dict[str, Layer] = {
    "region": Layer(
        "Teams of one region share a mean, learned from international matches.",
        lambda panel: len(set(panel.entries["region"].unique()) - {NONE}) > 1,
        "the results name fewer than two regions",
    ),
    "time": Layer(
        "Strength drifts, so recent results count for more than old ones.",
        lambda panel: panel.dated,
        "the results have no dates",
    ),
    "rounds": Layer(
        "The score counts, not only the winner: 13-3 says more than 13-11.",
        lambda panel: bool(panel.maps["score1"].notna().any()),
        "the results have no round scores",
    ),
    "players": Layer(
        "A team is its five players plus chemistry, so skill follows a player who moves.",
        lambda panel: bool((panel.box_scores["player"] != NONE).any()),
        "the results have no line-ups",
    ),
    "form": Layer(
        "Box scores say which of a team's players carry it.",
        _has_box_scores,
        "the results have no box scores",
        needs="players",
    ),
    "map": Layer(
        "Each team has its good and bad maps, and the team that picked a map has an edge.",
        lambda panel: bool((panel.maps["map"] != NONE).any()),
        "the results name no maps",
        concerns_map=True,
    ),
    "side": Layer(
        "Attack and defence differ for each team and map, and each map favours one side.",
        lambda panel: bool(panel.maps["attack1"][panel.maps["map"] != NONE].notna().any()),
        "the results have no rounds by side",
        concerns_map=True,
        repeats="rounds",
    ),
}

DEFAULT: Layers = tuple(name for name, layer in LAYERS.items() if layer.default)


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
        if name in _unsupported(panel):
            reasons[name] = layer.lacking
        elif layer.needs and (layer.needs not in layers or layer.needs in reasons):
            reasons[name] = f"it needs the {layer.needs} layer"
    return reasons


@lru_cache(maxsize=4)
def _unsupported(panel: Panel) -> list[str]:
    return [name for name, it in LAYERS.items() if len(panel.series) and not it.supported(panel)]


def usable(panel: Panel, layers: Layers) -> Layers:
    off = switched_off(panel, layers)
    return tuple(name for name in layers if name not in off)


def describe(layers: Layers) -> str:
    return ", ".join(layers) or "none"
