"""The first publisher's JSON files: what each must look like, checked as it is read.

Fields that are not named here are ignored, among them the publisher's own team ratings.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Generic, Literal, TypeVar

from pydantic import Field, NaiveDatetime, TypeAdapter, ValidationError

from spikerate.common.errors import UnavailableError

RESULTS, DETAILS = "match_results.json", "team_map_detail.json"
PLAYERS, DUELS, PROFILES = "match_players.json", "match_duels.json", "player_urls.json"
PATCH_NOTES, EVENTS = "patch_notes.json", "event_meta.json"

_T = TypeVar("_T")
Name = Annotated[str, Field(pattern=r"\S", max_length=200)]
Count = Annotated[int, Field(ge=0, le=1000)]
Figure = Annotated[float, Field(allow_inf_nan=False)] | None
Version = Annotated[str, Field(pattern=r"^[0-9]{1,3}\.[0-9]{1,3}[a-z]?$")]
Day = Annotated[date, Field(ge=date(2020, 1, 1), lt=date(2100, 1, 1))]

Line = tuple[
    str | None, Figure, Count, Count, Count, Figure, Figure, Figure, Figure, Figure, Figure, Figure
]
"""Agent, rounds, kills, deaths, assists, first kills, first deaths, rating, ACS, KAST, ADR, HS%."""


@dataclass(slots=True)
class Rows(Generic[_T]):
    rows: list[_T]


@dataclass(slots=True)
class Event:
    name: Name
    region: str | None = None


@dataclass(slots=True)
class Played:
    map: Name
    s1: Count
    s2: Count


@dataclass(slots=True)
class Step:
    t: str | None
    a: Literal["ban", "pick", "decider"]
    m: Name


@dataclass(slots=True)
class PublishedMatch:
    """`ts` is New York time."""

    id: int
    team1: Name
    team2: Name
    s1: Count
    s2: Count
    e: int
    maps: Annotated[list[Played], Field(max_length=9)]
    w: str | None = None
    date: Day | None = None
    ts: NaiveDatetime | None = None
    veto: list[Step] | None = None


@dataclass(slots=True)
class Results:
    events: dict[int, Event]
    rows: list[PublishedMatch]


@dataclass(slots=True)
class Detail:
    """Team `t` on map number `mi` of series `m`."""

    m: int
    mi: int
    t: str
    pl: Annotated[list[Line], Field(max_length=10)]
    attack: Annotated[Count | None, Field(alias="atkW")] = None
    defence: Annotated[Count | None, Field(alias="defW")] = None


@dataclass(slots=True)
class Total:
    """Player `p` over series `m`. `ag` has an agent for each map played."""

    m: int
    p: Name
    t: str
    ag: list[str | None]
    k: Count
    d: Count
    a: Count


@dataclass(slots=True)
class Duel:
    """How often `p1` of team 1 and `p2` of team 2 killed each other on a map."""

    m: int
    mi: int
    p1: Name
    p2: Name
    k1: Count | None
    k2: Count | None


@dataclass(slots=True)
class AgentChange:
    agent: Name


@dataclass(slots=True)
class Note:
    version: Version
    date: Day
    changes: Annotated[tuple[AgentChange, ...], Field(alias="agentChanges")] = ()


@dataclass(slots=True)
class Notes:
    patches: list[Note]


@dataclass(slots=True)
class EventSpan:
    first: Annotated[Version | None, Field(alias="patchStart")] = None
    last: Annotated[Version | None, Field(alias="patchEnd")] = None
    start: Annotated[Day | None, Field(alias="startDate")] = None
    end: Annotated[Day | None, Field(alias="endDate")] = None


@dataclass(slots=True)
class EventSpans:
    events: dict[str, EventSpan]


def parse(files: Mapping[str, bytes], name: str, shape: type[_T], absent: _T | None = None) -> _T:
    """The file of that name. One that was not given is `absent`, or an error without that."""
    if name not in files:
        if absent is None:
            raise malformed(name, "it is missing")
        return absent
    try:
        return TypeAdapter(shape).validate_json(files[name].removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = ".".join(map(str, fault["loc"]))[:80]
        raise malformed(name, f"{place}: {fault['msg']}" if place else fault["msg"]) from None


def malformed(name: str, cause: str) -> UnavailableError:
    return UnavailableError(
        f"The publisher's {name} cannot be used ({cause}). Try again later, or upgrade spikerate."
    )
