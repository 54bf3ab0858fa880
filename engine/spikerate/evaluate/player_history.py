"""Each player's rating as it was known after each of their series."""

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats
from spikerate.common.cache import disk
from spikerate.common.cache.memory import kept
from spikerate.common.logits import expected_logistic, logistic
from spikerate.common.scoring.calibration import Z_90
from spikerate.forecast.ratings.players import worth
from spikerate.inference import tuning
from spikerate.inference.renewals import Stretch, stretches
from spikerate.model.effects import Sums
from spikerate.model.layers import Feature, Layers, gives
from spikerate.model.layers.teams import WIN
from spikerate.model.rows import Rows, Steps
from spikerate.model.settings import model_key
from spikerate.results.line_ups.squads import Squads
from spikerate.results.panel import ACTIVE_DAYS, NONE, Panel

_CHECKPOINTS = 12
_COLUMNS = ("player", "series", "mean", "sd")


@kept(2)
def player_histories(panel: Panel, layers: Layers) -> pd.DataFrame:
    """`player, series, played_at, adds, adds_low, adds_high`, in playing order."""
    parts = [
        pd.DataFrame(_remembered(stretch))
        for stretch in stretches(panel, layers)
        if gives(stretch.layers, Feature.PLAYER_RATINGS)
    ]
    found = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=_COLUMNS)
    mean, sd = found[["mean", "sd"]].to_numpy(float).T
    return (
        found[["player", "series"]]
        .join(panel.series["played_at"], on="series")
        .assign(
            adds=expected_logistic(mean, sd**2) - 0.5,
            adds_low=logistic(mean - Z_90 * sd) - 0.5,
            adds_high=logistic(mean + Z_90 * sd) - 0.5,
        )
    )


def _remembered(stretch: Stretch) -> dict[str, Floats]:
    key = disk.key_of(model_key(stretch.layers), stretch.known.fingerprint, stretch.first)
    return disk.remember("player_history", key, lambda: _ratings(stretch))


def _ratings(stretch: Stretch) -> dict[str, Floats]:
    from spikerate.inference.filter import run_filter
    from spikerate.model.design import design_of  # SciPy and Numba are slow to import

    past, panel, layers, first = stretch
    squads, entries = Squads.entering(panel, foreseen=False), panel.entries
    lines = panel.box_scores
    lines = lines[(lines["series"] >= first) & (lines["player"] != NONE)]
    seats = lines[["series", "team", "player"]].drop_duplicates().merge(entries.reset_index())
    player, own, entry = seats[["player", "series", "index"]].to_numpy(int).T
    sums = worth(squads.take(entry), player, layers)
    # Ratings are measured from the average player, who moves slowly enough to be sampled.
    checkpoints = np.unique(np.linspace(first, len(panel.series) - 1, _CHECKPOINTS).astype(int))
    for row in checkpoints:
        recent = panel.years[entries["series"]] >= panel.years[row] - ACTIVE_DAYS / 365.25
        active = entries[recent & (entries["series"] <= row)].drop_duplicates("team", keep="last")
        field = squads.take(active.index.to_numpy()[panel.highest(active["tier"].to_numpy())])
        team, place = np.nonzero(field.players != NONE)
        field = field._replace(now=np.full(len(field.team), panel.years[row]))
        sums = sums.then(worth(field.take(team), field.players[team, place], layers).mean())
    nothing = Rows.of(np.zeros(0, int), Sums.empty(0), WIN, np.zeros(0), np.zeros(0))
    questions = Steps(np.concatenate([own, checkpoints]), sums, nothing)
    design = design_of(panel, layers, questions, afterwards=np.ones(sums.count, bool))
    mean, variance = run_filter(design, tuning.tuned_hierarchy(past, layers)).steps
    average = len(own) + np.searchsorted(checkpoints, own, "right") - 1
    # The average's own uncertainty is shared by every player, so it cancels from a rating.
    sd = np.sqrt(np.maximum(variance[: len(own)] - variance[average], 1e-4))
    return dict(zip(_COLUMNS, (player, own, mean[: len(own)] - mean[average], sd), strict=True))
