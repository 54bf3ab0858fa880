"""How good a dataset's season odds have been."""

from collections.abc import Callable
from datetime import date
from functools import partial

from spikerate.common.cache.memory import kept
from spikerate.common.errors import SpikerateError
from spikerate.common.progress import Progress, silent
from spikerate.evaluate.seasons import RUNS, SeasonRecord, season_record
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.season.file import SHIPPED, shipped
from spikerate.forecast.season.rules import Season
from spikerate.model.layers import Layers
from spikerate.query.contents import Contents
from spikerate.query.forecasters import forecaster_of
from spikerate.query.seasons import season_odds, usual_season


@kept(4)
def scored_seasons(
    contents: Contents, layers: Layers, season: Season | None = None, *, progress: Progress = silent
) -> SeasonRecord:
    """That season, or else every one of which the dataset holds a result."""
    if not contents.panel.dated:
        raise SpikerateError(
            "These results have no dates, so a season cannot be replayed. Import a file with a "
            "date column."
        )
    on: Callable[[date | None], Forecaster] = partial(
        forecaster_of, contents, layers, method="quick"
    )
    seasons = [season] if season else [*map(shipped, SHIPPED), usual_season(contents, None)]
    by_name = {each.name: each for each in seasons if each}
    finals = [season_odds(contents, on(None), each, RUNS) for each in by_name.values()]
    begun = [odds for odds in finals if any(m.played for own in odds.meetings for m in own)]
    return season_record(begun, on, progress)
