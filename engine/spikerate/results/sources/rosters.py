"""The rosters that Liquipedia lists, as the first publisher collected them. No real name is read."""

import json
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from typing import Any, NamedTuple

from spikerate.common.dates import today
from spikerate.common.errors import UnavailableError
from spikerate.common.words import with_age
from spikerate.results.sources import pins

CREDIT = "Published rosters are from Liquipedia (liquipedia.net), under CC BY-SA 3.0."
FILE = "liquipedia_rosters.json"
STALE = timedelta(days=60)
"""A list in which no team has had a move for this long is no longer kept up."""


class Listed(NamedTuple):
    """A team's starters, the last day on which each handle joined or left it, and its captain."""

    team: str
    starters: tuple[str, ...]
    moved_on: dict[str, date]
    captain: str | None = None


def read_rosters() -> list[Listed]:
    """The feed's copy if it has one, and else the snapshot's."""
    # Every forecast imports this module, and HTTPX and Pydantic would add a quarter to its start.
    from spikerate.results.sources import feed
    from spikerate.results.sources.download import RefusedError, fetch

    with suppress(UnavailableError):
        for folder in feed.FOLDERS:
            with suppress(RefusedError):
                return parse_rosters(fetch(pins.ORIGIN, f"{folder}/{FILE}"))
    return parse_rosters(fetch(pins.ORIGIN, pins.ROSTERS, sha256=pins.ROSTERS_SHA256))


def last_move(listed: Iterable[Listed]) -> date | None:
    """The list has no date of its own, so this stands for it."""
    return max((d for team in listed for d in team.moved_on.values() if d <= today()), default=None)


def age_of(listed: Iterable[Listed]) -> str:
    if not (day := last_move(listed)):
        return "The published rosters have no dates."
    later = " Any later move is missing." if today() - day > STALE else ""
    return f"The published rosters go up to {with_age(day)}.{later}"


def parse_rosters(content: bytes) -> list[Listed]:
    try:
        return [_listed(team, entry) for team, entry in json.loads(content)["teams"].items()]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise UnavailableError(
            "The published rosters have changed their form. Look for a newer spikerate."
        ) from error


def _listed(team: str, entry: dict[str, Any]) -> Listed:
    starters = [player for player in entry["players"] if player["playerStatus"] == "STARTER"]
    moves = [(player["id"], player.get("leaveDate")) for player in entry.get("formerPlayers", ())]
    moves += [(player["id"], player.get("joinDate")) for player in starters]
    moved_on: dict[str, date] = {}
    for handle, day in moves:
        with suppress(ValueError):  # a day that is not known is written 2026-??-??
            moved_on[handle] = max(date.fromisoformat(day or ""), moved_on.get(handle, date.min))
    captain = next((player["id"].strip() for player in starters if player.get("captain")), None)
    return Listed(team, tuple(player["id"].strip() for player in starters), moved_on, captain)
