"""The published rosters that are newer than a team's last line-up."""

from collections.abc import Iterable
from datetime import date

from spikerate.common.names import fold
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.rosters.scenario import Scenario
from spikerate.forecast.rosters.transfers import five_of
from spikerate.results.line_ups.squads import FIVE
from spikerate.results.panel import NONE
from spikerate.results.sources.rosters import Listed


def newer(forecaster: Forecaster, listed: Iterable[Listed]) -> Scenario:
    """Active teams that someone has joined or left since their last line-up was seen.

    A list of over five starters does not say who plays, and one that holds a move from the
    forecaster's day or later was not known then. Both are left out.
    """
    panel, scenario = forecaster.panel, Scenario()
    for name, starters, moved_on in listed:
        team = panel.team_lookup.get(fold(name))
        if team is None or team not in forecaster.active or not 0 < len(starters) <= FIVE:
            continue
        row = int(forecaster.squads(team).seen_in[0])
        seen = None if row == NONE else panel.day_of(row)
        if seen is None or max(moved_on.values(), default=seen) >= (forecaster.as_of or date.max):
            continue
        differ = set(map(fold, starters)) ^ set(map(fold, five_of(forecaster, team)))
        if any(day > seen and fold(handle) in differ for handle, day in moved_on.items()):
            scenario = scenario.setting(panel.teams[team], starters)
    return scenario
