"""Series between teams whose pasts lie mostly in different tiers, and how their chances held."""

import numpy as np
import pandas as pd

from spikerate.common.arrays import Ints
from spikerate.common.cache.memory import kept
from spikerate.common.scoring.calibration import wilson
from spikerate.common.scoring.metrics import Calls
from spikerate.model.layers import DEFAULT
from spikerate.model.layers.tier import pasts
from spikerate.results.line_ups.squads import Squads
from spikerate.results.panel import Panel


@kept(2)
def origins(panel: Panel) -> Ints:
    """For both teams of each series, the tier that held most of its past when the day began."""
    teams, _ = pasts(Squads.entering(panel, foreseen=True), DEFAULT)
    return np.asarray(teams.argmax(axis=1).reshape(-1, 2))


def by_pair(panel: Panel, calls: Calls) -> pd.DataFrame:
    """A row for each `higher` and `lower` tier, of calls that were all between tiers.

    The higher tier's teams were given `forecast` on average, and won `observed` of the `n`.
    `low` and `high` bound `observed` at 90%.
    """
    order = np.argsort(panel.tier_ranks, kind="stable")
    places = np.argsort(order)[origins(panel)[calls.series]]
    first = places[:, 0] < places[:, 1]
    rows = pd.DataFrame(
        {
            "higher": places.min(axis=1),
            "lower": places.max(axis=1),
            "forecast": np.where(first, calls.p, 1 - calls.p),
            "observed": first == calls.won,
            "log_loss": calls.losses,
        }
    ).groupby(["higher", "lower"])
    table = rows.mean().assign(n=rows.size()).reset_index()
    n = table["n"].to_numpy(float)
    low, high = wilson(table["observed"].to_numpy(float) * n, n)
    names = np.array(panel.tiers, object)[order]
    return table.assign(
        higher=names[table["higher"]], lower=names[table["lower"]], low=low, high=high
    )
