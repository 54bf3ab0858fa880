"""Combining publishers' copies of a series, so that nothing counts twice and nothing is lost.

The outcome does not depend on which copy came first. For each part of a series the richer copy
wins, and between equally rich ones a fixed order of the publishers decides. A stored series lists
in its `source` every publisher whose copy was sound, joined by `+`.
"""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from datetime import datetime
from typing import Any, TypeVar

from spikerate.common.names import fold
from spikerate.results import scores
from spikerate.results.identity.aliases import current_name
from spikerate.results.identity.same_match import RESUMED, close, has_time
from spikerate.results.records import SIDES, BoxScore, MapResult, Series, VetoStep

_Record = TypeVar("_Record", Series, MapResult)
_TEAM_SIZE = 5
_LABELS = ("team1", "team2", "event", "stage", "region1", "region2")

_FOR_FACTS = ("", "snapshot", "feed", "reference")
"""Who is believed about scores and details, least first. The snapshot never takes a correction."""

_FOR_LINE_UPS = ("", "feed", "snapshot", "reference")
"""The feed's names are worked out from figures, where most of the snapshot's are given."""

_FOR_NAMES = ("reference", "", "snapshot", "feed")
"""Who names teams and events. Only its spelling ties together the results of one that has no ids."""


def update(stored: Iterable[Series], fresh: Iterable[Series]) -> list[Series]:
    """Merge a publisher's series on the match id, and put them all in playing order.

    A publisher may correct its own copy, but never with a poorer one. A fixture gives way to any
    later copy, and never replaces a result.
    """
    merged = {series.series_id: series for series in stored}
    for series in fresh:
        old = merged.get(series.series_id)
        if old is None or not old.maps:
            merged[series.series_id] = series
        elif not series.maps or series == old:
            continue
        elif (turned := _is_turned(series, old)) is not None:
            merged[series.series_id] = _joined(old, series, turned)
        else:
            # Someone's own series happened to have this id: it moves aside.
            moved = free_id(old.series_id, merged)
            merged[moved] = old._replace(series_id=moved)
            merged[series.series_id] = series
    return sorted(
        merged.values(), key=lambda s: (s.played_at or datetime.max, len(s.series_id), s.series_id)
    )


def free_id(key: str, taken: Container[str]) -> str:
    while key in taken:
        key += "+"
    return key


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


def _is_turned(series: Series, old: Series) -> bool | None:
    """Whether it lists the stored teams the other way round. None if it is another match."""
    straight, turned = sum(_matches(series, old)), sum(_matches(series.swapped(), old))
    # On the same days, only a publisher's spelling of the teams can differ.
    same_days = old.played_at and close(series.played_at, old.played_at, RESUMED)
    return turned > straight if max(straight, turned) == 2 or same_days else None


def _joined(old: Series, new: Series, turned: bool) -> Series:
    """Two copies of a result as one. Of equal candidates, `max` takes the first."""
    old_rank, new_rank = ((_is_sound(s), _rank(s, _FOR_NAMES)) for s in (old, new))
    # A publisher with ids need not rename a team, and an unknown one is not trusted to.
    renames = new_rank > old_rank or (new_rank == old_rank and new.source in ("snapshot", "feed"))
    if turned:
        old, new = (old.swapped(), new) if renames else (old, new.swapped())
    copies = sorted((new, old), key=lambda s: (_is_sound(s), _rank(s, _FOR_FACTS)), reverse=True)
    best, other = sorted(copies, key=_result_worth, reverse=True)
    named = filled(new, old) if renames else filled(old, new)
    ids = ((new.team1_id, old.team1_id), (new.team2_id, old.team2_id))
    if any(one and another and one != another for one, another in ids):
        named = best  # Other ids are other teams, and not other spellings.
    patched = max(copies, key=lambda s: (s.patch is not None, not s.patch_inferred))
    believed = [s.source for s in copies if s.source and _is_sound(s) == _is_sound(best)]
    publishers = {name for source in believed for name in source.split("+")}
    return filled(best, other)._replace(
        **{field: getattr(named, field) for field in _LABELS},
        played_at=max((s.played_at for s in copies), key=lambda t: (bool(t), has_time(t))),
        patch=patched.patch,
        patch_inferred=patched.patch_inferred,
        source="+".join(sorted(publishers)) or None,
        maps=tuple(_map_of(played, other, new, old) for played in best.maps),
        veto=max((s.veto for s in copies), key=_veto_worth),
    )


