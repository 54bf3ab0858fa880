"""The pro teams that have played under several names."""

from spikerate.common.names import fold
from spikerate.results import known

TEAM_ALIASES = {
    fold(name): current
    for current, former in known.FORMER_NAMES.items()
    for name in (current, *former)
}


def current_name(team: str) -> str:
    """Today's name for a team that is known to have had others; else the name as given."""
    return TEAM_ALIASES.get(fold(team), team)
