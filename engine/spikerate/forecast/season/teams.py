"""Every team that a season may hold, under the dataset's names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from spikerate.common.arrays import Ints
from spikerate.common.names import fold, named
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.season.rules import Season
from spikerate.results.events.phases import Meeting, teams_of
from spikerate.results.panel import Panel


@dataclass(frozen=True)
class Teams:
    """A team's number is its position in `names`. Its region is that of its first regional event.

    `unknown` are those that stand for a team that has yet to qualify.
    """

    names: list[str]
    regions: list[str]
    unknown: set[int]
    _numbers: Mapping[str, int]

    @classmethod
    def of(cls, season: Season, meetings: Sequence[Sequence[Meeting]], panel: Panel) -> "Teams":
        numbers: dict[str, int] = {}
        homes: dict[str, str] = {}
        unknown = set()
        for event, own in zip(season.events, meetings, strict=True):
            written = [(name, each.unknown) for each in event.sources for name in each.names]
            for name, stands_in in (*written, *((name, False) for name in teams_of(own))):
                known = None if stands_in else named(name, panel.team_lookup)
                usual = name if known is None else panel.teams[known]
                number = numbers[fold(name)] = numbers.setdefault(fold(usual), len(homes))
                usual = usual if number == len(homes) else list(homes)[number]
                homes[usual] = homes.get(usual) or event.region
                unknown |= {number} if stands_in else set()
        return cls(list(homes), list(homes.values()), unknown, numbers)

    def number(self, name: str) -> int:
        return self._numbers[fold(name)]

    def find(self, name: str, panel: Panel) -> int | None:
        """By any name that the season or the results know."""
        known = named(name, panel.team_lookup)
        return self._numbers.get(fold(name if known is None else panel.teams[known]))

    def rated_by(self, forecaster: Forecaster) -> tuple[Forecaster, Ints]:
        """A forecaster that knows them all, and its number for each. A new team joins its region."""
        widened = forecaster.meeting(self.names)
        teams = np.array([widened.panel.find_team(name) for name in self.names])
        return widened.at(dict(zip(self.names, self.regions, strict=True))), teams
