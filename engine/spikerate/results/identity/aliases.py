"""Teams that go by several names: pro teams that were renamed, and those that a user has merged."""

from collections.abc import Container, Iterable
from datetime import datetime

from spikerate.common.names import fold
from spikerate.results.identity import pro_scene

Merges = Iterable[tuple[str, str]]
"""Pairs of names that a user has said are one team, with the name to keep second."""

TEAM_ALIASES = {
    fold(name): current
    for current, former in pro_scene.FORMER_NAMES.items()
    for name in (current, *former)
}
_GIVEN_UP = {fold(name): day for name, day in pro_scene.GIVEN_UP.items()}
TAKEN_OVER = {
    **dict.fromkeys(map(fold, pro_scene.REFOUNDED), pro_scene.LEAGUES_BEGAN),
    **{fold(TEAM_ALIASES[name]): day for name, day in _GIVEN_UP.items()},
}
"""Folded names of pro teams that meant another team until that day."""


def current_name(team: str, when: datetime | None = None) -> str:
    """Today's name for the pro team that had this name at that time; else the name as given."""
    if when and when >= _GIVEN_UP.get(fold(team), datetime.max):
        return team
    return TEAM_ALIASES.get(fold(team), team)


def other_names(team: str) -> tuple[str, ...]:
    """Every name of the renamed pro team that has had this one."""
    current = TEAM_ALIASES.get(fold(team))
    return (current, *pro_scene.FORMER_NAMES[current]) if current else ()


def merged_names(merges: Merges, present: Container[str]) -> dict[str, str]:
    """The name to keep for each folded name in a merge. `present` are the results' folded names.

    A merge stored in format 1 may call a team by its pro namesake's name, and not as it was typed.
    """

    def as_typed(name: str) -> str:
        return next((each for each in (name, *other_names(name)) if fold(each) in present), name)

    aliases: dict[str, str] = {}
    for pair in merges:
        name, into = map(as_typed, pair)
        into = aliases.get(fold(into), into)
        aliases = {old: into if fold(new) == fold(name) else new for old, new in aliases.items()}
        aliases |= {fold(name): into, fold(into): into}
    return aliases
