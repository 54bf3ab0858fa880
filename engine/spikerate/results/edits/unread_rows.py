"""Which stored maps and fixtures a sheet still lists, in rows that gave no result."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from spikerate.common.names import fold
from spikerate.results.identity.same_map import Row
from spikerate.results.identity.same_match import Teams
from spikerate.results.records import Series, Unread


def as_unread(skipped: Iterable[Series]) -> list[Unread]:
    """For series that were read but not taken in. Their dates are not to be trusted."""
    return [Unread("", s.team1, s.team2, None, m.map_name or "") for s in skipped for m in s.maps]


def spared(
    unread: Sequence[Unread], stored: Sequence[Row], among: Iterable[int], teams: Teams
) -> dict[int, Unread]:
    """Those of the stored rows `among` that an unread row may be, each with that row.

    A cell tells two rows apart only if it names another known team, day or map. A faulty row may be
    wrong in one such cell, and stands for the stored rows that it is most like.
    """
    if not unread:
        return {}
    known = {team for row in stored for team in row.teams} | {"tbd"}
    maps = {row.map for row in stored}
    of_team: dict[str | None, list[int]] = defaultdict(list)
    for i in among:
        for team in (None, *stored[i].teams):
            of_team[team].append(i)
    found: dict[int, Unread] = {}
    for each in {each[1:]: each for each in unread}.values():
        named = known.intersection(teams.of(Series("", None, each.team1, each.team2)))
        name = fold(each.map_name) if fold(each.map_name) in maps else None
        unlike = {
            i: len(named.difference(stored[i].teams))
            + bool(each.day and each.day != stored[i].day)
            + bool(name and stored[i].map not in (None, name))
            for team in named - {"tbd"} or [None]
            for i in of_team[team]
        }
        least = min([0 if each.blank else 1, *unlike.values()])
        found |= {i: each for i, count in unlike.items() if count == least and i not in found}
    return found
