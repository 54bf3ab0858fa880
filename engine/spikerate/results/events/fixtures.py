"""Matches still to come: following them when they move, and settling them when they are played."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from spikerate.results.identity.same_map import Teams, real_id
from spikerate.results.records import CALLED_OFF, Series

_SAME_MATCH = timedelta(hours=40)
POSTPONED = timedelta(days=14)
"""A new result this soon after a fixture of the same teams is that fixture, played late."""


def pair_off(
    fixtures: Sequence[Series],
    others: Sequence[Series],
    teams: Teams,
    late: timedelta = _SAME_MATCH,
    fits: Callable[[Series, Series], bool] = lambda fixture, other: True,
    early: timedelta = _SAME_MATCH,
) -> dict[int, int]:
    """For each fixture's position, that of the same match among the others. The nearest go first."""
    meetings: dict[frozenset[str], list[tuple[int, datetime, Series]]] = defaultdict(list)
    for position, other in enumerate(others):
        if other.played_at:
            meetings[frozenset(teams.of(other))].append((position, other.played_at, other))
    candidates = []
    for position, fixture in enumerate(fixtures):
        for found, when, other in meetings.get(frozenset(teams.of(fixture)), [])[-100:]:
            delay = when - (fixture.played_at or when)
            same_id = real_id(fixture) is not None and real_id(fixture) == real_id(other)
            near = -early <= delay <= late or (same_id and abs(delay) <= POSTPONED)
            if near and fixture.kind == other.kind and fits(fixture, other):
                candidates.append((not same_id, abs(delay), position, found))
    pairs: dict[int, int] = {}
    taken = set()
    for *_, position, found in sorted(candidates):
        if position not in pairs and found not in taken:
            pairs[position] = found
            taken.add(found)
    return pairs


def relisted(
    stored: Sequence[Series], listed: Sequence[Series], reissued: set[int | None], teams: Teams
) -> list[Series]:
    """The fixtures after a file has `listed` some. A new version of a file replaces all of its own."""
    official = [s._replace(kind=None) if s.kind == CALLED_OFF else s for s in listed]
    ids = {real_id(s) for s in listed if not s.typed} - {None}
    stored = [s for s in stored if s.typed or real_id(s) not in ids]
    again = pair_off(stored, official, teams, fits=_may_be_one)
    # Only a sheet is a whole list. A saved page says nothing of the pages that came with it.
    sizes = Counter(s.batch for s in stored if s.typed)
    kept = Counter(stored[i].batch for i, j in again.items() if listed[j].typed)
    replaced = (reissued | {batch for batch in sizes if 2 * kept[batch] >= sizes[batch]}) - {None}
    gone = {i for i, s in enumerate(stored) if i in again or (s.typed and s.batch in replaced)}
    others = [s for i, s in enumerate(stored) if i not in gone]
    return [*others, *(s for s in listed if s.kind != CALLED_OFF)]


def _may_be_one(fixture: Series, other: Series) -> bool:
    """Two of VLR.gg's ids are two matches, however close together."""
    ids = {key for s in (fixture, other) if not s.typed and (key := real_id(s)) and key.isdigit()}
    return len(ids) < 2


def settled_by(
    fixtures: Sequence[Series],
    results: Sequence[Series],
    new: Sequence[Series],
    teams: Teams,
    alike: Callable[[Series, Series], bool] = lambda fixture, result: True,
) -> dict[int, int]:
    """For each fixture's position, that of its result. Only one of the `new` may be long after it."""

    def fits(fixture: Series, result: Series) -> bool:
        return _not_earlier(fixture, result) and alike(fixture, result)

    played = pair_off(fixtures, results, teams, fits=fits)
    fresh, used = {(frozenset(teams.of(s)), s.played_at) for s in new}, set(played.values())
    spare = [
        j
        for j, s in enumerate(results)
        if j not in used and (frozenset(teams.of(s)), s.played_at) in fresh
    ]
    left = [i for i in range(len(fixtures)) if i not in played]
    late = pair_off(
        [fixtures[i] for i in left], [results[j] for j in spare], teams, POSTPONED, fits
    )
    return played | {left[i]: spare[j] for i, j in late.items()}


def unsettled(
    fixtures: Sequence[Series], results: Sequence[Series], new: Sequence[Series], teams: Teams
) -> list[Series]:
    """Those with no result, in order of time. `new` are the results that have just arrived."""
    played = settled_by(fixtures, results, new, teams) if fixtures else {}
    left = [fixture for i, fixture in enumerate(fixtures) if i not in played]
    return sorted(left, key=lambda fixture: fixture.played_at or datetime.max)


def _not_earlier(fixture: Series, result: Series) -> bool:
    """Two teams may meet on consecutive days, so a result of the day before is another match."""
    if not result.played_at or not fixture.played_at:
        return True
    if real_id(result) and real_id(result) == real_id(fixture):
        return True
    early = fixture.played_at - result.played_at
    return early <= timedelta(hours=6) or result.played_at.date() == fixture.played_at.date()
