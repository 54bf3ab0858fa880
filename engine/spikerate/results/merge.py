"""Combining new series with stored ones so that nothing counts twice and nothing is lost."""

import zlib
from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from typing import Any, NamedTuple, TypeVar

from spikerate.common.errors import Problem
from spikerate.common.names import fold
from spikerate.results.aliases import current_name
from spikerate.results.records import MapResult, Series

_Record = TypeVar("_Record", Series, MapResult)
_TIME_ZONES_APART = timedelta(days=2)


class Merged(NamedTuple):
    """All series after a merge, the maps that were new, and how many were there already."""

    series: list[Series]
    added: list[Series]
    repeated: int
    problems: list[Problem]


def update(stored: Iterable[Series], fresh: Iterable[Series]) -> list[Series]:
    """Merge a publisher's results on the match id.

    The fresh scores win, since publishers correct them. Whatever the fresh copy lacks, such as a
    veto or line-ups, is kept from the stored one.
    """
    merged = {series.series_id: series for series in stored}
    for series in fresh:
        old = merged.get(series.series_id)
        if old is None:
            merged[series.series_id] = series
        elif facing := _facing(series, old) or _renamed(series, old):
            merged[series.series_id] = _corrected(old, facing)
        else:
            # Someone's own series happened to have this id: it moves aside.
            moved = _free_id(old.series_id, merged)
            merged[moved] = old._replace(series_id=moved)
            merged[series.series_id] = series
    return list(merged.values())


def add(stored: Iterable[Series], incoming: Iterable[Series], batch: int | None = None) -> Merged:
    """Add the maps that are not stored yet, and change none that are.

    A series is the same if its id and teams are. Within it, maps are compared by name and score
    and counted, so two real maps with one score both stay while a second import adds nothing.
    """
    merged = {series.series_id: series for series in stored}
    added, repeated, problems = [], 0, []
    for series in incoming:
        old, series = _counterpart(series, merged)
        known = old.maps if old else ()
        new = _not_among(series.maps, known)
        repeated += len(series.maps) - len(new)
        unmatched = {fold(m.map_name) for m in _not_among(known, series.maps) if m.map_name}
        if old and not is_made_up(series.series_id):
            clashing = [m for m in new if m.map_name and fold(m.map_name) in unmatched]
            problems += [_clash(series, played) for played in clashing]
            new = [played for played in new if played not in clashing]
        if new:
            new = [played._replace(batch=batch) for played in new]
            merged[series.series_id] = (old or series)._replace(maps=(*known, *new))
            added.append(series._replace(maps=tuple(new)))
    return Merged(list(merged.values()), added, repeated, problems)


MADE_UP = "~"
"""Starts the id of a series whose file gave it none."""


def is_made_up(series_id: str) -> bool:
    return series_id.startswith(MADE_UP)


def _clash(series: Series, played: MapResult) -> Problem:
    return Problem(
        f"Series {series.series_id}",
        f"{played.map_name} is already stored with another score, which was kept. "
        "To replace it, import into a new dataset.",
    )


def _counterpart(series: Series, stored: dict[str, Series]) -> tuple[Series | None, Series]:
    """The stored copy of this series, if any, and the series under the id that it should take."""
    key = series.series_id
    while old := stored.get(key):
        if (facing := _facing(series, old)) and same_days(series, old):
            return old, facing._replace(series_id=key)
        # Derived from the series itself, so that a second import looks in the same place.
        teams = sorted(fold(current_name(team)) for team in (series.team1, series.team2))
        key += f"+{zlib.crc32(repr((teams, series.played_at)).encode()):08x}"
    return None, series._replace(series_id=key)


def _free_id(key: str, taken: dict[str, Series]) -> str:
    while key in taken:
        key += "+"
    return key


def same_days(one: Series, other: Series) -> bool:
    if one.played_at is None or other.played_at is None:
        return True
    return abs(one.played_at - other.played_at) <= _TIME_ZONES_APART


def _matches(series: Series, old: Series) -> tuple[bool, bool]:
    """Whether each listed team is the one listed in that place before."""

    def same(name: str, given_id: str | None, old_name: str, old_id: str | None) -> bool:
        if given_id and old_id:
            return given_id == old_id
        return fold(current_name(name)) == fold(current_name(old_name))

    return (
        same(series.team1, series.team1_id, old.team1, old.team1_id),
        same(series.team2, series.team2_id, old.team2, old.team2_id),
    )


def _facing(series: Series, old: Series) -> Series | None:
    """The series with its teams in the stored order, or None if they are other teams."""
    if all(_matches(series, old)):
        return series
    swapped = series.swapped()
    return swapped if all(_matches(swapped, old)) else None


def _renamed(series: Series, old: Series) -> Series | None:
    """The series in the stored order, if only a publisher's spelling of the teams can differ."""
    if old.played_at is None or not same_days(series, old):
        return None
    swapped = series.swapped()
    return swapped if any(_matches(swapped, old)) else series


def _not_among(maps: Iterable[MapResult], others: Iterable[MapResult]) -> list[MapResult]:
    def key(played: MapResult) -> tuple[object, ...]:
        return fold(played.map_name or ""), played.winner, played.score1, played.score2

    left = Counter(map(key, others))
    missing = []
    for played in maps:
        left[key(played)] -= 1
        if left[key(played)] < 0:
            missing.append(played)
    return missing


def _corrected(old: Series, new: Series) -> Series:
    before = {played.map_name: played for played in old.maps}
    maps = []
    for played in new.maps:
        earlier = before.get(played.map_name, played)
        if (earlier.score1, earlier.score2) != (played.score1, played.score2):
            earlier = earlier._replace(attack1=None, defence1=None, attack2=None, defence2=None)
        if _named(earlier) > _named(played):
            played = played._replace(box_scores=())
        maps.append(_filled(played, earlier)._replace(batch=None))
    # The stored names stay: a publisher that spells a team differently must not split it in two.
    return _filled(new._replace(team1=old.team1, team2=old.team2, maps=tuple(maps)), old)


def _named(played: MapResult) -> int:
    return sum(line.player is not None for line in played.box_scores)


def _filled(new: _Record, old: _Record) -> _Record:
    fields = zip(new._fields, new, old, strict=True)
    gaps: dict[str, Any] = {name: kept for name, given, kept in fields if given in (None, ())}
    return new._replace(**gaps)
