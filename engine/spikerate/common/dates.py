"""Days and times as they are stored and typed."""

from datetime import UTC, date, datetime

from spikerate.common.errors import SpikerateError


def in_utc(moment: datetime) -> datetime:
    """Times are stored in UTC with no zone attached. One that has no zone is taken as UTC."""
    return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment


def now() -> datetime:
    """The present moment, as times are stored."""
    return in_utc(datetime.now(UTC))


def today() -> date:
    return now().date()


Day = str | date | None


def parse_day(day: Day) -> date | None:
    if isinstance(day, datetime):
        return day.date()
    if not isinstance(day, str):
        return day
    try:
        return date.fromisoformat(day.strip())
    except ValueError:
        raise SpikerateError(f"{day!r} is not a date. Write it as YYYY-MM-DD.") from None
