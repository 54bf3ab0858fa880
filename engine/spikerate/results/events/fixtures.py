"""Matches still to come: following them when they move, and settling them when they are played."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

from spikerate.results.identity.same_match import TIME_ZONES, Meetings, Teams, real_id, settled
from spikerate.results.records import CALLED_OFF, Series


def pair_off(
    fixtures: Sequence[Series],
    others: Sequence[Series],
    teams: Teams,
    leeway: timedelta = TIME_ZONES,
) -> dict[int, int]:
    """For each fixture's position, that of the same match among the others."""
    return Meetings([*map(teams.listing, others)], leeway).pair_off([*map(teams.listing, fixtures)])


def relisted(
    stored: Sequence[Series], listed: Sequence[Series], reissued: set[int | None], teams: Teams
) -> list[Series]:
    """The fixtures after a file has `listed` some. A new version of a file replaces all of its own."""
    official = [s._replace(kind=None) if s.kind == CALLED_OFF else s for s in listed]
    ids = {real_id(s) for s in listed if not s.typed} - {None}
    stored = [s for s in stored if s.typed or real_id(s) not in ids]
    again = pair_off(stored, official, teams)
    # Only a sheet is a whole list. A saved page says nothing of the pages that came with it.
    sizes = Counter(s.batch for s in stored if s.typed)
    kept = Counter(stored[i].batch for i, j in again.items() if listed[j].typed)
    replaced = (reissued | {batch for batch in sizes if 2 * kept[batch] >= sizes[batch]}) - {None}
    gone = {i for i, s in enumerate(stored) if i in again or (s.typed and s.batch in replaced)}
    others = [s for i, s in enumerate(stored) if i not in gone]
    return [*others, *(s for s in listed if s.kind != CALLED_OFF)]


def settled_by(
    fixtures: Sequence[Series], results: Sequence[Series], new: Sequence[Series], teams: Teams
) -> dict[int, int]:
    """For each fixture's position, that of its result. Only one of the `new` may be long after it."""
    fresh = {teams.listing(series)[:2] for series in new}
    return settled([*map(teams.listing, fixtures)], [*map(teams.listing, results)], fresh)


def unsettled(
    fixtures: Sequence[Series], results: Sequence[Series], new: Sequence[Series], teams: Teams
) -> list[Series]:
    """Those with no result, in order of time. `new` are the results that have just arrived."""
    played = settled_by(fixtures, results, new, teams) if fixtures else {}
    left = [fixture for i, fixture in enumerate(fixtures) if i not in played]
    return sorted(left, key=lambda fixture: fixture.played_at or datetime.max)
