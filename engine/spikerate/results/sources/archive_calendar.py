"""The archive's live calendar: fixtures and series scores, with no maps and no team ids."""

import re
from dataclasses import dataclass
from datetime import datetime, time
from typing import Annotated, TypeVar

from pydantic import Field

from spikerate.common.dates import now, today
from spikerate.common.errors import UnavailableError
from spikerate.results.edits import odd_dates
from spikerate.results.records import Series
from spikerate.results.sources import archive_rows, pins, publisher_files
from spikerate.results.sources.archive_rows import Moment
from spikerate.results.sources.delivery import Delivery
from spikerate.results.sources.download import MissingError, fetch
from spikerate.results.sources.publisher_files import Count

FOLDER = f"{archive_rows.REPOSITORY}/HEAD"
CURRENT, INDEX = "data/matches.json", "feeds/index.json"

_T = TypeVar("_T")
_Text = Annotated[str, Field(max_length=200)] | None
_ANNOUNCED = (
    *(f"2027_Kickoff_{region}" for region in archive_rows.REGIONS),
    *(f"2027_{event}_Global" for event in ("Masters_Seoul", "Masters_Valencia", "Champions")),
)
"""Where the events known so far will be filed, for when the index is gone."""

_PHASE = re.compile(r"(.+) (\S+ (?:Stage|Event|Season|Play|Phase)|Playoffs|Play-Ins?|Showmatch)")


@dataclass(slots=True)
class _Match:
    match_id: Annotated[str, Field(pattern=r"^[0-9]{1,12}$")]
    team1: _Text
    team2: _Text
    status: _Text
    start_utc: Moment | None
    score1: Count | None
    score2: Count | None
    best_of: Annotated[int, Field(ge=0, le=99)] | None = None
    event_name: _Text = None
    phase: _Text = None
    region: _Text = None
    updated_at: Moment | None = None


@dataclass(slots=True)
class _Matches:
    events: dict[str, _Match]


@dataclass(slots=True)
class _Filed:
    file: str


@dataclass(slots=True)
class _Index:
    archives: list[_Filed]


def read_calendar(since: int) -> Delivery:
    """The current events, and those of that season or later that have ended and been filed away."""
    current, problems = _read(CURRENT, _Matches).events, list[str]()
    matches = {row.match_id: row for row in (*_filed(since, problems), *current.values())}
    results, fixtures = [], []
    for row in matches.values():
        if not row.start_utc or not archive_rows.is_official(series := _record(row)):
            continue
        status = (row.status or "").lower()
        if status == "completed":
            score = row.score1 or 0, row.score2 or 0
            if maps := archive_rows.maps_of_score(*score, series.best_of):
                length = series.best_of or 2 * sum(m.winner == maps[-1].winner for m in maps) - 1
                results.append(series._replace(maps=maps, best_of=length))
        elif status == "live":  # it may have begun before its time, and its score is not final
            begun = min(row.start_utc, row.updated_at or row.start_utc, now())
            fixtures.append(series._replace(played_at=begun))
        elif status == "tbd":  # the hour is a placeholder
            fixtures.append(series._replace(played_at=datetime.combine(row.start_utc, time())))
        elif status == "upcoming":
            fixtures.append(series)
    if early := {each.series_id for each in odd_dates.future(results, today())}:
        results = [each for each in results if each.series_id not in early]
        problems.append(f"Left out {len(early):,} series dated after tomorrow. Check the clock.")
    return Delivery(results, fixtures, " ".join(dict.fromkeys(problems)) or None)


def _filed(since: int, problems: list[str]) -> list[_Match]:
    """An event leaves the current file a week after its last match."""
    names, matches = [], list[_Match]()
    try:
        for event in _read(INDEX, _Index).archives:
            found = re.search(r"/((20[0-9]{2})_[\w-]+)\.ics$", event.file, re.ASCII)
            if found and int(found[2]) >= since:
                names.append(found[1])
        indexed = True
    except UnavailableError as error:
        names, indexed = [*_ANNOUNCED], False
        if not isinstance(error, MissingError):
            problems.append(str(error))
    for name in names:
        try:
            matches += _read(f"data/archive/{name}.json", _Matches).events.values()
        except UnavailableError as error:
            if indexed or not isinstance(error, MissingError):
                problems.append(str(error))
    return matches


def _read(path: str, shape: type[_T]) -> _T:
    return publisher_files.parse({path: fetch(pins.ORIGIN, f"{FOLDER}/{path}")}, path, shape)


def _record(row: _Match) -> Series:
    """`Upper Final Playoffs` becomes `Playoffs: Upper Final`, as other sources have it."""
    phase = _PHASE.fullmatch(row.phase or "")
    region = archive_rows.REGIONS.get(row.region or "")
    return Series(
        series_id=row.match_id,
        played_at=row.start_utc,
        team1=archive_rows.team_name(row.team1),
        team2=archive_rows.team_name(row.team2),
        event=row.event_name or None,
        stage=f"{phase[2]}: {phase[1]}" if phase else row.phase or None,
        region1=region,
        region2=region,
        best_of=row.best_of or None,
    )
