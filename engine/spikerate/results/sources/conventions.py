"""Rules that hold for every source of results."""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from zoneinfo import ZoneInfo

from spikerate.common.dates import in_utc
from spikerate.common.names import fold
from spikerate.results import scores
from spikerate.results.identity import pro_scene
from spikerate.results.identity.aliases import TEAM_ALIASES, current_name
from spikerate.results.records import MapResult, VetoStep

_FOUNDING_REGIONS = {
    team: region
    for region, teams in {**pro_scene.LEAGUES_2023, "China": pro_scene.CHINA_AT_LOCK_IN}.items()
    for team in teams
}
_LOCK_IN = 1188


def from_new_york(moment: datetime) -> datetime:
    """VLR.gg's times are New York wall-clock times, even where it calls them UTC."""
    return in_utc(moment.replace(tzinfo=ZoneInfo("America/New_York")))


def publisher_id(team: str, given: str | None) -> str | None:
    """VLR.gg gives a successor team a new id. Where the names are known to be one team, they decide."""
    return None if fold(team) in TEAM_ALIASES else given


def region_at(event_id: int, team: str, region: str | None) -> str | None:
    """The event's region. An international one has none, and the panel carries each team's last."""
    return _FOUNDING_REGIONS.get(current_name(team)) if event_id == _LOCK_IN else region


def patch_name(given: str | None) -> str | None:
    """VLR.gg's `Patch 12.0` is 12.00 in the patch notes."""
    return re.sub(r"\.0$", ".00", (given or "").removeprefix("Patch ")) or None


def picker(veto: Iterable[VetoStep], map_name: str) -> int | None:
    """Who picked the map. Joined by name: maps are not always played in the order picked."""
    picks = (step for step in veto if step.action == "pick")
    return next((step.team for step in picks if fold(step.map_name) == fold(map_name)), None)


def with_sides(played: MapResult, sides: Sequence[int | None]) -> MapResult:
    """Attach `attack1, defence1, attack2, defence2` if they make the score, and else nothing."""
    attack1, defence1, attack2, defence2 = sides
    score1, score2 = played.score1, played.score2
    if attack1 is None or defence1 is None or attack2 is None or defence2 is None:
        return played
    if score1 is None or score2 is None:
        return played
    if not scores.sides_add_up(score1, score2, attack1, defence1):
        return played
    if not scores.sides_add_up(score2, score1, attack2, defence2):
        return played
    return played._replace(attack1=attack1, defence1=defence1, attack2=attack2, defence2=defence2)


def tag_owners(
    steps: Sequence[tuple[str, str, str]],
    recognised: Mapping[str, int],
    pickers: Mapping[str, int | None],
) -> dict[str, int]:
    """The team behind each tag in a veto's `(tag, action, map)` steps, as far as can be told.

    A veto keeps the tags of its day. One that is not `recognised` in its folded form is placed by
    the `pickers` of its maps, or else by being the other team's opponent.
    """
    used = {tag for tag, _, _ in steps}
    owners = {tag: recognised[fold(tag)] for tag in used if fold(tag) in recognised}
    picked = {fold(name): team for name, team in pickers.items()}
    for tag, action, map_name in steps:
        if action == "pick" and (team := picked.get(fold(map_name))):
            owners.setdefault(tag, team)
    if len(used) == 2 and len(owners) == 1:
        (other,), (team,) = used - owners.keys(), owners.values()
        owners[other] = 3 - team
    return owners
