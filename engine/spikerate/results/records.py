"""What a source hands over: series with their maps, vetoes and box scores, names as given.

Wherever a field says which team, 1 is `team1` and 2 is `team2`.
"""

from collections.abc import Sequence
from datetime import date, datetime
from typing import NamedTuple

from spikerate.common.errors import Problem

SIDES = ("attack1", "defence1", "attack2", "defence2")
SCRIM, SHEET = "scrim", "sheet"

CALLED_OFF = "called off"
"""The `kind` of a notice that a fixture will not be played as listed. It removes the fixture."""

MADE_UP = "~"
"""Starts the id of a series whose file gave it none."""


class BoxScore(NamedTuple):
    """One player on one map. Some sources give the figures without the name, or the reverse."""

    team: int
    player: str | None = None
    player_id: str | None = None
    agent: str | None = None
    rating: float | None = None
    acs: float | None = None
    adr: float | None = None
    kills: float | None = None
    deaths: float | None = None
    assists: float | None = None


class MapResult(NamedTuple):
    """One map. `attack1` counts the rounds that team 1 won on attack, overtime excluded.

    `winner` is 0 for a drawn scrim. `batch` is the number of the latest import that held it, if a
    user added it. A `forfeit` was not played. It stands for a map or a whole series, its score is
    the one that the league gave, in rounds or in maps, and its `winner` is 0 if both teams forfeited.
    """

    winner: int
    map_name: str | None = None
    score1: int | None = None
    score2: int | None = None
    picked_by: int | None = None
    attack1: int | None = None
    defence1: int | None = None
    attack2: int | None = None
    defence2: int | None = None
    batch: int | None = None
    forfeit: bool = False
    box_scores: tuple[BoxScore, ...] = ()

    def swapped(self) -> "MapResult":
        """The same map with the teams listed the other way round."""
        return self._replace(
            winner=self.winner and 3 - self.winner,
            score1=self.score2,
            score2=self.score1,
            picked_by=self.picked_by and 3 - self.picked_by,
            attack1=self.attack2,
            defence1=self.defence2,
            attack2=self.attack1,
            defence2=self.defence1,
            box_scores=tuple(line._replace(team=3 - line.team) for line in self.box_scores),
        )


class VetoStep(NamedTuple):
    """A `ban` or `pick` by a team, or the `decider` that is left over."""

    team: int | None
    action: str
    map_name: str


class Series(NamedTuple):
    """One match. `played_at` is its start in UTC; regions are those known at that time.

    One with no maps is a fixture, and its `batch` is the latest import that listed it. `kind` is
    `SCRIM`, or None for an official match. `source` is `SHEET` where a user typed the names.
    `patch_inferred` marks a patch that was worked out from the event's dates, and not given.
    `tier` is the event's where it is given. `results.events.tiers` tells the others by name.
    `copies` are the publishers' own, where it was put together from several. Only a dataset's base
    keeps them.
    """

    series_id: str
    played_at: datetime | None
    team1: str
    team2: str
    event: str | None = None
    stage: str | None = None
    region1: str | None = None
    region2: str | None = None
    team1_id: str | None = None
    team2_id: str | None = None
    best_of: int | None = None
    patch: str | None = None
    kind: str | None = None
    source: str | None = None
    batch: int | None = None
    patch_inferred: bool = False
    tier: str | None = None
    maps: tuple[MapResult, ...] = ()
    veto: tuple[VetoStep, ...] = ()
    copies: tuple["Series", ...] = ()

    @property
    def typed(self) -> bool:
        return self.source == SHEET

    @property
    def score_only(self) -> bool:
        """Whether it tells only the match's score: in maps or, for a single map, in rounds."""
        scored = len(self.maps) > 1 and any(m.score1 is not None for m in self.maps)
        return not scored and not any(m.map_name or m.forfeit for m in self.maps)

    def swapped(self) -> "Series":
        """The same series with the teams listed the other way round."""
        return self._replace(
            team1=self.team2,
            team2=self.team1,
            region1=self.region2,
            region2=self.region1,
            team1_id=self.team2_id,
            team2_id=self.team1_id,
            maps=tuple(played.swapped() for played in self.maps),
            veto=tuple(step._replace(team=step.team and 3 - step.team) for step in self.veto),
        )


class PatchNote(NamedTuple):
    """A patch, its day of release, and the agents that it changed. Pro play lags the release."""

    patch: str
    released: date
    agents: tuple[str, ...] = ()


class Unread(NamedTuple):
    """A row that gave no result, as far as it could be read. `day` is an ordinal.

    It is `blank` if nothing is wrong with it, and it only states no result.
    """

    where: str
    team1: str
    team2: str
    day: int | None
    map_name: str
    blank: bool = False


class Reading(NamedTuple):
    """What was understood of a source, and what was not."""

    series: list[Series]
    problems: list[Problem]
    unread: Sequence[Unread] = ()
