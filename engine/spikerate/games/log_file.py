"""A file of games, in any shape that people keep, or Halite's own JSON."""

from collections.abc import Sequence
from pathlib import Path

from spikerate.common.tables.table import Table, read_table
from spikerate.common.tables.upload import GAMES, Upload, tab_choice
from spikerate.games import halite
from spikerate.games.logs import tabs
from spikerate.games.logs.column_roles import Choices, guess, listed_choices
from spikerate.games.logs.headers import FIELDS, USUAL
from spikerate.games.logs.reader import games_from
from spikerate.games.logs.shapes import Conventions
from spikerate.games.records import Games


def read_games(
    file: str | Path | Upload,
    columns: Choices | None = None,
    *,
    date_order: str | None = None,
    encoding: str | None = None,
    sheets: str | Sequence[str] | None = None,
    low_wins: bool = False,
    decimal: str | None = None,
    results: Sequence[str] = (),
) -> Games:
    """Games in date order, else in the file's. Their `reading` says what was made of the file.

    `columns` gives a header, or a list of them, for any field that would be guessed wrongly. What
    could not be used is in the games' `problems`. A text file's `encoding` is detected unless given.
    `decimal` is `point` or `comma`, and `results` are the file's words for a win, a loss and a draw.
    Of a workbook, every tab that holds games is read, unless `sheets` names some.
    """
    table = games_table(file, columns, encoding, sheets)
    plan = guess(table, columns).certain()
    return games_from(table, plan, Conventions(date_order, decimal, tuple(results), low_wins))


def games_table(
    file: str | Path | Upload,
    columns: Choices | None = None,
    encoding: str | None = None,
    sheets: str | Sequence[str] | None = None,
) -> Table:
    upload = file if isinstance(file, Upload) else Upload.of(file, GAMES)
    upload = upload._replace(
        encoding=encoding or upload.encoding, sheets=tab_choice(sheets) or upload.sheets
    )
    known = {**FIELDS, "": USUAL}
    for field, own in listed_choices(columns).items():
        known[field] = (*known.get(field, ()), *own)
    return tabs.joined(read_table(upload, known, GAMES, flatten=halite.flattened), columns)
