"""How an incoming map contradicts its stored copy."""

from typing import Any, NamedTuple

from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold, fold_title
from spikerate.results.identity.same_match import has_time, same_occasion
from spikerate.results.records import SCRIM, SIDES, Series
from spikerate.results.scores import is_possible

_HEADINGS = ("event", "stage", "tier", "region1", "region2", "best_of", "patch", "kind", "veto")


class Correction(NamedTuple):
    """Each is a series of one map. `new` is None where the map has gone from its series.

    One that is `by_hand` would take back the user's edit, or with no `old`, their deletion. `key`
    tells it from the file's others.
    """

    old: Series | None
    new: Series | None
    fields: tuple[str, ...] = ()
    key: str = ""
    by_hand: bool = False
    applied: bool = False

    def sides(self) -> tuple[str, str]:
        """The old and the new in words, with any detail that differs."""
        old, new = (
            ", ".join([described(side), *filter(None, (_detail(side, f) for f in self.fields))])
            if side
            else absent
            for side, absent in ((self.old, "deleted"), (self.new, "removed"))
        )
        return old, new

    def as_json(self) -> dict[str, Any]:
        return dict(zip(("old", "new"), self.sides(), strict=True)) | {"fields": self.fields}

    def __str__(self) -> str:
        return " -> ".join(self.sides())


def described(series: Series) -> str:
    """Its first map, such as `2026-03-14 Otters 13-9 Herons on Bind`, or else the fixture."""
    day = f"{series.played_at.date()} " if series.played_at else ""
    if not series.maps:
        return f"{day}{series.team1} v {series.team2}"
    played = series.maps[0]
    result = ("drew with", "beat", "lost to")[played.winner]
    result = result if played.score1 is None else f"{played.score1}-{played.score2}"
    where = f" on {played.map_name}" if played.map_name else ""
    if played.forfeit and not played.winner:
        return f"{day}{series.team1} and {series.team2} both forfeited{where}"
    how = " by forfeit" if played.forfeit else ""
    return f"{day}{series.team1} {result} {series.team2}{where}{how}"


def with_teams(series: Series, team1: str, team2: str) -> Series:
    """The series between these teams. One that is replaced takes its id and region with it."""
    for side, typed in enumerate((team1, team2), 1):
        if not (name := typed.strip()):
            raise SpikerateError(f"Team {side} is empty. Fill in the team's name.")
        if name != getattr(series, f"team{side}"):
            new: dict[str, Any] = dict.fromkeys([f"team{side}_id", f"region{side}"])
            new[f"team{side}"] = name
            series = series._replace(**new)
    return series


def with_score(series: Series, score1: int | None, score2: int | None) -> Series:
    """A series of one map with this score, and the winner that follows from it."""
    played = series.maps[0]
    if (score1, score2) == (played.score1, played.score2):
        return series
    if score1 is None or score2 is None:
        raise SpikerateError("One score is missing. Give both.")
    if not (played.forfeit or is_possible(score1, score2, series.kind == SCRIM)):
        raise SpikerateError(f"No map can end {score1}-{score2}. Correct the score.")
    winner = 0 if score1 == score2 else 1 if score1 > score2 else 2
    no_sides: dict[str, Any] = dict.fromkeys(SIDES)
    played = played._replace(winner=winner, score1=score1, score2=score2, **no_sides)
    return series._replace(maps=(played,))


def differences(old: Series, new: Series, *, other_teams: bool) -> tuple[str, ...]:
    """What both state, and state differently. Against a publisher's map only the result counts."""
    before, after = _facts(old), _facts(new)
    compared = before if old.typed == new.typed else ("winner", "score", "forfeit")
    found = [name for name in compared if _clash(before[name], after[name])]
    undated = (series._replace(series_id="~", team1_id=None) for series in (old, new))
    moved = not same_occasion(old, new, alike=True) and not same_occasion(*undated)
    placing = [name for name, differs in (("teams", other_teams), ("date", moved)) if differs]
    return (*placing, *found)


def _facts(series: Series) -> dict[str, Any]:
    played = series.maps[0]
    lines = sorted(played.box_scores, key=lambda line: (line.team, fold(line.player or "")))
    return {
        "map": played.map_name,
        "winner": played.winner,
        "score": None if played.score1 is None else (played.score1, played.score2),
        "forfeit": played.forfeit and (played.score1, played.score2),
        "picked_by": played.picked_by,
        "sides": None if played.attack1 is None else tuple(getattr(played, s) for s in SIDES),
        "players": ", ".join(line.player for line in lines if line.player) or None,
        "acs": tuple(line.acs for line in lines if line.acs is not None) or None,
        **{name: getattr(series, name) or None for name in _HEADINGS},
        "patch": None if series.patch_inferred else series.patch,
    }


def _clash(old: object, new: object) -> bool:
    if isinstance(old, str) and isinstance(new, str):
        return fold_title(old) != fold_title(new)
    return old is not None and new is not None and old != new


def _detail(series: Series, field: str) -> str:
    if field == "date":
        return f"at {series.played_at:%H:%M}" if has_time(series.played_at) else ""
    if field in ("teams", "map", "winner", "score", "forfeit"):
        return ""  # the description shows these
    value = _facts(series)[field]
    if field == "veto":
        value = [f"{step.action} {step.map_name}" for step in value]
    return f"{field} {' '.join(map(str, value)) if isinstance(value, tuple | list) else value}"
