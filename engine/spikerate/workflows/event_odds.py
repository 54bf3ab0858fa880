"""The odds of an event in a dataset, on one day and from day to day."""

from datetime import date, timedelta
from functools import partial

import numpy as np
import pandas as pd
from cachetools.func import lru_cache

from spikerate.common import memo
from spikerate.common.arrays import Floats
from spikerate.common.names import choose_one
from spikerate.common.progress import Progress, silent
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.tournament.file import FORMATS
from spikerate.forecast.tournament.odds import RUNS, Odds
from spikerate.forecast.tournament.recognising import Plan, recognise
from spikerate.inference import passes, tuning
from spikerate.inference.draws import draws_from_filter
from spikerate.model.layers import Layers, usable
from spikerate.model.settings import model_key
from spikerate.results.events import event_of
from spikerate.results.panel import Panel
from spikerate.workflows.contents import Contents

RUNS_A_DAY = 4000
MOST_DAYS = 20
_COLUMNS = ["as_of", "team", "p_win", "p_qualify"]


@lru_cache(maxsize=8)
def plan_of(
    contents: Contents, event: str, as_of: date | None, preset: str | None, playoffs: int | None
) -> Plan:
    preset = None if preset is None else choose_one(preset, "format", list(FORMATS))
    return recognise(event_of(contents.panel, contents.fixtures, event), as_of, preset, playoffs)


def odds_under(forecaster: Forecaster, plan: Plan, runs: int = RUNS, seed: int = 0) -> Odds:
    """As they stood on the forecaster's day. A team that has only fixtures is a newcomer."""
    tournament = plan.on(forecaster.as_of)
    return Odds(forecaster.meeting(tournament.teams), tournament, runs, seed, plan.notes)


def odds_by_day(
    contents: Contents, plan: Plan, layers: Layers, until: date | None, progress: Progress = silent
) -> pd.DataFrame:
    """The teams are rated afresh for each day, with the settings that were tuned before the first."""
    days = _days(contents.panel, plan, until)
    if not days:
        return pd.DataFrame(columns=_COLUMNS)
    first = contents.panel.before(days[0])
    layers = usable(first, layers)

    def compute(panel: Panel, day: date) -> dict[str, Floats]:
        settings = tuning.tuned_hierarchy(first, layers)
        state = passes.filtered(panel, layers, settings)
        draws = draws_from_filter(state, settings, layers, panel.now(day))
        forecaster = Forecaster(panel, day, draws, elo=np.zeros(len(panel.teams)))
        odds = odds_under(forecaster, plan, RUNS_A_DAY)
        table = odds.table.join(odds.qualifying["p_qualify"]).sort_index()
        return {column: table[column].to_numpy() for column in _COLUMNS[2:]}

    frames = []
    for number, day in enumerate(days):
        progress("Replaying the event", number / len(days))
        panel = contents.panel.before(day)
        inputs = model_key(layers), panel.fingerprint, days[0], day, plan.on(day), RUNS_A_DAY
        found = memo.remember("odds", memo.key_of(*inputs), partial(compute, panel, day))
        frames.append(pd.DataFrame({"as_of": day, "team": plan.tournament.teams, **found}))
    return pd.concat(frames, ignore_index=True)


def _days(panel: Panel, plan: Plan, until: date | None) -> list[date]:
    """The first day, and the day after each day of play. A long event is thinned out evenly."""
    played = sorted({m.played_at.date() for m in plan.meetings if m.played and m.played_at})
    days = [*played[:1], *(day + timedelta(days=1) for day in played)]
    days = [day for day in days if day != panel.first_day and day <= (until or day)]
    picked = np.linspace(0, len(days) - 1, min(len(days), MOST_DAYS)).round().astype(int)
    return [days[number] for number in picked]
