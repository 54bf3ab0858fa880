"""A file of games, in any shape that people keep, or Halite's own JSON."""

from pathlib import Path

import numpy as np

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.errors import ChoiceError, SpikerateError
from spikerate.common.tables.table import Table, read_table
from spikerate.common.tables.upload import GAMES, Upload
from spikerate.games import assembly, halite
from spikerate.games.logs import column_roles, game_rows, player_rows, values
from spikerate.games.logs.column_roles import Choices
from spikerate.games.logs.headers import FIELDS, USUAL
from spikerate.games.logs.seats import Log, Seats
from spikerate.games.logs.shapes import Plan, Reading
from spikerate.games.records import Games

_FATES = {
    assembly.KEPT_THE_BETTER: "{} is in this game twice. The better result was kept.",
    assembly.ALONE: "this game has fewer than two sides. Add the opponents of {}.",
    assembly.ON_TWO_TEAMS: "{} is on two teams of this game. List each player once.",
    assembly.TOO_LARGE: f"this game has over {assembly.MOST_SEATS:,} players. Check the game column.",
}
_GAME_ROWS = {
    "duels": game_rows.two_sides,
    "teams": game_rows.two_sides,
    "winner-loser": game_rows.two_sides,
    "column-per-player": game_rows.column_per_player,
    "column-per-seat": game_rows.column_per_seat,
}


def read_games(
    file: str | Path | Upload,
    columns: Choices | None = None,
    *,
    date_order: str | None = None,
    encoding: str | None = None,
    low_wins: bool = False,
) -> Games:
    """Games in date order, else in the file's. Their `reading` says what was made of the file.

    `columns` gives a header, or a list of them, for any field that would be guessed wrongly. What
    could not be used is in the games' `problems`. A text file's `encoding` is detected unless given.
    """
    table = games_table(file, columns, encoding)
    plan = column_roles.guess(table, columns)
    return games_from(table, plan, date_order, low_wins=low_wins)


def games_table(
    file: str | Path | Upload, columns: Choices | None = None, encoding: str | None = None
) -> Table:
    upload = file if isinstance(file, Upload) else Upload.of(file, GAMES)
    upload = upload._replace(encoding=encoding or upload.encoding)
    known = {**FIELDS, "": USUAL}
    for field, own in column_roles.listed_choices(columns).items():
        known[field] = (*known.get(field, ()), *own)
    return read_table(upload, known, GAMES, flatten=halite.flattened)


def games_from(
    table: Table, plan: Plan, date_order: str | None = None, *, low_wins: bool = False
) -> Games:
    column_roles.check(plan, table)
    log = Log(table, plan.columns, low_wins)
    times = dates = None
    if "date" in plan.columns:
        codes, cells = dates = table.encoded(plan.columns["date"][0])
        if not values.blank(codes, cells).all():
            times = values.times(cells, date_order)[codes]
            if np.isnan(times).all():
                raise ChoiceError(
                    f"The column {plan.columns['date'][0][:40]!r} holds no whole date, such as "
                    f"2025-03-01, but {max(cells[:20].to_pylist())[:40]!r}.",
                    "Name another with --column date=HEADER, or none with --column date=.",
                )
    read = _GAME_ROWS.get(plan.shape)
    seats = read(log) if read else player_rows.seats(log, times)
    if low_wins and seats.wins != "low":
        log.notes.append(
            "Scores do not decide these games, so letting low ones win changes nothing."
        )
    game_of_row = np.arange(len(seats.usable)) if seats.row_is_game else seats.game

    order = np.flatnonzero(seats.usable)
    if times is not None and dates is not None:
        when = np.full(len(seats.usable), np.nan)
        np.fmin.at(when, game_of_row, times)
        message = "{!r} is not a date, so its game is left out. Use YYYY-MM-DD."
        log.report_where((np.isnan(when) & seats.usable)[game_of_row], message, *dates)
        order = order[~np.isnan(when[order])]
        order = order[np.argsort(when[order], kind="stable")]
    by = "file" if times is None else "date"

    found = assembly.assemble(
        seats.game, seats.player, seats.team, seats.value, order, len(seats.usable),
        summed=seats.summed,
    )  # fmt: skip
    for outcome, message in _FATES.items():
        blamed = found.blamed[found.fate == outcome]
        rows = seats.game[blamed] if seats.row_is_game else blamed
        kept = outcome == assembly.KEPT_THE_BETTER
        log.report(rows, message, seats.player[blamed], seats.names, skipped=not kept)
    order = order[found.fate[order] <= assembly.KEPT_THE_BETTER]
    if not len(order):
        causes = "".join(f" {problem}" for problem in log.problems[:3])
        raise SpikerateError(f"No game could be read.{causes or ' The file has no rows.'}")
    flags: dict[str, Bools] = {}
    if "flag" in plan.columns:
        flags = values.flags(
            *table.encoded(plan.columns["flag"][0]), game_of_row, len(seats.usable)
        )

    layout, present = found.layout, np.zeros(len(seats.names), bool)
    present[layout.player] = True
    if not present.all():
        layout = layout._replace(player=(present.cumsum(dtype=np.int32) - 1)[layout.player])
    used = {header for own in log.columns.values() for header in own}
    unused = tuple(header for header in table.headers if header not in used)
    return Games(
        tuple(seats.names.filter(present).to_pylist()),
        layout,
        {flag: games[order] for flag, games in flags.items()},
        tuple(log.problems),
        table.encoding,
        scores=_scores(log, seats, layout.rank, found.lead),
        listed_first=None if seats.first is None else seats.first[found.lead],
        reading=Reading(plan.shape, log.columns, unused, by, seats.wins, tuple(log.notes)),
    )


def _scores(log: Log, seats: Seats, rank: Floats, lead: Ints) -> Floats | None:
    if seats.score is not None:
        return seats.score[lead]
    return log.written(rank) if seats.wins in ("high", "low") else None
