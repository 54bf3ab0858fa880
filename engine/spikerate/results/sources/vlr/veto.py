"""The veto, which names teams by tag, and the places on a page that say whose tag is whose."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from spikerate.common.names import fold
from spikerate.results.sources import conventions
from spikerate.results.sources.vlr import markup
from spikerate.results.sources.vlr.maps import PlayedMap
from spikerate.results.sources.vlr.markup import Node, not_understood

Tags = tuple[str | None, str | None]

_STEP = re.compile(r"(?:(.{1,60}) (ban|pick) (\S{1,40})|(\S{1,40}) remains)")


class Step(NamedTuple):
    """`action` is `ban`, `pick` or `remains`. The map that remains has no team.

    Nor has any step on a page without maps, if nothing there says whose tag is whose.
    """

    action: str
    team: int | None
    tag: str | None
    map_name: str


def read_veto(page: Node, maps: Sequence[PlayedMap]) -> tuple[Tags, tuple[Step, ...]]:
    """The teams' tags and the veto. Either team may open, so order never decides who is who."""
    steps = _steps(page)
    tags = _shown_tags(page) or _tags_by_logo(page)
    owners = _owners(steps, tags, maps)
    used = {team: tag for tag, team in owners.items()}
    veto = tuple(step._replace(team=owners.get(step.tag or "")) for step in steps)
    return (tags[0] or used.get(1), tags[1] or used.get(2)), veto


def _steps(page: Node) -> list[Step]:
    """A note may hold a remark in place of a veto, or stand beside the note that has one."""
    for note in page.css(".match-header-note"):
        parts = [part.strip() for part in markup.text(note).split(";") if part.strip()]
        found = [step for step in map(_STEP.fullmatch, parts) if step]
        if len(found) < 2:
            continue
        if len(found) < len(parts):
            raise not_understood("a step of the veto is not a ban, a pick or a remaining map")
        return [Step(step[2] or "remains", None, step[1], step[3] or step[4]) for step in found]
    return []


def _shown_tags(page: Node) -> Tags | None:
    """From the round strip, or from a table of the economy tab."""
    for holder in page.css(".vlr-rounds-row-col") + page.css(".vm-stats-game table"):
        tags = [markup.text(cell) for cell in holder.css(".team")]
        if len(tags) == 2 and all(tags):
            return tags[0], tags[1]
    boards = page.css("table.mod-overview, .ovw-table")[:2]
    tags = [markup.text(board.css_first(".mod-player a .ge-text-light")) for board in boards]
    return (tags[0], tags[1]) if len(tags) == 2 and all(tags) else None


def _tags_by_logo(page: Node) -> Tags:
    """Without statistics, only markup commented out of the map tabs puts a tag beside a logo."""
    tabs = "".join(tab.html or "" for tab in page.css(".vm-stats-gamesnav-item"))
    revived = markup.document(tabs.replace("<!--", "").replace("-->", "").encode())
    tags = {
        markup.attribute(team.css_first("img"), "src"): markup.text(team.css_first(".team-tag"))
        for team in revived.css(".team")
    }
    first, second = (
        markup.attribute(page.css_first(f".match-header-link.mod-{team} img"), "src")
        for team in (1, 2)
    )
    if not first or not second or first == second:
        return None, None
    return tags.get(first) or None, tags.get(second) or None


def _owners(steps: Sequence[Step], tags: Tags, maps: Sequence[PlayedMap]) -> dict[str, int]:
    made = [(step.tag, step.action, step.map_name) for step in steps if step.tag]
    shown = {fold(tag): team for team, tag in enumerate(tags, 1) if tag and tags[0] != tags[1]}
    owners = conventions.tag_owners(made, shown, {m.name: m.picked_by for m in maps})
    if len(set(owners.values())) != len({tag for tag, _, _ in made}):
        if not maps:
            return {}
        raise not_understood("the tags in the veto cannot be matched to the teams")
    return owners
