"""A site's files by name. Links between them are relative, so they open from any folder or host."""

import hashlib
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from datetime import UTC
from functools import partial
from typing import Any
from urllib.parse import urlencode

from spikerate.common.dates import now
from spikerate.common.names import fold, fold_title
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.ratings import leaderboard
from spikerate.ingest.refresh import credits
from spikerate.present.answers import matches
from spikerate.present.crests import logos_of
from spikerate.present.html import TEMPLATES, asset
from spikerate.present.text import copies
from spikerate.query.model import Model

Page = tuple[str, dict[str, Any]]
"""The name of a template, and the values that fill it."""

LENGTHS = (1, 3, 5)
MENU = {
    "index.html": "Matches",
    "season.html": "Season",
    "head-to-head.html": "Head to head",
    "rankings.html": "Rankings",
    "events/index.html": "Events",
    "track-record.html": "Track record",
}


@dataclass
class Site:
    """What is to be written. `main` are its pages of the `MENU` by label, and the others are by
    their subjects. The first of the rankings of `tiers` is the menu's.

    Until a match has been played it has no `forecaster`, and so no tiers, teams or picker.
    """

    title: str
    main: dict[str, Page] = field(default_factory=dict)
    tiers: dict[str, Page] = field(default_factory=dict)
    teams: dict[str, Page] = field(default_factory=dict)
    events: dict[str, Page] = field(default_factory=dict)
    forecaster: Forecaster | None = None
    in_picker: Collection[str] = ()
    pool_note: str = ""
    notes: list[str] = field(default_factory=list)


def file_name(name: str) -> str:
    """Lower-case letters, digits and hyphens, which every system accepts and tells apart.

    The hash keeps apart names that look alike, and is the same whoever else is in the league.
    """
    readable = "-".join(re.findall(r"[a-z0-9]+", fold(name)))[:48].rstrip("-") or "page"
    return f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:8]}.html"


def team_page(name: str) -> str:
    return f"teams/{file_name(name)}"


def files(model: Model, site: Site) -> Iterator[tuple[str, str]]:
    main, tiers, teams, events = site.main, site.tiers, site.teams, site.events
    menu = {name: label for name, label in MENU.items() if label in main}
    lower = list(tiers)[1:]
    tier_files = dict.fromkeys(tiers, "rankings.html")
    tier_files |= {name: f"rankings-{file_name(name)}" for name in lower}
    team_files = {name: team_page(name) for name in teams}
    event_files = {fold_title(name): f"events/{file_name(name)}" for name in events}
    logos = logos_of(teams)
    site.notes += logos.faults
    assets = {
        "spikerate.css": asset("answer.css")
        + asset("matches.css")
        + asset("bracket.css")
        + asset("site/spikerate.css")
        + logos.style,
        "spikerate.js": asset("site/spikerate.js") + asset("copy.js"),
    }

    def compare(team1: str, team2: str | None = None, best_of: int | None = None) -> str | None:
        chosen = {"team1": team1} | ({"team2": team2} if team2 else {})
        if not set(chosen.values()) <= set(site.in_picker):
            return None
        length = {"best_of": str(best_of)} if best_of in LENGTHS else {}
        return f"head-to-head.html#{urlencode(chosen | length)}"

    shared = {
        "site_title": site.title,
        "forecaster": site.forecaster,
        "made": now(),
        "model": model,
        "credits": credits(model.contents.sources),
        "menu": menu,
        "tier_pages": tier_files if lower else {},
        "section_of": partial(matches.section, zone=UTC),
        "board": leaderboard,
        "copies": copies,
        "event_page": lambda name: event_files.get(fold_title(name)),
        "compare": compare,
        "pool_note": site.pool_note,
        # A browser must not pair this week's pages with an older version's script or styles.
        "version": hashlib.sha256("".join(assets.values()).encode()).hexdigest()[:8],
    }

    def rendered(name: str, section: str, page: Page) -> tuple[str, str]:
        (template, values), root = page, "../" * name.count("/")
        return name, TEMPLATES.get_template(f"site/{template}.html").render(
            shared | values,
            root=root,
            section=section,
            team_link=lambda team: root + team_files[team] if team in team_files else None,
        )

    yield from (rendered(name, label, main[label]) for name, label in menu.items())
    yield from (rendered(tier_files[name], "Rankings", tiers[name]) for name in lower)
    yield from (rendered(team_files[name], "Rankings", page) for name, page in teams.items())
    yield from (rendered(event_files[fold_title(name)], "Events", events[name]) for name in events)
    yield from assets.items()
