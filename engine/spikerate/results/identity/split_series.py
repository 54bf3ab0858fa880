"""A match that a mistyped name cut in two is one again once the names are merged."""

from collections import defaultdict
from collections.abc import Sequence

from spikerate.common.names import fold
from spikerate.results.identity.aliases import Merges
from spikerate.results.identity.copies import filled
from spikerate.results.identity.same_match import Teams, real_id, same_heading, same_occasion
from spikerate.results.records import Series


def rejoined(series: Sequence[Series], merges: Merges) -> list[Series]:
    """The later parts of such a match join the first. Without dates, only neighbours do."""
    if not (merged := {fold(name) for pair in merges for name in pair}):
        return list(series)
    teams, whole = Teams(series, merges), list[Series]()
    meetings: dict[object, list[int]] = defaultdict(list)
    mended = set()
    for part in series:
        if part.typed and part.maps and merged & _spelt(part):
            listed = teams.of(part)
            when = real_id(part) or (part.played_at and part.played_at.date())
            earlier = meetings[frozenset(listed), when]
            for i in earlier[-50:]:
                follows = i == len(whole) - 1
                respelt = _spelt(part) != _spelt(whole[i]) or (not when and i in mended)
                if respelt and (when or follows) and _one_match(whole[i], part):
                    rest = part if teams.of(whole[i]) == listed else part.swapped()
                    whole[i] = filled(whole[i], rest)._replace(maps=whole[i].maps + rest.maps)
                    mended.add(i)
                    break
            else:
                earlier.append(len(whole))
                whole.append(part)
        else:
            whole.append(part)
    return whole


def _spelt(series: Series) -> set[str]:
    return {fold(series.team1), fold(series.team2)}


def _one_match(one: Series, other: Series) -> bool:
    """A row that is a whole series, such as 2-1, is no part of another. Nor is a map played twice."""
    if all(len(s.maps) > 1 and not (s.maps[0].map_name or s.maps[0].score1) for s in (one, other)):
        return False
    first, second = ({fold(m.map_name) for m in s.maps if m.map_name} for s in (one, other))
    return first.isdisjoint(second) and same_occasion(one, other) and same_heading(one, other)
