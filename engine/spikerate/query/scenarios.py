"""A scenario from whatever a caller gives as `rosters`."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import Any

from cachetools.func import ttl_cache

from spikerate.common.cache.memory import kept
from spikerate.common.dates import today
from spikerate.common.errors import UnavailableError
from spikerate.common.tables.encoding import as_text
from spikerate.common.tables.upload import TEXT, Upload
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.rosters.callers import Captains
from spikerate.forecast.rosters.scenario import Scenario, parse_scenario, scenario_from
from spikerate.forecast.rosters.transfers import newer, under
from spikerate.results.sources.rosters import STALE, Listed, age_of, last_move, read_rosters

RosterChoice = str | Path | Mapping[str, Sequence[str] | Mapping[str, Any]] | Scenario | None

PUBLISHED = "published"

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


def read_scenario(
    rosters: RosterChoice, actual: Forecaster, encoding: str | None = None
) -> Scenario:
    if rosters is None or isinstance(rosters, Scenario):
        return rosters or Scenario()
    if isinstance(rosters, Mapping):
        return scenario_from(rosters)
    if rosters == PUBLISHED:
        return newer(actual, published_rosters())
    return parse_scenario(as_text(Upload.of(rosters, TEXT, encoding))[0])


def roster_notes(rosters: RosterChoice, after: Forecaster) -> list[str]:
    """What a caller should be warned of: names that no one knows, and a list that is old."""
    notes = list(after.notes)
    if rosters == PUBLISHED:
        day = last_move(listed := published_rosters())
        if day and (after.as_of or today()) - day > STALE:
            notes.append(age_of(listed))
    return notes
