"""The columns that a sheet's headers propose, and the question to ask where cells leave doubt."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations

from spikerate.common.errors import ChoiceError
from spikerate.common.names import fold
from spikerate.common.tables import vocabulary
from spikerate.common.tables.cells import flag, name_separator, split_names
from spikerate.common.tables.checks import filled
from spikerate.common.tables.columns import as_options, match_columns, simplified
from spikerate.common.tables.table import Table
from spikerate.common.tables.vocabulary import mentions
from spikerate.results.line_ups.squads import FIVE
from spikerate.results.sheets.fields import FIELDS, OF_OWN_LOG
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
_AGAINST = {"against", "lost", "rl", "ra"}
THEIRS = vocabulary.NAMED_SIDES[-1][1] | vocabulary.OPPONENT_WORDS | _AGAINST
VETOED = {"ban", "bans", "banned", "veto"}
Pair = tuple[str, str]


class OpenColumnsError(ChoiceError):
    """Each of the `answers` is a choice of columns that settles it. The likeliest is first."""

    def __init__(self, cause: str, answers: Sequence[Mapping[str, str]], also: str = "") -> None:
        offered = filter(None, (also, *(as_options(answer.items()) for answer in answers)))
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
        if self.guessed("kind") and not _tells_scrims(table, self.columns["kind"]):
            del self.columns["kind"]
        if names_opponents(self.columns.get("team2", "")):
            self._add_own_columns()

    def _add_own_columns(self) -> None:
        """Rounds by side are counts. Lists of five tell a line-up from one player or agent a row."""
        for field, header in match_columns(self.headers, OF_OWN_LOG).items():
            if field in ("players1", "agents1"):
                mark = name_separator(self.cells[header])
                sizes = [len(split_names(cell, mark)) for cell in filled(self.cells[header])]
                fits = 2 * sizes.count(FIVE) > len(sizes)
            else:
                fits = self.kinds[header] == "count"
            held = [other for other, own in self.columns.items() if own == header]
            loose = all(other in ("player", "agent") and self.guessed(other) for other in held)
            if fits and loose and self.open(field):
                self.columns = {f: h for f, h in self.columns.items() if h != header}
                self.columns[field] = header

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

    def spare(self, *kinds: Kind, but: Iterable[str] = ()) -> list[str]:
        """The columns of these kinds that have no field, `but` for those headed by such a word."""
        free = (h for h in self.headers if h not in self.columns.values() and not mentions(h, but))
        return [h for h in free if not kinds or self.kinds[h] in kinds][:MOST_COMPARED]

    def pairs(self, among: Collection[str], including: Iterable[str] = ()) -> list[Pair]:
        """Each in the order of the file."""
        pairs = combinations((header for header in self.headers if header in among), 2)
        return [pair for pair in pairs if set(including) <= set(pair)]

    def headed(self, *names: str) -> str | None:
        return next((h for h in self.spare() if simplified(h) in map(simplified, names)), None)

    def settle(self, field: str, found: Sequence[str], what: str = "") -> None:
        """The field goes to the one column `found`. Of several, the user is asked for `what`."""
        if len(found) == 1:
            self.columns[field] = found[0]
        elif found and what:
            raise question(what, [{field: header} for header in found])

    def lacks(self, field: str, kind: Kind) -> bool:
        """Whether it is open, or only its header speaks for a column of another kind."""
        return field not in self.chosen and not self.guessed(field, kind)


def names_opponents(header: str) -> bool:
    """Whether the sheet speaks for the team that is not in this column."""
    return mentions(header, THEIRS | {"vs", "versus"})


def as_fields(field: str, pair: Pair) -> dict[str, str]:
    return {f"{field}1": pair[0], f"{field}2": pair[1]}


def is_kind(cell: str) -> bool:
    return len(cell.split()) == 1 and (is_scrim(cell) or fold(cell) in ("official", "match"))


def all_flags(cells: Sequence[str]) -> bool:
    return all(flag(cell) is not None for cell in filled(cells))


def _tells_scrims(table: Table, header: str) -> bool:
    """A column headed Type may as well hold the stage, or how a round ended."""
    given = filled(set(table.cells(header)) - {header})
    if all_flags(given):
        return not given or "scrim" in simplified(header)
    return any(is_scrim(cell) or fold(cell).startswith("official") for cell in given)


def question(what: str, readings: Sequence[Mapping[str, str]]) -> OpenColumnsError:
    shown = readings[:4]
    named = ", or ".join(" and ".join(repr(h[:40]) for h in each.values()) for each in shown)
    return OpenColumnsError(f"The file leaves open where to find {what}: it may be {named}.", shown)
