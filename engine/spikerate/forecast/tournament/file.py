"""The tournament file, which `simulate` reads and the Tournament page saves and loads."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import tomli_w

from spikerate.common.errors import SpikerateError
from spikerate.common.names import choose_one
from spikerate.forecast.series import check_best_of
from spikerate.forecast.tournament.bracket import Bracket
from spikerate.forecast.tournament.stages import Stage, build

FORMATS: dict[str, dict[str, Any]] = tomllib.loads(
    Path(__file__).with_name("formats.toml").read_text(encoding="utf-8")
)
CUSTOM = "custom"
MOST_TEAMS = 64

_KEYS: dict[str, type] = {"name": str, "format": str, "best_of": int, "final_best_of": int}
_LISTS: dict[str, type] = dict.fromkeys(["teams", "results", "pairings", "stages"], list)
_STAGE_KEYS: dict[str, type] = {
    "type": str,
    **{key: type(value) for key, value in Stage._field_defaults.items()},
    "matches": list,
}
_WORDS = {
    str: "text in quotation marks",
    int: "a whole number",
    list: "a list",
    bool: "true or false",
}


class Result(NamedTuple):
    """Unless `played`, the two teams have only been drawn against each other."""

    winner: str
    loser: str
    played: bool = True


@dataclass(frozen=True)
class Tournament:
    format: str
    teams: tuple[str, ...]
    best_of: int = 3
    final_best_of: int = 0
    results: tuple[Result, ...] = ()
    name: str = ""
    stages: tuple[Mapping[str, Any], ...] = ()

    def bracket(self) -> Bracket:
        known = FORMATS.get(self.format, {})
        if (size := known.get("size", len(self.teams))) != len(self.teams):
            raise SpikerateError(
                f"{known['label']} has {size} teams, not {len(self.teams)}. Change the list."
            )
        if not 2 <= len(self.teams) <= MOST_TEAMS:
            raise SpikerateError(f"A tournament needs 2 to {MOST_TEAMS} teams. Change the list.")
        stages = [
            Stage(**{"best_of": self.best_of, **stage}) for stage in self.stages or known["stages"]
        ]
        stages[-1] = stages[-1]._replace(
            final_best_of=self.final_best_of or stages[-1].final_best_of
        )
        for stage in stages:
            check_best_of(stage.best_of), check_best_of(stage.final_best_of or 1)
        return build(stages, len(self.teams))

    def as_toml(self) -> str:
        document = {
            "name": self.name,
            "format": self.format,
            "best_of": self.best_of,
            "final_best_of": self.final_best_of,
            "teams": self.teams,
            "stages": self.stages,
            "pairings": [{"teams": [r.winner, r.loser]} for r in self.results if not r.played],
            "results": [{"winner": r.winner, "loser": r.loser} for r in self.results if r.played],
        }
        return tomli_w.dumps({key: value for key, value in document.items() if value})


def parse_tournament(text: str) -> Tournament:
    try:
        document = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    except (ValueError, RecursionError) as error:
        hint = (
            'Use straight quotation marks (").'
            if re.search("[“”‘’]", text)
            else "Correct it there."
        )
        raise SpikerateError(f"The tournament file is not valid TOML: {error}. {hint}") from None
    top = _checked(document, _KEYS | _LISTS, "The tournament file", ["teams"])
    stages = tuple(
        _checked(stage, _STAGE_KEYS, "A stage", ["type"]) for stage in top.get("stages", [])
    )
    named = re.sub(r"[\s_]+", "-", top.get("format", "").strip())
    pairings = [
        _checked(p, {"teams": list}, "A pairing", ["teams"])["teams"]
        for p in top.get("pairings", [])
    ]
    if any(len(pair) != 2 for pair in pairings):
        raise SpikerateError('A pairing needs two teams, as in teams = ["NRG", "FNATIC"].')
    sides = {"winner": str, "loser": str}
    played = [_checked(result, sides, "A result", list(sides)) for result in top.get("results", [])]
    results = [Result(str(one), str(other), False) for one, other in pairings]
    return Tournament(
        format=CUSTOM if stages else choose_one(named, "format", list(FORMATS)),
        teams=tuple(map(str, top["teams"])),
        best_of=check_best_of(top.get("best_of", 3)),
        final_best_of=top.get("final_best_of", 0),
        results=(*results, *(Result(result["winner"], result["loser"]) for result in played)),
        name=top.get("name", ""),
        stages=stages,
    )


def _checked(table: Any, types: Mapping[str, type], what: str, needed: list[str]) -> dict[str, Any]:
    given = {key.lower(): value for key, value in table.items()} if isinstance(table, dict) else {}
    for key, value in given.items():
        if key not in types:
            raise SpikerateError(
                f"{what} has an unknown key {key!r}. Choose from {', '.join(types)}."
            )
        if types[key] is int and re.fullmatch(r"(bo)?\d{1,3}", str(value).lower()):
            given[key] = int(str(value).lower().removeprefix("bo"))
        elif types[key] is int or not isinstance(value, types[key]):
            raise SpikerateError(f"{what} has {key} = {value!r}. Make it {_WORDS[types[key]]}.")
    if missing := [key for key in needed if key not in given]:
        raise SpikerateError(f"{what} has no {missing[0]}. Add it.")
    return given
