"""Telling what a page is, and turning a match into a result or a fixture."""

import re
from dataclasses import dataclass, field
from datetime import datetime

from spikerate.common.errors import Problem
from spikerate.results.identity import pro_scene
from spikerate.results.records import CALLED_OFF, MapResult, Series, VetoStep
from spikerate.results.sources import conventions
from spikerate.results.sources.vlr import markup
from spikerate.results.sources.vlr.lists import Listing, read_listing
from spikerate.results.sources.vlr.maps import PlayedMap, map_blocks
from spikerate.results.sources.vlr.markup import Node, PageError, not_understood
from spikerate.results.sources.vlr.match import MatchPage, read_match

UNFINISHED = {
    "live": "The match is live. Read it again when it has finished.",
    "upcoming": "The match is upcoming. Read it again when it has finished.",
}
_NO_TIME = datetime(1970, 1, 1)
_SHOWMATCH = re.compile(r"\bshow[ -]?match", re.IGNORECASE)
_VCT = re.compile(r"(VCT|(Valorant )?Champions Tour) \d{4}\b", re.IGNORECASE)
_NOT_A_LEAGUE = re.compile(r"\b(Ascension|Challengers|Game Changers|Masters|OFF//SEASON)\b", re.I)


@dataclass
class Harvest:
    """The series on the pages read so far. `refused_maps` counts the maps on the other pages.

    `fixtures` holds the last word on each unplayed match, by id, and when its page was saved.
    """

    series: list[Series] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    refused_maps: int = 0
    fixtures: dict[str, tuple[float, Series]] = field(default_factory=dict)

    @property
    def records(self) -> list[Series]:
        """The results in playing order, then the fixtures that have none."""
        played = {series.series_id for series in self.series}
        waiting = [fixture for key, (_, fixture) in self.fixtures.items() if key not in played]
        return sorted(self.series, key=lambda series: str(series.played_at)) + waiting

    def take(self, where: str, page: Node, saved_at: float = 0) -> None:
        try:
            match = read_page(page)
            fixture = as_fixture(match)
            if fixture and saved_at >= self.fixtures.get(fixture.series_id, (saved_at,))[0]:
                self.fixtures[fixture.series_id] = saved_at, fixture
            if fixture is None or fixture.kind == CALLED_OFF:
                self.series.append(as_series(match))
        except PageError as error:
            self.refuse(where, str(error))
            self.refused_maps += len(map_blocks(page))

    def refuse(self, where: str, cause: str) -> None:
        self.problems.append(Problem(where, cause))


def read_page(page: Node) -> MatchPage | Listing:
    """The whole page, or a `PageError`."""
    if page.css(".match-header"):
        return read_match(page)
    if listing := read_listing(page):
        return listing
    if markup.text(page.css_first("title")).startswith("Page Not Found"):
        raise PageError("This is the site's error page. Check the address it came from.")
    raise PageError("This is not a match, event or list page of VLR.gg.")


def as_series(match: MatchPage | Listing) -> Series:
    """The result to store. A page that holds none raises a `PageError` that says why."""
    if isinstance(match, Listing):
        raise PageError("This page lists matches or events. Results are on each match's own page.")
    if match.status == "cancelled":
        raise PageError("The match was cancelled or postponed, so it is no longer a fixture.")
    if match.status == "upcoming" and not (match.played_at and _decided(match)):
        raise PageError("The match is upcoming, but its time or a team is still to be decided.")
    if match.status in UNFINISHED:
        raise PageError(UNFINISHED[match.status])
    if match.status == "forfeited":
        raise PageError("The match was forfeited, so it is not a result.")
    if _SHOWMATCH.search(f"{match.event} {match.stage}"):
        raise PageError("A showmatch is not a result.")
    if not match.maps:
        raise PageError("The page shows no played map. Save the match's Overview tab.")
    if match.match_id is None:
        raise not_understood("it has no canonical link, which gives the match id")
    if match.played_at is None:
        raise not_understood("it has no start time")
    first, second = match.teams
    if not _decided(match):
        raise PageError("A team is still to be decided (TBD), so this is not a result.")
    if first.team_id == second.team_id:
        raise not_understood("a team plays itself")
    veto = tuple(
        VetoStep(step.team, "decider" if step.action == "remains" else step.action, step.map_name)
        for step in match.veto
    )
    maps = tuple(_map_result(played, veto) for played in match.maps)
    return _heading(match)._replace(maps=maps, veto=veto)


def as_fixture(match: MatchPage | Listing) -> Series | None:
    """A match to come, or the notice that one is off. None for any other page."""
    if isinstance(match, Listing) or match.status in ("final", "live") or match.match_id is None:
        return None
    if _SHOWMATCH.search(f"{match.event} {match.stage}"):
        return None
    if match.status == "upcoming" and match.played_at and _decided(match):
        return _heading(match)
    notice = _heading(match)._replace(kind=CALLED_OFF, played_at=match.played_at or _NO_TIME)
    return notice if match.teams[0] != match.teams[1] else None


def _decided(match: MatchPage) -> bool:
    return all(team.team_id is not None and team.name != "TBD" for team in match.teams)


def _heading(match: MatchPage) -> Series:
    (first, second), region = match.teams, league_region(match.event)
    return Series(
        series_id=str(match.match_id),
        played_at=match.played_at,
        team1=first.short_name or first.name,
        team2=second.short_name or second.name,
        event=match.event,
        stage=match.stage,
        region1=region,
        region2=region,
        team1_id=conventions.publisher_id(first.short_name or first.name, str(first.team_id)),
        team2_id=conventions.publisher_id(second.short_name or second.name, str(second.team_id)),
        best_of=match.best_of,
        patch=match.patch,
    )


def league_region(event: str) -> str | None:
    """The VCT league that an event's name gives as a whole word, if it gives exactly one."""
    if not _VCT.match(event) or _NOT_A_LEAGUE.search(event):
        return None
    words = re.findall(r"[\w-]+", event.lower())
    regions = [region for region in pro_scene.REGIONS if region.lower() in words]
    return regions[0] if len(regions) == 1 else None


def _map_result(played: PlayedMap, veto: tuple[VetoStep, ...]) -> MapResult:
    result = MapResult(
        played.winner,
        played.name,
        *played.score,
        picked_by=played.picked_by or conventions.picker(veto, played.name),
        box_scores=played.box_scores,
    )
    if played.sides is None:
        return result
    return conventions.with_sides(result, (*played.sides[0][:2], *played.sides[1][:2]))
