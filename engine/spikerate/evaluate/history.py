"""Each team's rating as it was known after each of its series."""

import numpy as np
import pandas as pd

from spikerate.common import memo
from spikerate.common.arrays import Floats
from spikerate.common.logits import expected_logistic, logistic
from spikerate.common.memory import kept
from spikerate.common.scoring.calibration import Z_90
from spikerate.evaluate.backtest import default_start
from spikerate.evaluate.models import hierarchy
from spikerate.inference import tuning
from spikerate.model.effects import Sums
from spikerate.model.layers import Layers, usable_after
from spikerate.model.layers.teams import WIN
from spikerate.model.rows import Rows, Steps
from spikerate.model.settings import Settings, model_key
from spikerate.model.strengths import strength
from spikerate.results.panel import ACTIVE_DAYS, Panel
from spikerate.results.squads import Squads

_CHECKPOINTS = 80


@kept(4)
def histories(panel: Panel, layers: Layers) -> pd.DataFrame:
    """One row per row of `panel.entries`.

    `mean, low, high` are the rating just after the series, `moved` is how far the series moved it,
    and `new_players` says that someone joined the line-up. `forecast` is the team's chance as the
    backtest gave it, and is missing for the series that the backtest tunes on. `chance`,
    with its `_low` and `_high`, and `chance_moved` are the rating and its move as chances of a map.
    """
    past = panel.before(default_start(panel)) if panel.dated else panel
    layers = usable_after(past, layers)
    settings = tuning.tuned_hierarchy(past, layers)
    key = memo.key_of(model_key(layers), panel.fingerprint, sorted(settings.items()))
    found = memo.remember("history", key, lambda: _ratings(panel, layers, settings))
    p = np.where(
        np.arange(len(panel.series)) < len(past.series),
        np.nan,
        hierarchy(panel, past, layers).p_series,
    )
    before, during = (Squads.entering(panel, foreseen=foreseen) for foreseen in (True, False))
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
        new_players=during.since_change < before.since_change,
    )


def _ratings(panel: Panel, layers: Layers, settings: Settings) -> dict[str, Floats]:
    from spikerate.inference.filter import run_filter
    from spikerate.model.design import design_of  # SciPy and Numba are slow to import

    series, count = panel.entries["series"].to_numpy(), len(panel.entries)
    squads = Squads.entering(panel, foreseen=False)
    sums = strength(squads, layers).then(strength(squads, layers))
    # Ratings are measured from the average active team, which moves slowly enough to be sampled.
    checkpoints = np.unique(np.linspace(0, len(panel.series) - 1, _CHECKPOINTS).astype(int))
    for row in checkpoints:
        recent = np.flatnonzero(
            (series <= row) & (panel.years[series] >= panel.years[row] - ACTIVE_DAYS / 365.25)
        )[::-1]
        latest = recent[np.unique(squads.team[recent], return_index=True)[1]]
        idle = panel.years[row] - panel.years[series[latest]]
        field = squads.take(latest)
        field = field._replace(
            since_change=field.since_change + idle, since_abroad=field.since_abroad + idle
        )
        sums = sums.then(strength(field, layers).mean())
    nothing = Rows.of(np.zeros(0, int), Sums.empty(0), WIN, np.zeros(0), np.zeros(0))
    questions = Steps(np.concatenate([series, series, checkpoints]), sums, nothing)
    design = design_of(panel, layers, questions, afterwards=np.arange(sums.count) >= count)
    mean, variance = run_filter(design, settings).steps
    average = 2 * count + np.searchsorted(checkpoints, series, "right") - 1
    after = slice(count, 2 * count)
    return {
        "mean": mean[after] - mean[average],
        # The average's own uncertainty is shared by every team, so it cancels from a rating.
        "sd": np.sqrt(np.maximum(variance[after] - variance[average], 1e-4)),
        "moved": mean[after] - mean[:count],
    }
