"""The feed's list of matches to come, which it takes from Liquipedia."""

from collections.abc import Iterable
from datetime import UTC, date, datetime
from typing import Annotated

from pydantic import BaseModel, Field

from spikerate.common.dates import in_utc
from spikerate.common.names import fold
from spikerate.results.identity.aliases import current_name
from spikerate.results.records import MADE_UP, Series
from spikerate.results.sources import publisher, publisher_files

FILE = "upcoming_matches.json"

_UNDECIDED = ("", "tbd", "tba")
_Text = Annotated[str, Field(max_length=200)] | None
_Seconds = Annotated[int, Field(ge=1_577_836_800, lt=4_102_444_800)]  # 2020 to 2099


class _Listed(BaseModel):
    team1: _Text
    team2: _Text
    timestamp: _Seconds | None
    started: bool
    event: _Text = None
    best_of: Annotated[int, Field(ge=0, le=99)] | None = Field(None, alias="bestOf")


class _Meta(BaseModel):
    written: datetime | None = Field(None, alias="fetchedAt")


class _Schedule(BaseModel):
    matches: list[_Listed]
    meta: _Meta | None = Field(None, alias="_meta")


def read_schedule(content: bytes, results: Iterable[Series], now: datetime) -> list[Series]:
    """The matches whose teams are both decided, under the names that the `results` give them.

    One that has started is dated no later than the list itself, whatever time it was set for.
    """
    schedule = publisher_files.parse({FILE: content}, FILE, _Schedule)
    teams = dict.fromkeys(team for series in results for team in (series.team1, series.team2))
    names = {_letters(team): team for team in teams}
    if schedule.meta and schedule.meta.written:
        now = min(now, in_utc(schedule.meta.written))
    listed = (_fixture(row, names, now) for row in schedule.matches)
    return list({fixture.series_id: fixture for fixture in listed if fixture}.values())


def written_on(content: bytes) -> date | None:
    """The day on which the list was made. Without one, it was made by the day of its last match."""
    schedule = publisher_files.parse({FILE: content}, FILE, _Schedule)
    if schedule.meta and schedule.meta.written:
        return schedule.meta.written.date()
    last = max((row.timestamp or 0 for row in schedule.matches), default=0)
    return datetime.fromtimestamp(last, UTC).date() if last else None


def _fixture(row: _Listed, names: dict[str, str], written: datetime) -> Series | None:
    given = [(team or "").strip() for team in (row.team1, row.team2)]
    team1, team2 = (names.get(_letters(team), team) for team in given)
    if any(_letters(team) in _UNDECIDED for team in given) or team1 == team2 or not row.timestamp:
        return None
    start = in_utc(datetime.fromtimestamp(row.timestamp, UTC))
    return Series(
        series_id=f"{MADE_UP}{start:%Y%m%d%H%M}-{_letters(team1)}-{_letters(team2)}",
        played_at=min(start, written) if row.started else start,
        team1=team1,
        team2=team2,
        event=publisher.event_name(row.event) if row.event else None,
        best_of=row.best_of or None,
    )


def _letters(team: str) -> str:
    """`QT DIG` is `QT DIG∞`, and `2GAME Esports` is `2Game Esports`."""
    return "".join(filter(str.isalnum, fold(current_name(team))))
