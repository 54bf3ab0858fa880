"""Numbers and dates as they stand in cells."""

import contextlib
import math
from collections.abc import Iterable
from datetime import datetime

from spikerate.sources.conventions import in_utc

_LARGEST_COUNT = 999


class BadCellError(ValueError):
    """A row cannot be used. The message names the value and the fix."""


def number(cell: str) -> float | None:
    """None for anything that is not a finite number."""
    try:
        value = float(cell)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def whole_number(cell: str, field: str) -> int | None:
    """None for an empty cell."""
    if not cell:
        return None
    value = number(cell)
    if value is None or not value.is_integer() or not 0 <= value <= _LARGEST_COUNT:
        raise BadCellError(f"{field} is {cell!r}. Write a whole number, such as 13.")
    return int(value)


def read_dates(cells: Iterable[str]) -> dict[str, datetime]:
    """The time in UTC of each distinct cell that holds one."""
    dates = {}
    for cell in set(cells):
        with contextlib.suppress(ValueError, OverflowError):
            dates[cell] = in_utc(datetime.fromisoformat(cell))
    return dates
