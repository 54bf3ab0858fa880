"""The model's settings, and the prior over parts that follows from them.

Each part is an Ornstein-Uhlenbeck process. It starts at `Normal(newcomer or 0, sd)` when first
seen. With the time layer it then drifts by `drift` per square root of a year and fades toward
zero at the rate `fade` per year.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.scoring.search import Knob
from spikerate.model.effects import Kind, kind_of
from spikerate.model.layers import Layers

MODEL_VERSION = 3
"""Raise this with any change to what the model computes, so that no stale result is served."""

Settings = Mapping[str, float]

KNOBS: dict[str, Knob] = {
    "region.sd": Knob(0.25, 0.4),
    "region.drift": Knob(0.1, 0),
    "team.sd": Knob(0.5, 0.5),
    "team.drift": Knob(0.4, 0.5),
    "team.fade": Knob(0.8, 0.9),
    "team.newcomer": Knob(-0.3, 0.4, signed=True),
    "rounds.slope": Knob(0.3, 0.2),
    "rounds.weight": Knob(0.5, 0),
    "player.sd": Knob(1.0, 0.5),
    "player.drift": Knob(0.5, 0.5),
    "player.fade": Knob(0.35, 0.7),
    "player.newcomer": Knob(-0.3, 0.4, signed=True),
    "unknown_five.sd": Knob(0.45, 0),
    "unknown_five.drift": Knob(0.25, 0),
    "unknown_five.newcomer": Knob(-0.3, 0.4, signed=True),
    "form.slope": Knob(0.06, 0),
    "form.sd": Knob(0.4, 0.5),
    "team_map.sd": Knob(0.15, 0.5),
    "team_map.drift": Knob(0.15, 0),
    "attack.sd": Knob(0.15, 0),
    "attack.drift": Knob(0.15, 0),
    "defence.sd": Knob(0.15, 0),
    "defence.drift": Knob(0.15, 0),
    "side_bias.sd": Knob(0.4, 0),
    "side_bias.drift": Knob(0.3, 0),
    "pick.sd": Knob(0.1, 0),
    "new_line_up.sd": Knob(0.3, 0),
    "back_from_abroad.sd": Knob(0.3, 0),
}
"""Where tuning starts, and how far a dataset's own past may be expected to move each setting."""

DEFAULTS: Settings = {name: knob.start for name, knob in KNOBS.items()}

_USUAL_FADE = 0.5
_OWNING_LAYER = {
    **dict.fromkeys(["drift", "fade"], "time"),
    **dict.fromkeys(["player", "unknown_five"], "players"),
    **{name: name for name in ["region", "rounds", "form"]},
    "team_map": "map",
}


def reads_scores(layers: Layers) -> bool:
    return "rounds" in layers or "side" in layers


def knobs_for(layers: Layers) -> dict[str, Knob]:
    """The settings that these layers leave free to tune."""
    layers = (*layers, "rounds") if reads_scores(layers) else layers
    return {
        name: knob
        for name, knob in KNOBS.items()
        if knob.spread
        and all(_OWNING_LAYER[word] in layers for word in name.split(".") if word in _OWNING_LAYER)
    }


class Prior(NamedTuple):
    """One value per part."""

    mean: Floats
    sd: Floats
    drift: Floats
    fade: Floats

    def over(self, years: Floats) -> tuple[Floats, Floats]:
        """The share of each part that lasts for that long, and the variance that drift adds."""
        rate = np.maximum(self.fade, 1e-9)
        return np.exp(-rate * years), self.drift**2 * -np.expm1(-2 * rate * years) / (2 * rate)

    def take(self, parts: Ints | Bools) -> "Prior":
        return Prior._make(column[parts] for column in self)


def prior_of(keys: Ints, newcomer: Bools, settings: Settings, layers: Layers) -> Prior:
    kinds = kind_of(keys)

    def column(field: str, fallback: float = 0.0) -> Floats:
        names = (f"{kind.name.lower()}.{field}" for kind in Kind)
        return np.array([settings.get(name, fallback) for name in names])[kinds]

    drift = column("drift") * ("time" in layers)
    fade = column("fade", _USUAL_FADE) * (drift > 0)
    return Prior(column("newcomer") * newcomer, column("sd"), drift, fade)
