"""Combining a publisher's series with stored ones, so that nothing counts twice and nothing is lost."""

from collections.abc import Container, Iterable
from datetime import timedelta
from typing import Any, TypeVar

from spikerate.common.names import fold
from spikerate.results.aliases import current_name
from spikerate.results.records import SIDES, MapResult, Series

_Record = TypeVar("_Record", Series, MapResult)
_TIME_ZONES_APART = timedelta(days=2)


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
            moved = free_id(old.series_id, merged)
            merged[moved] = old._replace(series_id=moved)
            merged[series.series_id] = series
    return list(merged.values())


def free_id(key: str, taken: Container[str]) -> str:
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


def _corrected(old: Series, new: Series) -> Series:
    before = {played.map_name: played for played in old.maps}
    maps = (revised(before.get(m.map_name, m), m)._replace(batch=None) for m in new.maps)
    # The stored names stay: a publisher that spells a team differently must not split it in two.
    return filled(new._replace(team1=old.team1, team2=old.team2, maps=tuple(maps)), old)


def revised(old: MapResult, new: MapResult) -> MapResult:
    """The new copy of a map, with whatever only the old one knew and is still true."""
    if new.winner != old.winner:
        old = old._replace(score1=None, score2=None)
    if (
        old.score1 is None
        or new.score1 not in (None, old.score1)
        or new.score2 not in (None, old.score2)
    ):
        old = old._replace(**dict.fromkeys(SIDES))  # type: ignore[arg-type]
    if _named(old) > _named(new):
        new = new._replace(box_scores=())
    return filled(new, old)


def _named(played: MapResult) -> int:
    return sum(line.player is not None for line in played.box_scores)


def filled(new: _Record, old: _Record) -> _Record:
    fields = zip(new._fields, new, old, strict=True)
    gaps: dict[str, Any] = {name: kept for name, given, kept in fields if given in (None, ())}
    return new._replace(**gaps)
