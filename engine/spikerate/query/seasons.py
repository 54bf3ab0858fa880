"""Which season a question means, and its odds on a dataset's results."""

from datetime import date, timedelta

from spikerate.common.cache.memory import kept
from spikerate.common.dates import today
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.season.file import SHIPPED, shipped
from spikerate.forecast.season.odds import RUNS, SeasonOdds, meetings_in
from spikerate.forecast.season.rules import Season
from spikerate.query.contents import Contents
from spikerate.query.events import all_events

_OFF_SEASON = timedelta(days=150)
"""How long before its start a season is previewed."""


def usual_season(contents: Contents, as_of: date | None) -> Season | None:
    """The season under way on that day or, in the off-season, the next. Other results have none."""
    seasons, events = [shipped(name) for name in SHIPPED], all_events(contents).values()
    if not any(meetings_in(event, events) for season in seasons for event in season.events):
        return None
    day = as_of or today()
    begun = [each for each in seasons if (each.start or day) - _OFF_SEASON <= day]
    return next((each for each in begun if day <= (each.end or day)), begun[-1] if begun else None)


@kept(4)
def season_odds(
    contents: Contents, forecaster: Forecaster, season: Season, runs: int = RUNS, seed: int = 0
) -> SeasonOdds:
    return SeasonOdds(forecaster, season, tuple(all_events(contents).values()), runs, seed)
