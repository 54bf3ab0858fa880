"""Whether the cells of a column bear out what its header proposes."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence

import numpy as np
import pyarrow.compute as pc

from spikerate.common.arrays import Floats
from spikerate.common.errors import ChoiceError, SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables.cells import DATE_ORDERS, MISSING, number, read_dates, time_of_day
from spikerate.common.tables.outcomes import points
from spikerate.common.tables.table import Table

DECIMAL_MARKS = ("point", "comma")
_LARGEST_SCORE = 99


def filled(cells: Iterable[str]) -> list[str]:
    return [cell for cell in cells if cell.lower() not in MISSING]


def mostly(cells: Iterable[str], read: Callable[[str], object], share: float = 0.6) -> bool:
    """Whether `read` gives something but None or False for over `share` of the filled cells."""
    found = [read(cell[:300]) for cell in filled(cells)]
    return sum(value is not None and value is not False for value in found) > share * len(found)


def holds_small_numbers(cells: Iterable[str]) -> bool:
    """Such as scores and places."""
    return mostly(cells, lambda cell: (n := points(cell)) is not None and abs(n) <= _LARGEST_SCORE)


def share_names(first: Iterable[str], second: Iterable[str]) -> bool:
    """Whether two columns draw on one set, as home and away do, and player and team do not."""
    one, other = ({fold(cell) for cell in filled(cells)} for cells in (first, second))
    return len(one & other) >= max(1, 0.25 * min(len(one), len(other)))


def place(cell: str) -> float | None:
    """Of 3, 3rd, #3, T3 or 3=."""
    return number(re.sub(r"^[#=tp]-?|(st|nd|rd|th|=)$", "", cell.lower()))


def holds_dates(cells: Iterable[str], *, serial: bool = False) -> bool:
    """A bare number, as Excel or Unix counts time, is a date only if `serial`."""

    def is_date(cell: str) -> bool:
        bare = number(cell) is not None
        return (serial or not bare) and any(read_dates([cell], o) for o in DATE_ORDERS[:2])

    return mostly(filled(cells)[:10], is_date, 0.5)


def holds_times(cells: Iterable[str]) -> bool:
    """Times of day. 13:11 may be a score, so ask this only of a column that is not one."""
    return mostly(cells, lambda cell: number(cell) is None and time_of_day(cell) is not None, 0.8)


def one_per_game(cells: Iterable[Hashable], games: Iterable[Hashable]) -> bool:
    """Whether nearly every game has one value, as it has one date. Empty cells do not count."""
    pairs = {(game, cell) for cell, game in zip(cells, games, strict=True) if cell != ""}
    values = Counter(game for game, _ in pairs)
    return sum(count > 1 for count in values.values()) <= 0.1 * len(values)


def runs_newest_first(times: Floats | Sequence[float]) -> bool:
    """By each row's time, or NaN. If so, rows that share a time are in reverse order too."""
    known = np.asarray(times, float)
    steps = np.diff(known[~np.isnan(known)])
    return bool((steps < 0).sum() > 4 * (steps > 0).sum())


def decimal_comma(table: Table, headers: Iterable[str], stated: str | None = None) -> bool:
    """Whether 1,234 is a little over one, in columns that hold one kind of number.

    It is settled by the `stated` one of `DECIMAL_MARKS`, else by the columns' other numbers.
    """
    if stated not in (None, *DECIMAL_MARKS):
        raise SpikerateError(f"Unknown decimal mark {stated!r}. Choose point or comma.")
    if stated:
        return stated == "comma"
    columns = [table.encoded(header)[1] for header in headers]

    def example(pattern: str, unless: str = "") -> str | None:
        for cells in columns:
            found = cells.filter(pc.match_substring_regex(cells, f"^[-+−]?({pattern})$"))
            if unless:
                found = found.filter(
                    pc.invert(pc.match_substring_regex(found, f"^[-+−]?{unless}$"))
                )
            if len(found):
                return str(found[0])
        return None

    either = r"[1-9]\d{0,2}[.,]\d{3}"
    if not (doubtful := example(either)):
        return False
    comma = example(r"[\d. ']*,\d+|\d+(\.\d{3}){2,}", either)
    point = example(r"[\d, ']*\.\d+|\d+(,\d{3}){2,}", either)
    if bool(comma) != bool(point):
        return bool(comma)
    if not comma:
        if table.separator is None:  # its numbers were stored as numbers
            return False
        if not (example(r"\d+,\d{3}") and example(r"\d+\.\d{3}")):
            # Both readings rank alike unless plain numbers stand among them.
            if not example(r"[1-9]\d*"):
                return "," in doubtful and table.separator == ";"
            if table.separator == "," and ("," in doubtful or not example(r"\d{3}")):
                return False
    raise ChoiceError(
        f"The numbers are ambiguous: {doubtful} may be {re.sub('[.,]', '', doubtful)}, or lie "
        f"between {(whole := int(re.split('[.,]', doubtful.lstrip('-+−'))[0]))} and {whole + 1}.",
        "Name the decimal mark with --decimal point or --decimal comma.",
    )
