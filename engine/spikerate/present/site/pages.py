"""A site's files by name. Links between them are relative, so they open from any folder or host."""

import hashlib
import re
from collections.abc import Iterator
from datetime import UTC
from functools import partial
from typing import Any
from urllib.parse import urlencode

from spikerate.common.names import core, fold, fold_title
from spikerate.forecast.match.veto import pool_note
from spikerate.forecast.ratings import leaderboard
from spikerate.present.answers import matches, track_record
from spikerate.present.html import TEMPLATES, asset
from spikerate.present.site import figures
from spikerate.present.site.records import LENGTHS, Site
from spikerate.present.text import copies

MENU = {
    "index.html": "Matches",
    "head-to-head.html": "Head to head",
    "rankings.html": "Rankings",
    "events/index.html": "Events",
    "track-record.html": "Track record",
}


def file_name(name: str) -> str:
    """Lower-case letters, digits and hyphens, which every system accepts and tells apart.

    The hash keeps apart names that look alike, and is the same whoever else is in the league.
    """
    readable = "-".join(re.findall(r"[a-z0-9]+", fold(name)))[:48].rstrip("-") or "page"
    return f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}.html"


def _crest(name: str) -> tuple[str, int]:
    """Initials and a hue, in place of a logo."""
    parts = [word for word in re.findall(r"[^\W_]+", name) if core(word)] or [name]
    initials = (
        parts[0] if len(parts) == 1 and len(parts[0]) <= 3 else "".join(p[0] for p in parts[:2])
    )
    return initials.upper(), int.from_bytes(hashlib.sha256(name.encode()).digest()[:2]) % 360


def pages(site: Site) -> Iterator[tuple[str, str]]:
    teams = {team.name: f"teams/{file_name(team.name)}" for team in site.teams}
    events = {fold_title(each.name): f"events/{file_name(each.name)}" for each in site.events}
    assets = {
        "spikerate.css": asset("answer.css") + asset("matches.css") + asset("site/spikerate.css"),
        "spikerate.js": asset("site/spikerate.js") + asset("copy.js"),
    }

    def compare(team1: str, team2: str | None = None, best_of: int | None = None) -> str | None:
        chosen = {"team1": team1} | ({"team2": team2} if team2 else {})
        if not set(chosen.values()) <= set(site.picker.teams):
            return None
        length = {"best_of": str(best_of)} if best_of in LENGTHS else {}
        return f"head-to-head.html#{urlencode(chosen | length)}"

    shared = {
        "site": site,
        "menu": MENU,
        "section_of": partial(matches.section, zone=UTC),
        "board": leaderboard,
        "copies": copies,
        "event_page": lambda name: events.get(fold_title(name)),
        "compare": compare,
        "pool_note": pool_note(site.model.contents.panel.pool_day),
        "crest_of": _crest,
        # A browser must not pair this week's pages with an older version's script or styles.
        "version": hashlib.sha256("".join(assets.values()).encode()).hexdigest()[:8],
    }

    def page(name: str, template: str, **own: Any) -> tuple[str, str]:
        own.setdefault("section", MENU.get(name))
        found = TEMPLATES.get_template(f"site/{template}.html")
        root = "../" * name.count("/")
        own["team_link"] = lambda team: root + teams[team] if team in teams else None
        return name, found.render(shared | own, root=root)

    yield page("index.html", "matches")
    data = figures.picker_data(site, teams)
    yield page("head-to-head.html", "head_to_head", data=data, lengths=LENGTHS)
    yield page("rankings.html", "answer", told=site.rankings)
    yield page("events/index.html", "events")
    record = track_record.for_fans(site.backtest, site.ledger)
    yield page("track-record.html", "answer", told=record)
    for team in site.teams:
        trend = figures.trend(team, dated=site.model.contents.panel.dated)
        yield page(teams[team.name], "team", section="Rankings", team=team, trend=trend)
    for event in site.events:
        yield page(events[fold_title(event.name)], "event", section="Events", event=event)
    yield from assets.items()
