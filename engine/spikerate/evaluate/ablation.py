"""What each layer buys, as layers are added in turn or removed one at a time."""

from datetime import date
from typing import NamedTuple

import pandas as pd

from spikerate.common.progress import Progress, silent
from spikerate.evaluate.backtest import Backtest, Target, split, tier_named, verdict
from spikerate.evaluate.rivals import hierarchy
from spikerate.model.layers import LAYERS, Layers, usable
from spikerate.results.panel import Panel


class Contrast(NamedTuple):
    """Two layer sets that differ by `layer`, and by whatever cannot do without it."""

    layer: str
    without: Layers
    having: Layers


def added_in_turn(panel: Panel) -> list[Contrast]:
    layers = usable(panel, tuple(LAYERS))
    return [Contrast(name, layers[:i], layers[: i + 1]) for i, name in enumerate(layers)]


def removed_singly(panel: Panel, layers: Layers) -> list[Contrast]:
    layers = usable(panel, layers)

    def without(name: str) -> Layers:
        return usable(panel, tuple(n for n in layers if name not in (n, LAYERS[n].repeats)))

    return [Contrast(name, without(name), layers) for name in layers]


def ablation(
    panel: Panel,
    start: date,
    contrasts: list[Contrast],
    progress: Progress = silent,
    tier: str | None = None,
) -> pd.DataFrame:
    """One row per contrast. `gain` is the log loss that the layer saves, with its 90% interval.

    Every layer set is tuned on its own. A layer that concerns the map is scored on single
    maps once they are known; before the veto it could not help. The series of the `tier` are
    scored, by default the top one.
    """
    past, scored = split(panel, start, tier_named(panel, tier))
    sets = list(dict.fromkeys(s for each in contrasts for s in (each.without, each.having)))
    forecasts = {}
    for done, layers in enumerate(sets):
        progress(f"Scoring layer set {done + 1} of {len(sets)}", done / len(sets))
        forecasts[str(layers)] = hierarchy(panel, len(past.series), layers)
    test = Backtest(panel, start, forecasts, scored)
    rows = []
    for layer, without, having in contrasts:
        target: Target = "played" if LAYERS[layer].concerns_map else "series"
        gain = test.gap(str(without), str(having), target)
        before, after = (test.calls(str(s), target).losses.mean() for s in (without, having))
        effect = {"worse": "helps", "better": "hurts"}.get(verdict(gain), verdict(gain))
        rows.append((layer, target, before, after, *gain, effect))
    columns = ["layer", "target", "without", "with", "gain", "low", "high", "verdict"]
    return pd.DataFrame(rows, columns=columns)
