"""What every shape of log is brought to: one seat for each player in each game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.errors import Problem
from spikerate.common.tables.table import Table
from spikerate.games.logs import values
from spikerate.games.logs.shapes import Columns

NO_TEAMS: Ints = np.zeros(0, np.int32)
_MOST_LISTED = 1000


class Seats(NamedTuple):
    """`game`, `player`, `value`, `team`, `score` and `first` are per seat, and `usable` per game.

    Low values are good. A team's is its players' sum if `summed`. `wins` is as in `Reading`.
    `score` is that of the seat's team, where `value` is not itself the score. If `row_is_game`, a
    game's number is its row's; otherwise each seat is a row.
    """

    game: Ints
    player: Ints
    names: Any
    value: Floats
    usable: Bools
    wins: str
    row_is_game: bool
    team: Ints = NO_TEAMS
    summed: bool = False
    score: Floats | None = None
    first: Bools | None = None


@dataclass
class Log:
    """A table that is being read, and what has been found to say about it."""

    table: Table
    columns: Columns
    low_wins: bool
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def names(self, headers: Sequence[str]) -> tuple[Ints, Any]:
        """Codes by column and row, into one list of the names in all these columns."""
        taken = [self.table.encoded(header) for header in headers]
        starts = np.cumsum([0, *(len(cells) for _, cells in taken)], dtype=np.int32)
        codes = np.stack([codes + start for (codes, _), start in zip(taken, starts, strict=False)])
        return values.joined(codes, pa.concat_arrays([cells for _, cells in taken]))

    def reader(self, field: str) -> Callable[[str], float | None]:
        comma = self.table.decimal_comma
        return values.value_of(field, decimal_comma=comma, low_wins=self.low_wins)

    def written(self, value: Floats) -> Floats:
        """Scores as the file has them, from values of which less is better."""
        return np.where(value >= values.LAST, np.nan, value if self.low_wins else -value)

    def wins(self, field: str) -> str:
        return {"rank": "rank", "score": "low" if self.low_wins else "high"}.get(field, "named")

    def report(
        self, rows: Ints, message: str, codes: Ints, cells: Any, *, skipped: bool = True
    ) -> None:
        """`codes` point to the cell that fills the message's gap, for each of the `rows`."""
        for row, code in zip(rows[:_MOST_LISTED].tolist(), codes.tolist(), strict=False):
            text = message.format(cells[code].as_py()[:60])
            self.problems.append(Problem(f"Row {self.table.first_row + row}", text, skipped))
        if len(rows) > _MOST_LISTED:
            self.problems.append(
                Problem(f"{len(rows) - _MOST_LISTED:,} more rows", "likewise.", skipped)
            )

    def report_where(self, faulty: Bools, message: str, codes: Ints, cells: Any) -> None:
        self.report(np.flatnonzero(faulty), message, codes[faulty], cells)


def unreadable(field: str) -> str:
    fix = {"rank": "a number, or DNF", "score": "a number"}.get(field, "W, D or L")
    return f"the {field} is {{!r}}, so its game is left out. Write {fix}."
