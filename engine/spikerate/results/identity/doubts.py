"""Where the cells do not settle whether a series is a stored one or another meeting of its teams."""

from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from typing import Any, NamedTuple

from spikerate.results.edits.corrections import described
from spikerate.results.identity.same_map import Matches, Row, same_series_score, years_apart
from spikerate.results.identity.same_match import has_time, real_id, same_heading, same_id
from spikerate.results.records import SCRIM, Series

_NO_ACCIDENT = 3
"""So many series that agree with one earlier file are not rematches that happened to end alike."""

_MOST_MISSING = 0.2
"""The share of an undated file's maps that a new version of it may have changed."""


class Doubt(NamedTuple):
    """The `new` series may be the stored `old` one. Each is cut down to one map that is in doubt.

    `position` is that map's among the file's.
    """

    position: int
    old: Series
    new: Series

    def sides(self) -> tuple[str, str]:
        old, new = (
            ", ".join(filter(None, (described(side), side.event, side.stage, side.kind)))
            for side in (self.old, self.new)
        )
        return old, new

    def as_json(self) -> dict[str, Any]:
        return dict(zip(("old", "new"), self.sides(), strict=True))

    def __str__(self) -> str:
        return "{1} (stored: {0})".format(*self.sides())


class Trust(NamedTuple):
    """`versions` are the imports that the file is surely a new version of.

    The rest are positions of rows: those whose pairing is `doubtful`, and those that are `apart`
    from the map that they look like.
    """

    versions: set[int | None]
    doubtful: set[int]
    apart: set[int]


def trust(
    rows: Sequence[Row],
    stored: Sequence[Row],
    found: Matches,
    namesakes: Container[int | None],
    spared: Container[int],
) -> Trust:
    """`spared` are the stored maps that a row which could not be read may be."""
    pairs: dict[int | None, dict[int, int]] = defaultdict(dict)
    for position, i in found.held.items():
        pairs[stored[i].played.batch if stored[i].series.typed else None][position] = i
    sizes = Counter(row.played.batch for row in stored if row.series.typed)
    taken = set(found.held.values())
    unmatched = Counter(
        row.played.batch for i, row in enumerate(stored) if i not in taken and i not in spared
    )
    days = [row.day for row in rows if row.day] or [0]
    first, last = min(days), max(days)
    confirmed = {id(stored[found.held[position]].series) for position in found.repeated}
    result = Trust(set(), set(), set())
    for batch, held in pairs.items():
        same = {
            p: i for p, i in held.items() if p in found.repeated or _same_result(rows[p], stored[i])
        }
        many = len({id(stored[i].series) for i in same.values()}) >= _NO_ACCIDENT
        size, namesake = sizes[batch], batch in namesakes
        if not last:
            missing = unmatched[batch] + sum(
                p not in same and i not in spared for p, i in held.items()
            )
            version = missing <= _MOST_MISSING * size and (many or namesake)
            version |= namesake and missing == 1 < len(same)
        else:
            exact = any(_unmistakable(rows[p], stored[i]) for p, i in same.items())
            version = many or namesake or (exact and 2 * len(same) > size)
        version &= batch in found.reissued
        whole = len(held) == size == len(rows)
        if batch and (version or (whole and (namesake or len(same) == size > 1))):
            result.versions.add(batch)
        for position, i in held.items():
            row, old = rows[position], stored[i]
            repeated = position in found.repeated
            if row.series.typed != old.series.typed or not row.series.typed:
                sure = repeated or row.day == old.day or id(old.series) in confirmed
                sure |= same_id(row.series, old.series)
            elif batch in result.versions:
                # A row from before or after all of the sheet's may only have been trimmed from it.
                inside = first <= (old.day or 0) <= last or years_apart(row, old)
                telling = bool(row.map and row.score) and not unmatched[batch]
                sure = repeated or (i not in spared and (inside or telling or row.day == old.day))
            elif row.series.kind != old.series.kind:
                sure = False
                if row.series.kind == SCRIM:
                    result.apart.add(position)
                    continue
            else:
                sure = (_same_start(row, old) and i not in spared) or (
                    repeated
                    and same_heading(row.series, old.series)
                    and (_unmistakable(row, old) or _fills_in(row, old) or (many and bool(last)))
                )
            if not sure:
                result.doubtful.add(position)
    return result


def _same_result(row: Row, old: Row) -> bool:
    """On the same day, as far as both tell, though a team may have been renamed."""
    scores = (each.score and set(each.score) for each in (row, old))
    known = ((row.map, old.map), tuple(scores))
    agreed = all(a == b for a, b in known if a and b) and row.day == old.day
    return agreed and (row.teams != old.teams or row.winner == old.winner)


def _unmistakable(row: Row, old: Row) -> bool:
    """Whether two rows that agree tell enough to be one map."""
    placed = row.day or (real_id(row.series) and real_id(old.series))
    told = placed and row.map and old.map and row.score and old.score
    return bool(told) and row.series.kind == old.series.kind


def _fills_in(row: Row, old: Row) -> bool:
    """Whether one is of a series score, and the other of the maps that make it on that day."""
    official = bool(row.day) and row.day == old.day and row.series.kind != SCRIM
    whole = len(row.series.maps) == len(old.series.maps) > 1 and same_series_score(row, old)
    return official and whole and row.series.score_only != old.series.score_only


def _same_start(row: Row, old: Row) -> bool:
    start = row.series.played_at
    return row.teams == old.teams and has_time(start) and start == old.series.played_at
