"""A match page: its header, and the maps and veto if it is finished."""

import re
from datetime import datetime
from typing import NamedTuple

from spikerate.results.sources import conventions
from spikerate.results.sources.vlr import markup
from spikerate.results.sources.vlr.maps import PlayedMap, map_blocks, read_map, unplayed_game_ids
from spikerate.results.sources.vlr.markup import Node, not_understood
from spikerate.results.sources.vlr.veto import Step, read_veto

_COUNTDOWN = re.compile(r"(\d+ ?(mo|[ywdhms]) ?)+|upcoming|tbd|")


class Team(NamedTuple):
    """`short_name` is given when `name` carries a sponsor. An undecided slot has no id."""

    team_id: int | None
    name: str
    short_name: str | None
    tag: str | None = None


class MatchPage(NamedTuple):
    """`status` is `final`, `live`, `upcoming`, `cancelled` or `forfeited`. Only `final` has a score.

    `played_at` is in UTC. `maps` is empty on any tab but the overview.
    """

    match_id: int | None
    status: str
    played_at: datetime | None
    event_id: int
    event: str
    stage: str | None
    patch: str | None
    format: str | None
    teams: tuple[Team, Team]
    score: tuple[int, int] | None = None
    veto: tuple[Step, ...] = ()
    maps: tuple[PlayedMap, ...] = ()
    unplayed_game_ids: tuple[int, ...] = ()

    @property
    def best_of(self) -> int | None:
        found = re.fullmatch(r"Bo([1-9])", self.format or "", re.IGNORECASE)
        return int(found[1]) if found else None


def read_match(page: Node) -> MatchPage:
    header = markup.one(page, ".match-header")
    event = markup.one(header, "a.match-header-event")
    stage = markup.one(event, ".match-header-event-series")
    date = markup.one(header, ".match-header-date")
    patch = re.search(r"Patch ([0-9]+\.[0-9]+\w*)", markup.text(date))
    notes = [markup.text(note) for note in header.css("div.match-header-vs-note")]
    match = MatchPage(
        match_id=markup.linked_id(markup.canonical(page)),
        status=_status(header, notes),
        played_at=_start(date),
        event_id=markup.required_id(event, "event"),
        event=_event_name(stage),
        stage=markup.text(stage) or None,
        patch=patch[1] if patch else None,
        format=notes[-1] if len(notes) > 1 else None,
        teams=(_team(header, 1), _team(header, 2)),
    )
    return _finished(match, page) if match.status == "final" else match


def _finished(match: MatchPage, page: Node) -> MatchPage:
    maps = tuple(map(read_map, map_blocks(page)))
    score = _score(markup.one(page, ".match-header-vs-score-colon"))
    winners = [played.winner for played in maps]
    won = winners.count(1), winners.count(2)
    # A one-map match is sometimes headed by its round score.
    if maps and score != won and [score] != [played.score for played in maps]:
        raise not_understood(
            f"the series ended {score[0]}-{score[1]} but its maps make {won[0]}-{won[1]}"
        )
    if len({played.game_id for played in maps}) < len(maps):
        raise not_understood("a map is shown twice")
    tags, veto = read_veto(page, maps)
    return match._replace(
        teams=(match.teams[0]._replace(tag=tags[0]), match.teams[1]._replace(tag=tags[1])),
        score=won if maps else score,
        veto=veto,
        maps=maps,
        unplayed_game_ids=unplayed_game_ids(page),
    )


def _status(header: Node, notes: list[str]) -> str:
    if not notes:
        raise not_understood("it has no status")
    remarks = [markup.text(note) for note in header.css(".match-header-note")]
    if any(re.search(r"\bforfeit", note, re.IGNORECASE) for note in notes + remarks):
        return "forfeited"
    status = notes[0].lower()
    if status in ("final", "live"):
        return status
    if status in ("cancelled", "canceled", "postponed"):
        return "cancelled"
    if header.css(".mod-upcoming") or _COUNTDOWN.fullmatch(status[:40]):
        return "upcoming"
    raise not_understood(f"its status is {notes[0][:40]!r}")


def _start(date: Node) -> datetime | None:
    stamp = markup.attribute(date.css_first("[data-utc-ts]"), "data-utc-ts")
    try:
        moment = datetime.strptime(stamp.strip(), "%Y-%m-%d %H:%M:%S")
    except ValueError:
        return None
    # An unset time shows as the Unix epoch.
    return conventions.from_new_york(moment) if 2000 < moment.year < 2200 else None


def _event_name(stage: Node) -> str:
    before = stage.prev
    while before is not None and before.tag != "div":
        before = before.prev
    if name := markup.text(before):
        return name
    raise not_understood("the event has no name")


def _team(header: Node, number: int) -> Team:
    link = markup.one(header, f".match-header-link.mod-{number}")
    title = markup.one(link, ".wf-title-med")
    short = markup.text(title.css_first("div:not(.wf-title-med)"))
    return Team(
        markup.linked_id(link, "team"),
        markup.name(title, "a team"),
        short[1:-1].strip() or None if short.startswith("(") and short.endswith(")") else None,
    )


def _score(colon: Node) -> tuple[int, int]:
    spans = [] if colon.parent is None else [markup.text(s) for s in colon.parent.css("span")]
    if len(spans) != 3:
        raise not_understood("it has no series score")
    return markup.whole(spans[0], "the series score"), markup.whole(spans[2], "the series score")
