"""The results as models read them: in playing order, with everyone numbered."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import pandas as pd

from spikerate.arrays import Floats, Ints
from spikerate.panel.names import find, fold

NONE = -1
"""The number of a map, region or player that is not known."""

ACTIVE_DAYS = 200
"""A team is active if it played this recently. The pro off-season lasts up to six months."""

_EPOCH = np.datetime64("2020-01-01")
_YEAR = np.timedelta64(31_557_600, "s")


@dataclass(frozen=True, eq=False)
class Panel:
    """Results in playing order. Teams, maps, regions and players are positions in the name tuples.

    Attributes
    ----------
    series
        `series_id, played_at, event, stage, team1, team2, region1, region2, best_of, wins1,
        wins2`. Regions are those known when the series began.
    maps
        `series` (a row of `series`), `team1, team2, map, won` (by team 1), `picker` (+1 for team
        1, -1 for team 2, else 0), then `score1, score2, attack1, defence1, attack2, defence2`,
        which are NaN where missing or impossible.
    vetoes
        `series, team, action, map`, in the order of the veto.
    box_scores
        `map` (a row of `maps`), `series, team, player, agent, rating, acs, adr, kills, deaths,
        assists`.
    """

    series: pd.DataFrame
    maps: pd.DataFrame
    vetoes: pd.DataFrame
    box_scores: pd.DataFrame
    teams: tuple[str, ...]
    map_names: tuple[str, ...]
    regions: tuple[str, ...]
    players: tuple[str, ...]
    team_lookup: Mapping[str, int]
    dated: bool

    def before(self, day: date | None) -> "Panel":
        """Only what began before that day in UTC. Everyone keeps their name and number."""
        if day is None:
            return self
        count = int((self.series["played_at"] < pd.Timestamp(day)).sum())
        return self if count == len(self.series) else self.head(count)

    def head(self, count: int) -> "Panel":
        """The first `count` series."""

        def cut(table: pd.DataFrame) -> pd.DataFrame:
            return table.iloc[: int(table["series"].searchsorted(count))]

        return replace(
            self,
            series=self.series.iloc[:count],
            maps=cut(self.maps),
            vetoes=cut(self.vetoes),
            box_scores=cut(self.box_scores),
        )

    @cached_property
    def years(self) -> Floats:
        """When each series began, in years since 2020. All zero without dates."""
        if not self.dated:
            return np.zeros(len(self.series))
        return np.asarray((self.series["played_at"].to_numpy() - _EPOCH) / _YEAR)

    @cached_property
    def turns(self) -> Ints:
        """For each series, how many began strictly earlier: the ones its forecast may use."""
        if not self.dated:
            return np.arange(len(self.series))
        return np.searchsorted(self.years, self.years)

    @property
    def first_day(self) -> date | None:
        return self._day(0)

    @property
    def last_day(self) -> date | None:
        return self._day(-1)

    def _day(self, row: int) -> date | None:
        if not self.dated or self.series.empty:
            return None
        return pd.Timestamp(self.series["played_at"].iloc[row]).date()

    def now(self, as_of: date | None = None) -> float:
        """The time that forecasts are for: `as_of`, else the day after the last result."""
        day = as_of or (self.last_day and self.last_day + timedelta(days=1))
        return float((np.datetime64(day, "s") - _EPOCH) / _YEAR) if day else 0.0

    @cached_property
    def entries(self) -> pd.DataFrame:
        """Each series twice, once for each team: `series, team, region, maps, wins`."""

        def both(column: str) -> Ints:
            return self.series[[f"{column}1", f"{column}2"]].to_numpy().ravel()

        return pd.DataFrame(
            {
                "series": np.repeat(np.arange(len(self.series)), 2),
                "team": both("team"),
                "region": both("region"),
                "maps": np.repeat((self.series["wins1"] + self.series["wins2"]).to_numpy(), 2),
                "wins": both("wins"),
            }
        )

    @cached_property
    def standing(self) -> pd.DataFrame:
        """One row per team: latest `region`, `maps`, `wins`, `last_played` and `active`."""
        by_team = self.entries.groupby("team")
        table = by_team[["maps", "wins"]].sum().reindex(range(len(self.teams)), fill_value=0)
        table["region"] = by_team["region"].last().reindex(table.index, fill_value=NONE)
        latest = by_team["series"].last()
        table["last_played"] = self.series["played_at"].iloc[latest].set_axis(latest.index)
        idle = table["last_played"].max() - table["last_played"]
        recent = idle <= pd.Timedelta(days=ACTIVE_DAYS)
        table["active"] = recent if self.dated else table["maps"] > 0
        return table

    @cached_property
    def fingerprint(self) -> str:
        """A hash of everything that a model reads, for keying what was computed from it."""
        digest = hashlib.blake2b(np.ascontiguousarray(self.years).data, digest_size=16)
        for table in (self.series, self.maps, self.vetoes, self.box_scores):
            numbers = table.select_dtypes(["number", "bool"]).to_numpy(dtype=float)
            digest.update(np.nan_to_num(numbers, nan=-np.inf).tobytes())
        return digest.hexdigest()

    def find_team(self, typed: str) -> int:
        """A team by name, former name or tag, in any case and with or without accents."""
        return find(typed, "team", self.teams, self.team_lookup)

    def find_map(self, typed: str) -> int:
        lookup = {fold(name): number for number, name in enumerate(self.map_names)}
        return find(typed, "map", self.map_names, lookup)

    def region_name(self, region: int) -> str | None:
        return None if region == NONE else self.regions[region]
