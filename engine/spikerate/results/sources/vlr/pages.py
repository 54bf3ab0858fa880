"""Telling what a page is, and turning a finished match into a series."""

import re
from dataclasses import dataclass, field

from spikerate.common.errors import Problem
from spikerate.results import known
from spikerate.results.records import MapResult, Series, VetoStep
from spikerate.results.sources import conventions
from spikerate.results.sources.vlr import markup
from spikerate.results.sources.vlr.lists import Listing, read_listing
from spikerate.results.sources.vlr.maps import PlayedMap, map_blocks
from spikerate.results.sources.vlr.markup import Node, PageError, not_understood
from spikerate.results.sources.vlr.match import Match, read_match

UNFINISHED = {
    "live": "The match is live. Read it again when it has finished.",
    "upcoming": "The match is upcoming. Read it again when it has finished.",
}
_SHOWMATCH = re.compile(r"\bshow[ -]?match", re.IGNORECASE)
_VCT = re.compile(r"(VCT|(Valorant )?Champions Tour) \d{4}\b", re.IGNORECASE)
_NOT_A_LEAGUE = re.compile(r"\b(Ascension|Challengers|Game Changers|Masters|OFF//SEASON)\b", re.I)


@dataclass
class Harvest:
    """The series on the pages read so far. `refused_maps` counts the maps on the other pages."""

    series: list[Series] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    refused_maps: int = 0

    def take(self, where: str, page: Node) -> None:
        try:
            self.series.append(as_series(read_page(page)))
        except PageError as error:
            self.refuse(where, str(error))
            self.refused_maps += len(map_blocks(page))

    def refuse(self, where: str, cause: str) -> None:
        self.problems.append(Problem(where, cause))


def read_page(page: Node) -> Match | Listing:
    """The whole page, or a `PageError`."""
    if page.css(".match-header"):
        return read_match(page)
    if listing := read_listing(page):
        return listing
    if markup.text(page.css_first("title")).startswith("Page Not Found"):
        raise PageError("This is the site's error page. Check the address it came from.")
    raise PageError("This is not a match, event or list page of VLR.gg.")


def as_series(match: Match | Listing) -> Series:
    """The result to store. A page that holds none raises a `PageError` that says why."""
    if isinstance(match, Listing):
        raise PageError("This page lists matches or events. Results are on each match's own page.")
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
    if any(team.team_id is None or team.name == "TBD" for team in match.teams):
        raise PageError("A team is still to be decided (TBD), so this is not a result.")
    if first.team_id == second.team_id:
        raise not_understood("a team plays itself")
    veto = tuple(
        VetoStep(step.team, "decider" if step.action == "remains" else step.action, step.map_name)
        for step in match.veto
    )
    region = league_region(match.event)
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
        maps=tuple(_map_result(played, veto) for played in match.maps),
        veto=veto,
    )


def league_region(event: str) -> str | None:
    """The VCT league that an event's name gives as a whole word, if it gives exactly one."""
    if not _VCT.match(event) or _NOT_A_LEAGUE.search(event):
        return None
    words = re.findall(r"[\w-]+", event.lower())
    regions = [region for region in known.REGIONS if region.lower() in words]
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
