"""Ranks, scores, results, dates and flags as people write them in a log of games."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables.cells import MISSING, flag, number, read_dates

LAST = 1e18
"""The value of those who did not finish."""

DRAWN = {"d", "draw", "drawn", "drew", "t", "tie", "tied", "0.5", "0,5", "½", "="}
_WON = {"w", "win", "won", "winner", "victory"}
_LOST = {"l", "loss", "lose", "lost", "loser", "defeat"}
_UNFINISHED = {"dnf", "nc", "dsq", "dq", "ret"}
_DID_NOT_START = {"dnq", "dnpq", "dns", "dnp", "dnr", "ex"}
_DURATION = re.compile(r"(?:(\d{1,3}):)?(\d{1,3}):([0-5]\d(?:[.,]\d+)?)")
_MOST_FLAGS = 20


def seconds(cell: str) -> float | None:
    """Of a finishing time such as 20:44 or 1:02:03.5."""
    if not (found := _DURATION.fullmatch(cell)):
        return None
    return 3600 * int(found[1] or 0) + 60 * int(found[2]) + float(found[3].replace(",", "."))


def outcome(cell: str) -> float | None:
    """0 for a win, 1 for a draw and 2 for a loss."""
    if (word := cell.lower()) in DRAWN:
        return 1
    won = True if word in _WON else False if word in _LOST else flag(word)
    return None if won is None else 0 if won else 2


def value_of(
    field: str, *, decimal_comma: bool, low_wins: bool = False
) -> Callable[[str], float | None]:
    """Reads a cell as a value of which less is better: NaN for a non-starter, None if unreadable."""

    def value(cell: str) -> float | None:
        if (word := cell.lower()) in _UNFINISHED or word in _DID_NOT_START:
            return LAST if word in _UNFINISHED else np.nan
        if field == "result":
            return outcome(word)
        if field == "rank":
            word = re.sub(r"^[#=tp]-?|(st|nd|rd|th|=)$", "", word)
        found = seconds(word) if ":" in word else number(word, decimal_comma=decimal_comma)
        return found if found is None or field == "rank" or low_wins else -found

    return value


def each(cells: Any, read: Callable[[str], float | None]) -> tuple[Floats, Bools]:
    """For each distinct cell: its value, and whether it was understood."""
    values = [read(cell) for cell in cells.to_pylist()]
    return np.array(values, dtype=float), np.array([v is not None for v in values], dtype=bool)


def score_line(cell: str) -> tuple[float, float] | None:
    """Both sides' scores in one cell, such as 2-1 or ½-½."""
    halves = re.sub(r"1/2|½", "0.5", cell.removeprefix("'"))
    found = re.fullmatch(r"(\d{1,4}(?:\.5)?) ?[-–—:] ?(\d{1,4}(?:\.5)?)", halves)
    return (float(found[1]), float(found[2])) if found else None


def blank(codes: Ints, cells: Any) -> Bools:
    return np.asarray(codes == pc.index(cells, "").as_py())


def joined(codes: Ints, names: Any) -> tuple[Ints, Any]:
    """Names that differ only in case or accents are one, spelled as it first was."""
    plain = pc.all(pc.string_is_ascii(names)).as_py()
    folded = pc.ascii_lower(names) if plain else pa.array(map(fold, names.to_pylist()), pa.string())
    distinct = folded.dictionary_encode()
    if len(distinct.dictionary) == len(names):
        return codes, names
    one = distinct.indices.to_numpy()
    return one[codes], names.take(np.unique(one, return_index=True)[1])


def times(cells: Any, order: str | None) -> Floats:
    """Seconds for each distinct cell, or NaN."""
    try:
        return np.asarray(cells.cast(pa.timestamp("us")).cast(pa.int64()).to_numpy() / 1e6)
    except pa.ArrowInvalid:
        texts = cells.to_pylist()
    dates = read_dates(texts, order)
    moments = np.array([dates.get(text) for text in texts], dtype="datetime64[us]")
    return np.asarray((moments - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def flags(codes: Ints, cells: Any, game: Ints, games: int) -> dict[str, Bools]:
    """A cell names flags, or just says yes or no. A game has the flags of any of its rows."""
    holders: dict[str, list[int]] = {}
    for code, cell in enumerate(cells.to_pylist()):
        for word in (word.strip() for word in re.split(r"[|;,]", cell.lower())):
            if word not in MISSING and word not in ("0", "0.0", "false", "no", "n"):
                name = "flag" if word in ("1", "1.0", "true", "yes", "y", "x") else word
                holders.setdefault(name, []).append(code)
    if len(holders) > _MOST_FLAGS:
        raise SpikerateError(
            f"The flag column names over {_MOST_FLAGS} flags. Leave it out with --column flag=."
        )
    return {
        name: np.bincount(game[np.isin(codes, own)], minlength=games) > 0
        for name, own in sorted(holders.items())
    }
