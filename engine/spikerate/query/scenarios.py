"""A scenario from whatever a caller gives as `rosters`."""

from collections.abc import Mapping, Sequence
from datetime import date
from importlib.resources import files
from pathlib import Path
from typing import Any

from cachetools.func import ttl_cache

from spikerate.common.cache.memory import kept
from spikerate.common.dates import today
from spikerate.common.errors import UnavailableError
from spikerate.common.names import fold
from spikerate.common.tables.encoding import as_text
from spikerate.common.tables.upload import TEXT, Upload
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.rosters.callers import Captains
from spikerate.forecast.rosters.scenario import Scenario, parse_scenario, scenario_from
from spikerate.forecast.rosters.transfers import five_of, newer, under
from spikerate.results.sources.rosters import STALE, Listed, age_of, last_move, read_rosters

RosterChoice = str | Path | Mapping[str, Sequence[str] | Mapping[str, Any]] | Scenario | None

PUBLISHED, REPORTED = "published", "reported-2027"
UNOFFICIAL = (
    "The reported rosters for 2027 are unofficial. They are what fan sites said of eight teams in "
    "November 2026, and a newcomer takes each seat that they leave open, in those teams or others."
)

_under = kept(8)(under)
published_rosters = ttl_cache(maxsize=1, ttl=3600)(read_rosters)


def applied(actual: Forecaster, scenario: Scenario) -> Forecaster:
    """An empty scenario stays out of the cache, where it would keep an old forecaster alive."""
    return _under(actual, scenario, captains(actual)) if scenario else actual


def captains(actual: Forecaster) -> Captains:
    """The published captains. The list does not say since when, so no earlier day may use it."""
    listed = _listed_if_available() if actual.published else []
    day = last_move(listed)
    if day is None or day >= (actual.as_of or date.max):
        return ()
    return tuple((team.team, team.captain) for team in listed if team.captain)


@ttl_cache(maxsize=1, ttl=600)
def _listed_if_available() -> list[Listed]:
    """A failure is remembered too, so that each change of a line-up does not wait for it."""
    try:
        return published_rosters()
    except UnavailableError:
        return []


@kept(1)
def reported() -> Scenario:
    """The example that comes with spikerate."""
    file = files("spikerate.forecast.rosters") / f"{REPORTED}.toml"
    return parse_scenario(file.read_text(encoding="utf-8"))


def holds_reported(after: Forecaster) -> bool:
    """Whether its scenario has any roster of the example, however that was chosen."""
    fives = [set(map(fold, five_of(after, team))) for team in after.fives]
    return any(set(map(fold, roster.players)) in fives for roster in reported().rosters)


def read_scenario(
    rosters: RosterChoice, actual: Forecaster, encoding: str | None = None
) -> Scenario:
    if rosters is None or isinstance(rosters, Scenario):
        return rosters or Scenario()
    if isinstance(rosters, Mapping):
        return scenario_from(rosters)
    if rosters == REPORTED:
        return reported()
    if rosters == PUBLISHED:
        return newer(actual, published_rosters())
    return parse_scenario(as_text(Upload.of(rosters, TEXT, encoding))[0])


def roster_notes(rosters: RosterChoice, after: Forecaster) -> list[str]:
    """What a caller should be warned of: names that no one knows, and a list that is old."""
    notes = [*after.notes, UNOFFICIAL] if rosters == REPORTED else list(after.notes)
    if rosters == PUBLISHED:
        day = last_move(listed := published_rosters())
        if day and (after.as_of or today()) - day > STALE:
            notes.append(age_of(listed))
    return notes
