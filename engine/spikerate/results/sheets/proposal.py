"""The columns that a sheet's headers propose, and the question to ask where cells leave doubt."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from spikerate.common.errors import ChoiceError
from spikerate.common.names import fold
from spikerate.common.tables import vocabulary
from spikerate.common.tables.cells import flag
from spikerate.common.tables.checks import filled
from spikerate.common.tables.columns import match_columns, simplified
from spikerate.common.tables.table import Table
from spikerate.common.tables.vocabulary import words
from spikerate.results.sheets.fields import FIELDS
from spikerate.results.sheets.kinds import Kind, kind_of
from spikerate.results.sheets.rows import is_scrim

_SAMPLE = 300
MOST_COMPARED = 40
_NO_NAMES: tuple[Kind, ...] = ("time", "score", "date")
_NEVER: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys(("team1", "team2"), _NO_NAMES),
    **dict.fromkeys(("score1", "score2"), (*_NO_NAMES, "map", "number")),
    **dict.fromkeys(("event", "stage", "series_id", "round", "patch"), ("score", "map")),
    **dict.fromkeys(("map", "player"), (*_NO_NAMES, "count", "verdict")),
    "score": ("number", "map", "time"),
    "winner": (*_NO_NAMES, "map"),
    "picked_by": ("map", "agent"),
    "time": ("date", "score", "count", "number", "map", "name"),
}
"""What a column cannot hold if it is that field, whatever its header says."""
RESULT = ("score", "score1", "score2", "winner")
THEIRS = {
    *vocabulary.NAMED_SIDES[-1][1],
    *vocabulary.OPPONENT_WORDS,
    "against",
    "lost",
    "rl",
    "ra",
}
VETOED = {"ban", "bans", "banned", "veto"}
Pair = tuple[str, str]


class OpenColumnsError(ChoiceError):
    """Each of the `answers` is a choice of columns that settles it. The likeliest is first."""

    def __init__(self, cause: str, answers: Sequence[Mapping[str, str]], also: str = "") -> None:
        offered = filter(None, (also, *map(_options, answers)))
        super().__init__(cause, f"Settle it with {' or with '.join(offered)}.")
        self.answers = answers


class Proposal:
    """What the headers propose, to be corrected by the cells. `columns` is field to header."""

    def __init__(self, table: Table, chosen: Mapping[str, str]) -> None:
        self.headers, self.chosen = table.headers, chosen
        self.cells = {
            header: [cell if cell != header else "" for cell in table.cells(header, _SAMPLE)]
            for header in self.headers
        }
        self.kinds = {header: kind_of(cells) for header, cells in self.cells.items()}
        self.columns = {
            field: header
            for field, header in match_columns(self.headers, FIELDS, chosen).items()
            if field in chosen or self.kinds[header] not in _NEVER.get(field, ())
        }
        if self.guessed("kind"):
            header = self.columns["kind"]
            if not _tells_scrims(header, set(table.cells(header))):
                del self.columns["kind"]

    def guessed(self, field: str, *kinds: Kind) -> bool:
        """Whether only its header gave the field a column, and one of these `kinds` if any."""
        header = self.columns.get(field)
        if header is None or field in self.chosen:
            return False
        return not kinds or self.kinds[header] in kinds

    def is_data(self, header: str) -> bool:
        """Whether the header is itself a date, a score or a map, as its cells are."""
        kind = self.kinds[header]
        return kind in ("date", "score", "count", "map") and kind_of([header]) == kind

    def open(self, *fields: str) -> bool:
        return not any(field in self.columns or field in self.chosen for field in fields)

    def spare(self, *kinds: Kind) -> list[str]:
        free = (header for header in self.headers if header not in self.columns.values())
        return [h for h in free if not kinds or self.kinds[h] in kinds][:MOST_COMPARED]

    def headed(self, *names: str) -> str | None:
        return next((h for h in self.spare() if simplified(h) in map(simplified, names)), None)

    @contextmanager
    def doubting(self, fields: Sequence[str], instead: Sequence[str]) -> Iterator[None]:
        """The fields give up their columns, and get them back unless one found `instead` is new."""
        held = {field: self.columns.pop(field) for field in fields}
        before = set(self.columns)
        yield
        if (set(self.columns) - before).isdisjoint(instead):
            self.columns |= {f: h for f, h in held.items() if h not in self.columns.values()}


def names_opponents(header: str) -> bool:
    """Whether the sheet speaks for the team that is not in this column."""
    return not (THEIRS | {"vs", "versus"}).isdisjoint(words(header))


def as_fields(field: str, pair: Pair) -> dict[str, str]:
    return {f"{field}1": pair[0], f"{field}2": pair[1]}


def is_kind(cell: str) -> bool:
    return len(cell.split()) == 1 and (is_scrim(cell) or fold(cell) in ("official", "match"))


def all_flags(cells: Sequence[str]) -> bool:
    return all(flag(cell) is not None for cell in filled(cells))


def _tells_scrims(header: str, cells: set[str]) -> bool:
    """A column headed Type may as well hold the stage, or how a round ended."""
    given = filled(cells - {header})
    if all_flags(given):
        return not given or "scrim" in simplified(header)
    worded = [cell for cell in given if flag(cell) is None]
    return any(is_scrim(cell) or fold(cell).startswith("official") for cell in worded)


def _options(reading: Mapping[str, str]) -> str:
    pairs = (f"{field}={header}" for field, header in reading.items())
    return " ".join(
        f"--column {pair}" if pair.replace("=", "_").isidentifier() else f'--column "{pair}"'
        for pair in pairs
    )


def question(what: str, readings: Sequence[Mapping[str, str]]) -> OpenColumnsError:
    shown = readings[:4]
    named = ", or ".join(" and ".join(repr(h[:40]) for h in each.values()) for each in shown)
    return OpenColumnsError(f"The file leaves open where to find {what}: it may be {named}.", shown)
