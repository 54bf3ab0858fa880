"""Pages that lead to matches: results, schedules, events and teams.

Their rows have no team ids, show times in an unnamed zone and may hold a round score in place of
a map count, so they serve to find matches and never as results.
"""

from typing import NamedTuple
from urllib.parse import quote

from spikerate.results.sources.vlr import markup
from spikerate.results.sources.vlr.markup import Node


class MatchRow(NamedTuple):
    """`status` is `completed`, `live`, `upcoming` or `forfeited`. An undecided team is None."""

    match_id: int
    path: str
    status: str
    teams: tuple[str | None, str | None]


class EventRow(NamedTuple):
    event_id: int
    name: str
    status: str


class Listing(NamedTuple):
    """`kind` is `event`, `team`, `events` or `matches`. The first two have an id and a name."""

    kind: str
    subject_id: int | None
    name: str | None
    matches: tuple[MatchRow, ...]
    events: tuple[EventRow, ...]
    page: int
    pages: int


def read_listing(page: Node) -> Listing | None:
    """None if the page is no list. Only rows count: sidebars link to forum threads the same way."""
    matches = (*map(_match_row, page.css("a.match-item")), *map(_team_row, page.css("a.m-item")))
    events = tuple(map(_event_row, page.css("a.event-item")))
    for kind in ("event", "team"):
        if (header := page.css_first(f".{kind}-header")) is not None:
            subject = markup.linked_id(markup.canonical(page), kind)
            name = markup.text(header.css_first("h1")) or None
            return Listing(kind, subject, name, matches, events, *_paging(page))
    if matches or events:
        kind = "matches" if matches else "events"
        return Listing(kind, None, None, matches, events, *_paging(page))
    return None


def _match_row(row: Node) -> MatchRow:
    status = markup.text(markup.one(row, ".ml-status")).lower()
    return _row(row, status, ".match-item-vs-team-name")


def _team_row(row: Node) -> MatchRow:
    result = row.css_first(".m-item-result")
    if markup.text(result).startswith("FF"):
        return _row(row, "forfeited", ".m-item-team")
    scored = result is not None and sum(markup.text(s).isdigit() for s in result.css("span")) == 2
    status = "completed" if scored else "upcoming"
    return _row(row, status, ".m-item-team")


def _row(row: Node, status: str, names: str) -> MatchRow:
    match_id = markup.required_id(row)
    # Rebuilt from its parts, so that no link can lead a crawl off the site.
    slug = markup.attribute(row, "href").partition(f"/{match_id}/")[2].partition("?")[0].strip("/.")
    path = f"/{match_id}/{quote(slug[:300], safe='')}".rstrip("/")
    first, second = map(_team_name, markup.two(row, names))
    return MatchRow(match_id, path, status, (first, second))


def _team_name(cell: Node) -> str | None:
    name = markup.text(cell.css_first(".m-item-team-name")) or markup.text(cell)
    return None if name in ("", "TBD") else name


def _event_row(row: Node) -> EventRow:
    return EventRow(
        markup.required_id(row, "event"),
        markup.text(markup.one(row, ".event-item-title")),
        markup.text(markup.one(row, ".event-item-desc-item-status")).lower(),
    )


def _paging(page: Node) -> tuple[int, int]:
    def numbers(selector: str) -> list[int]:
        buttons = page.css(f".action-container-pages {selector}")
        return [markup.whole(markup.text(button), "a page number") for button in buttons]

    return max(numbers(".mod-active"), default=1), max(numbers(".mod-page"), default=1)
