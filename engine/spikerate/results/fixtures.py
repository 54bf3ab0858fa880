"""Matches still to come: following them when they move, and settling them when they are played."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta

from spikerate.results.matching import Teams, real_id
from spikerate.results.records import Series

_SAME_MATCH = timedelta(hours=40)
_POSTPONED = timedelta(days=14)
"""A new result this soon after a fixture of the same teams is that fixture, played late."""


def pair_off(
    fixtures: Sequence[Series],
    others: Sequence[Series],
    teams: Teams,
    late: timedelta = _SAME_MATCH,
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
            near = -_SAME_MATCH <= delay <= late or (same_id and abs(delay) <= _POSTPONED)
            if near and fixture.kind == other.kind:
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
    again = pair_off(stored, listed, teams)
    sizes, kept = Counter(s.batch for s in stored), Counter(stored[i].batch for i in again)
    replaced = (reissued | {batch for batch in sizes if 2 * kept[batch] >= sizes[batch]}) - {None}
    others = [s for i, s in enumerate(stored) if i not in again and s.batch not in replaced]
    return [*others, *listed]


def unsettled(
    fixtures: Sequence[Series], results: Sequence[Series], new: Sequence[Series], teams: Teams
) -> list[Series]:
    """Those with no result, in order of time. `new` are the results that have just arrived."""
    if not fixtures:
        return []
    played = pair_off(fixtures, results, teams)
    # Two teams may meet on consecutive days, so a result well before a fixture is another match.
    played = {i: j for i, j in played.items() if not _is_earlier_match(results[j], fixtures[i])}
    used = {(frozenset(teams.of(results[j])), results[j].played_at) for j in played.values()}
    left = [fixture for i, fixture in enumerate(fixtures) if i not in played]
    spare = [s for s in new if (frozenset(teams.of(s)), s.played_at) not in used]
    late = pair_off(left, spare, teams, _POSTPONED)
    left = [f for i, f in enumerate(left) if i not in late or _is_earlier_match(spare[late[i]], f)]
    return sorted(left, key=lambda fixture: fixture.played_at or datetime.max)


def _is_earlier_match(result: Series, fixture: Series) -> bool:
    if not result.played_at or not fixture.played_at:
        return False
    if real_id(result) and real_id(result) == real_id(fixture):
        return False
    early = fixture.played_at - result.played_at
    return early > timedelta(hours=6) and result.played_at.date() < fixture.played_at.date()
