"""A season's odds on one day, beside those of earlier days and of the real line-ups."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property

import pandas as pd

from spikerate.common.progress import Progress, silent
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.season.odds import RUNS, SeasonOdds
from spikerate.forecast.season.rules import Season
from spikerate.query.contents import Contents
from spikerate.query.event_odds import days_of
from spikerate.query.seasons import season_odds

_WEEK = timedelta(days=7)


@dataclass(frozen=True, eq=False, repr=False)
class SeasonOutlook:
    """Every table of chances has a column for each goal, and is indexed by the teams' names.

    `forecaster` is under the scenario and `actual` is not. `on` gives that of an earlier day.
    """

    contents: Contents
    rules: Season
    forecaster: Forecaster
    actual: Forecaster
    on: Callable[[date], Forecaster]
    runs: int = RUNS
    seed: int = 0

    @cached_property
    def odds(self) -> SeasonOdds:
        return self._odds(self.forecaster)

    @property
    def season(self) -> str:
        return self.rules.name

    @property
    def as_of(self) -> date | None:
        """The day that the chances are for."""
        return self.forecaster.day

    @property
    def teams(self) -> pd.DataFrame:
        """Best first: the columns of `SeasonOdds.table`."""
        return self.odds.table.reset_index(drop=True)

    @property
    def chances(self) -> pd.DataFrame:
        return _by_name(self.odds)

    @property
    def assumptions(self) -> list[str]:
        return self.odds.assumptions

    @cached_property
    def before(self) -> pd.DataFrame | None:
        """The chances with the last known line-ups, if a scenario has changed them."""
        return None if self.forecaster is self.actual else _by_name(self._odds(self.actual))

    @cached_property
    def last_week(self) -> date | None:
        """The day a week earlier, if any of the season has been played since."""
        day, first = self.as_of and self.as_of - _WEEK, self.contents.panel.first_day
        return day if day and first and first < day < max(self._days, default=day) else None

    @cached_property
    def earlier(self) -> pd.DataFrame | None:
        """The chances on the day `last_week`, with the line-ups of that day."""
        return self.chances_on(self.last_week) if self.last_week else None

    def chances_on(self, day: date) -> pd.DataFrame:
        return _by_name(self._odds(self.on(day)))

    def by_day(self, progress: Progress = silent) -> pd.DataFrame:
        """`as_of`, `team` and each goal, as they stood on days through the season."""
        days, frames = self._days[::7], []
        for number, day in enumerate(days):
            progress("Replaying the season", number / len(days))
            frames.append(self.chances_on(day).reset_index().assign(as_of=day))
        columns = ["as_of", "team", *self.chances]
        return (
            pd.concat(frames, ignore_index=True)[columns]
            if frames
            else pd.DataFrame(columns=columns)
        )

    @cached_property
    def _days(self) -> list[date]:
        return days_of(self.contents.panel, [m for each in self.odds.meetings for m in each])

    def _odds(self, forecaster: Forecaster) -> SeasonOdds:
        return season_odds(self.contents, forecaster, self.rules, self.runs, self.seed)


def _by_name(odds: SeasonOdds) -> pd.DataFrame:
    return odds.chances.set_axis(pd.Index(odds.table["team"]))
