"""Each team's rating as it was known after each of its series."""

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats
from spikerate.common.cache import disk
from spikerate.common.cache.memory import kept
from spikerate.common.logits import expected_logistic, logistic
from spikerate.common.scoring.calibration import Z_90
from spikerate.evaluate.rivals import hierarchy
from spikerate.inference import tuning
from spikerate.inference.renewals import Stretch, stretches
from spikerate.model.effects import Sums
from spikerate.model.layers import Layers
from spikerate.model.layers.teams import WIN
from spikerate.model.rows import Rows, Steps
from spikerate.model.settings import model_key
from spikerate.model.strengths import strength
from spikerate.results.line_ups.squads import Squads
from spikerate.results.panel import ACTIVE_DAYS, Panel

_CHECKPOINTS = 24
_VERSION = 2


@kept(4)
def histories(panel: Panel, layers: Layers) -> pd.DataFrame:
    """One row per row of `panel.entries`.

    `mean, low, high` are the rating just after the series, `moved` is how far the series moved it,
    and `new_players` says that someone joined the line-up. `forecast` is the team's chance as the
    backtest gave it, and is missing for results with no dates. `chance`,
    with its `_low` and `_high`, and `chance_moved` are the rating and its move as chances of a map.
    """
    parts = [_remembered(stretch) for stretch in stretches(panel, layers)]
    found = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    p = hierarchy(panel, 0, layers).p_series if panel.dated else np.full(len(panel.series), np.nan)
    mean, reach, variance = found["mean"], Z_90 * found["sd"], found["sd"] ** 2
    chance = expected_logistic(mean, variance)
    return panel.entries.assign(
        played_at=panel.series["played_at"].to_numpy().repeat(2),
        mean=mean,
        low=mean - reach,
        high=mean + reach,
        moved=found["moved"],
        chance=chance,
        chance_low=logistic(mean - reach),
        chance_high=logistic(mean + reach),
        chance_moved=chance - expected_logistic(mean - found["moved"], variance),
        forecast=np.column_stack([p, 1 - p]).ravel(),
        new_players=Squads.entering(panel, foreseen=False).since_change == 0,
    )


def _remembered(stretch: Stretch) -> dict[str, Floats]:
    key = disk.key_of(model_key(stretch.layers), stretch.known.fingerprint, stretch.first, _VERSION)
    return disk.remember("history", key, lambda: _ratings(stretch))


def _ratings(stretch: Stretch) -> dict[str, Floats]:
    from spikerate.inference.filter import run_filter
    from spikerate.model.design import design_of  # SciPy and Numba are slow to import

    past, panel, layers, first = stretch
    series, squads = panel.entries["series"].to_numpy(), Squads.entering(panel, foreseen=False)
    own, asked = series[2 * first :], strength(squads.take(slice(2 * first, None)), layers)
    sums, count = asked.then(asked), len(own)
    # Ratings are measured from the top tier's average team, which moves slowly enough to sample.
    checkpoints = np.unique(np.linspace(first, len(panel.series) - 1, _CHECKPOINTS).astype(int))
    for row in checkpoints:
        recent = np.flatnonzero(
            (series <= row) & (panel.years[series] >= panel.years[row] - ACTIVE_DAYS / 365.25)
        )[::-1]
        latest = recent[np.unique(squads.team[recent], return_index=True)[1]]
        latest = latest[panel.highest(squads.tier[latest])]
        idle = panel.years[row] - panel.years[series[latest]]
        field = squads.take(latest)
        field = field._replace(
            since_change=field.since_change + idle,
            since_abroad=field.since_abroad + idle,
            now=field.now + idle,
        )
        sums = sums.then(strength(field, layers).mean())
    nothing = Rows.of(np.zeros(0, int), Sums.empty(0), WIN, np.zeros(0), np.zeros(0))
    questions = Steps(np.concatenate([own, own, checkpoints]), sums, nothing)
    design = design_of(panel, layers, questions, afterwards=np.arange(sums.count) >= count)
    mean, variance = run_filter(design, tuning.tuned_hierarchy(past, layers)).steps
    average = 2 * count + np.searchsorted(checkpoints, own, "right") - 1
    after = slice(count, 2 * count)
    return {
        "mean": mean[after] - mean[average],
        # The average's own uncertainty is shared by every team, so it cancels from a rating.
        "sd": np.sqrt(np.maximum(variance[after] - variance[average], 1e-4)),
        "moved": mean[after] - mean[:count],
    }
