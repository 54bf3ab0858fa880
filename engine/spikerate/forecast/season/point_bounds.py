"""Who can, and who must, take the places that an event gives on points."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.forecast.season.played import Played
from spikerate.forecast.season.points import order_on_points
from spikerate.forecast.season.prospects import Prospects
from spikerate.forecast.season.teams import Teams
from spikerate.forecast.tournament.table_bounds import MOST_ENDINGS, endings

_SLACK = 1e-3
"""Totals as close as this may be level, as sums of fractions are not exact."""


@dataclass(frozen=True, eq=False)
class Race:
    """One region's race on points. It passes over the teams `listed` and those in `places`."""

    earlier: Sequence[Prospects]
    teams: Teams
    tiebreakers: Sequence[str]
    region: str
    listed: set[int]
    places: Mapping[Prospects, list[int]]

    @cached_property
    def _among(self) -> list[int]:
        seen = set().union(*(each.teams for each in self.earlier))
        seen = seen.difference(*(each.played.withdrawn for each in self.earlier))
        return sorted(team for team in seen if self.region in ("", self.teams.regions[team]))

    @cached_property
    def _events(self) -> list[Prospects]:
        return [
            each
            for each in self.earlier
            if each.teams.union(dict(each.played.docked)).intersection(self._among)
        ]

    def decided(
        self, count: int, others: Sequence[set[int]], elsewhere: set[int]
    ) -> tuple[list[set[int]], set[int]]:
        """Who can take each of `count` places, and who is sure of one unless it has another seat.

        `others` has who can be in each of those seats, and `elsewhere` who can win one in another race.
        """
        left = [each.knockouts for each in self._events]
        series = sum(len(matches or ()) for matches in left)
        if None in left or 2**series > MOST_ENDINGS or elsewhere.intersection(self._among):
            return self._by_bounds(count, others)
        return self._by_endings(count, endings([2] * series))

    def _by_endings(self, count: int, ways: Ints) -> tuple[list[set[int]], set[int]]:
        runs, among, flips = ways.shape[1], np.array(self._among), iter(ways)
        ended: dict[Prospects, Played] = {}
        for each in self._events:
            slots = {s: np.broadcast_to(seat, runs) for s, seat in each.state.known.items()}
            for match in each.knockouts or ():
                sides, flip = [slots[side] for side in match.sides], next(flips)
                slots[match.winner] = np.choose(flip, sides)
                slots[match.loser] = np.choose(1 - flip, sides)
            field = np.broadcast_to(each.played.field[:, :1], (len(each.seats), runs))
            ended[each] = each.played._replace(field=field, slots=slots)
        size = len(self.teams.names)
        (rank,) = order_on_points(list(ended.values()), [among], self.tiebreakers, size)
        rank = np.broadcast_to(rank, (len(among), runs)).copy()
        rank[np.isin(among, list(self.listed))] = -1
        for each, played in ended.items():
            for slot in self.places.get(each, ()):
                rank[among[:, None] == played.teams_in(slot)] = -1
        for each, played in ended.items():
            for team, own in each.supposed.items():
                rank = rank[:, np.any([played.teams_in(slot) == team for slot in own], axis=0)]
        above = np.array([(rank > own).sum(axis=0) for own in rank])
        level = np.array([(rank >= own).sum(axis=0) for own in rank])
        can = [((rank >= 0) & (above <= n) & (n < level)).any(axis=1) for n in range(count)]
        must = ((rank < 0) | (level <= count)).all(axis=1)
        return [set(among[each].tolist()) for each in can], set(among[must].tolist())

    @cached_property
    def _bounds(self) -> tuple[Floats, Floats]:
        """Each team's fewest and most points, if it has no seat by place."""
        size = len(self.teams.names)
        each = [event.point_bounds(size, self.places.get(event, ())) for event in self._events]
        low, high = np.sum(each, axis=0)
        return low, high + _SLACK

    def _by_bounds(self, count: int, others: Sequence[set[int]]) -> tuple[list[set[int]], set[int]]:
        low, high = self._bounds
        seated = self.listed.union(*(each.certain_in(s) for each, s in self.places.items()))
        racing = set(self._among) - seated
        entered = racing & set().union(*(each.sure for each in self._events))
        can, must = [set[int]() for _ in range(count)], set()
        for team in racing:
            ahead = {rival for rival in entered if low[rival] > high[team]}
            excused = [teams & ahead for teams in others if teams & ahead]
            best = len(ahead) - min(len(excused), len(set().union(*excused)))
            worst = sum(high[rival] >= low[team] for rival in racing - {team})
            for teams in can[best : worst + 1]:
                teams.add(team)
            if worst < count and team in entered:
                must.add(team)
        return can, must