def _rank(series: Series, order: Sequence[str]) -> int:
    return max(order.index(n if n in order else "") for n in (series.source or "").split("+"))


def _is_sound(series: Series) -> bool:
    """Whether a match could have gone like this, as far as it is told."""
    teams = {(fold(series.team1), series.team1_id), (fold(series.team2), series.team2_id)}
    names = [fold(played.map_name) for played in series.maps if played.map_name]
    wins = max(Counter(played.winner for played in series.maps).values())
    return (
        len(teams) == 2
        and all(name not in ("", "tbd") for name, _ in teams)
        and len(set(names)) == len(names)
        and (not series.best_of or wins <= series.best_of // 2 + 1)
        and all(
            scores.is_possible(m.score1, m.score2) and m.winner == 1 + (m.score2 > m.score1)
            for m in series.maps
            if m.score1 is not None and m.score2 is not None
        )
    )


def _result_worth(series: Series) -> tuple[int, ...]:
    scored = sum(played.score1 is not None for played in series.maps)
    named = sum(bool(played.map_name) for played in series.maps)
    return _is_sound(series), len(series.maps), scored, named


def _map_of(played: MapResult, other: Series, *copies: Series) -> MapResult:
    """The map with what the `other` of the two copies adds."""
    name = fold(played.map_name or "")
    twin = next((m for m in other.maps if name and fold(m.map_name or "") == name), played)
    offers = [
        ((twin if s is other else played).box_scores, _rank(s, _FOR_LINE_UPS)) for s in copies
    ]
    lines, _ = max(offers, key=lambda offer: _line_up_worth(*offer))
    return revised(twin, played)._replace(box_scores=lines, batch=None)


def _line_up_worth(lines: Sequence[BoxScore], trust: int) -> tuple[int, ...]:
    """What the model uses comes first: who played, and their combat scores."""
    players = [line.player_id or line.player for line in lines if line.player]
    sizes = Counter(line.team for line in lines).values()
    sound = len(set(players)) == len(players) and max(sizes, default=0) <= _TEAM_SIZE
    scored = sum(line.acs is not None for line in lines)
    facts = sum(len(line) - line.count(None) for line in lines)
    return bool(lines), sound, len(players), scored, trust, facts


def _veto_worth(veto: Sequence[VetoStep]) -> tuple[int, ...]:
    """A veto that repeats a map is worth less than one as long that does not."""
    return len({fold(step.map_name) for step in veto}), -len(veto), sum(bool(s.team) for s in veto)


def revised(old: MapResult, new: MapResult) -> MapResult:
    """The new copy of a map, with whatever only the old one knew and is still true."""
    if new.forfeit or old.forfeit:
        return new
    if new.winner != old.winner:
        old = old._replace(score1=None, score2=None)
    same_score = new.score1 in (None, old.score1) and new.score2 in (None, old.score2)
    if old.score1 is None or not same_score:
        old = old._replace(**dict.fromkeys(SIDES))  # type: ignore[arg-type]
    if _named(old) > _named(new):
        new = new._replace(box_scores=())
    return filled(new, old)


def _named(played: MapResult) -> int:
    return sum(line.player is not None for line in played.box_scores)


def filled(new: _Record, old: _Record) -> _Record:
    fields = zip(new._fields, new, old, strict=True)
    gaps: dict[str, Any] = {name: kept for name, given, kept in fields if given in (None, ())}
    if isinstance(old, Series) and "patch" in gaps:
        gaps["patch_inferred"] = old.patch_inferred
    return new._replace(**gaps)
