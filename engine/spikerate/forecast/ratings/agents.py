"""The meta: how often each agent is picked on each map, and what it is worth there."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from spikerate.common.errors import SpikerateError
from spikerate.common.scoring.calibration import wilson
from spikerate.forecast.forecaster import Forecaster, Interval
from spikerate.forecast.ratings.rankings import as_gains
from spikerate.model.effects import Sums
from spikerate.model.layers.agents import AGENT
from spikerate.results.line_ups.compositions import picks
from spikerate.results.line_ups.squads import FIVE
from spikerate.results.panel import NONE, Panel
from spikerate.results.period import Period, patches_of


def period_of(panel: Panel, patch: str | None) -> tuple[Period, date | None]:
    """That patch, else the latest, else this season. With it, the day after its last result,
    unless no later result exists."""
    if (picks(panel).agents == NONE).all():
        raise SpikerateError("These results have no compositions. Add each player's agent.")
    period = Period.of(panel, patches=patch or patches_of(panel)[-1:])
    if not period.patches:
        return Period(panel.last_day and date(panel.last_day.year, 1, 1)), None
    last = panel.day_of(int(np.flatnonzero(period.marks(panel))[-1]))
    return period, last + timedelta(days=1) if last and last != panel.last_day else None


def agent_table(forecaster: Forecaster, period: Period) -> pd.DataFrame:
    """A row for each agent on each map, the most picked first.

    `pick_rate` is its share of the `compositions`, between `pick_low` and `pick_high`. `mean, low,
    high` are its effect in map logits over the average pick there, and `adds` is what that adds to
    an even chance. All intervals are of 90%.
    """
    panel, known = forecaster.panel, picks(forecaster.panel)
    series, maps = (panel.maps[column].to_numpy(int).repeat(2) for column in ("series", "map"))
    sides = np.flatnonzero(period.marks(panel)[series] & (known.agents[:-1, 0] != NONE))
    counts = np.zeros((len(panel.map_names), len(known.names)), dtype=int)
    np.add.at(counts, (maps[sides, None], known.agents[sides]), 1)
    on, agent = np.nonzero(counts)
    picked, fielded = counts[on, agent], counts.sum(axis=1)[on] // FIVE
    effects = forecaster.draws.of(Sums.of(AGENT.key(agent, on)))
    average = (on[:, None] == on) * picked / (FIVE * fielded) @ effects
    low, high = wilson(1.0 * picked, 1.0 * fielded)
    table = {
        "map": [panel.map_names[number] for number in on],
        "agent": [known.names[number] for number in agent],
        "picks": picked,
        "compositions": fielded,
        **{"pick_rate": picked / fielded, "pick_low": low, "pick_high": high},
        **Interval.of(effects - average)._asdict(),
        **as_gains(effects - average),
    }
    return pd.DataFrame(table).sort_values(
        ["map", "picks"], ascending=[True, False], ignore_index=True
    )
