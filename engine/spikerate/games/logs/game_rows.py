"""Logs with a row per game: two sides, a column per player, or a column per seat."""

from typing import Any

import numpy as np
import pyarrow as pa

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.names import fold
from spikerate.common.tables.cells import MISSING, flag, number
from spikerate.games.logs import headers, values
from spikerate.games.logs.seats import Log, Seats, unreadable

_NOBODY = {"", "-", "–", "—", "n/a", "#n/a"}
_SIDE_WORDS = (
    {"1", "h", "home", "white", "red", "left", "one"},
    {"2", "a", "b", "away", "visitor", "black", "blue", "right", "two"},
)


def two_sides(log: Log) -> Seats:
    columns = log.columns
    named = "loser" in columns
    sides = [columns[field] for field in (("winner", "loser") if named else ("player1", "player2"))]
    player, names = log.names([*sides[0], *sides[1]])
    side = np.repeat(np.arange(2, dtype=np.int32), [len(own) for own in sides])
    seated = _seated(player, names)
    usable = np.asarray(seated.any(axis=0))
    decided = named or "winner" in columns

    score = value = None
    if "score1" in columns and "score2" in columns:
        totals = [_total(log, columns[f"score{n}"], usable, needed=not decided) for n in (1, 2)]
        value = np.stack(totals)
        score = log.written(value)
    if named:
        value = np.stack([np.zeros(len(usable)), np.ones(len(usable))])
        if "draw" in columns:
            codes, cells = log.table.encoded(columns["draw"][0])
            drawn = values.each(cells, lambda c: flag(c) or c.lower() in {"x", *values.DRAWN})[0]
            value[1] -= drawn[codes]
        elif score is not None and (level := int((score[0] == score[1]).sum())):
            log.notes.append(f"Games with level scores count for their named winner: {level:,}.")
    wins = log.wins("winner" if decided else "score")
    if decided and not named:
        value, lines = _verdicts(log, player, names, side, usable, value)
        if lines is not None:
            score, wins = lines if score is None else score, log.wins("score")
    assert value is not None

    game, column = np.nonzero(seated.T)
    team = side[column]
    return Seats(
        game, player[column, game], names, value[team, game], usable, wins, row_is_game=True,
        team=team, score=None if score is None else score[team, game],
        first=None if named else team == 0,
    )  # fmt: skip


def column_per_player(log: Log) -> Seats:
    """An empty cell is a player who sat out."""
    result = "rank" if "rank" in log.columns else "score"
    own, read = log.columns[result], log.reader(result)
    usable, value = np.ones(len(log.table), bool), []
    for header in own:
        codes, cells = log.table.encoded(header)
        found, readable = values.each(
            cells, lambda cell: np.nan if cell.lower() in {"x", *MISSING} else read(cell)
        )
        log.report_where(~readable[codes], unreadable(result), codes, cells)
        usable &= readable[codes]
        value.append(
            np.where(found == 0, np.nan, found)[codes] if result == "rank" else found[codes]
        )
    table = np.stack(value)
    usable &= ~np.isnan(table).all(axis=0)
    game, column = np.nonzero(~np.isnan(table.T))
    player, names = values.joined(column, pa.array(map(headers.owner, own), pa.string()))
    return Seats(
        game, player, names, table[column, game], usable, log.wins(result), row_is_game=True
    )


def column_per_seat(log: Log) -> Seats:
    """Without ranks or scores, the columns are the finishing order."""
    player, names = log.names(log.columns["player"])
    seated = _seated(player, names)
    usable = np.asarray(seated.any(axis=0))
    result = next((field for field in ("rank", "score") if field in log.columns), "place")
    value = np.indices(player.shape, float)[0]
    for seat, header in enumerate(log.columns.get(result, ())):
        codes, cells = log.table.encoded(header)
        found, readable = values.each(cells, log.reader(result))
        log.report_where(
            unread := ~readable[codes] & seated[seat], unreadable(result), codes, cells
        )
        unnamed = ~np.isnan(found[codes]) & (found[codes] != 0) & ~seated[seat]
        message = f"the {result} {{}} has no player, so its game is left out. Fill in the name."
        log.report_where(unnamed, message, codes, cells)
        usable &= ~unread & ~unnamed
        value[seat] = found[codes]
    if result == "place":
        log.notes.append("The columns of players were read as the finishing order, best first.")
    game, column = np.nonzero(seated.T)
    seats = game, player[column, game], names, value[column, game]
    return Seats(*seats, usable, log.wins(result), row_is_game=True)


def _seated(player: Ints, names: Any) -> Bools:
    return np.array([name.lower() not in _NOBODY for name in names.to_pylist()], bool)[player]


def _total(log: Log, own: tuple[str, ...], usable: Bools, *, needed: bool) -> Floats:
    """A side's score over its columns, of which some may be empty. Clears `usable` if unreadable."""
    total, filled = np.zeros(len(usable)), np.zeros(len(usable), bool)
    for position, header in enumerate(own, 1):
        codes, cells = log.table.encoded(header)
        found, readable = values.each(cells, log.reader("score"))
        empty = np.array([cell.lower() in MISSING for cell in cells.to_pylist()], bool)[codes]
        filled |= ~empty
        total += np.where(empty, 0, found[codes])
        if needed:
            unread = (~readable[codes] & ~empty) | (~filled & (position == len(own)))
            log.report_where(unread & usable, unreadable("score"), codes, cells)
            usable &= ~unread
    return np.where(filled, total, np.nan)


def _verdicts(
    log: Log, player: Ints, names: Any, side: Ints, usable: Bools, scored: Floats | None
) -> tuple[Floats, Floats | None]:
    """Each side's value from the column that says who won, and any scores that it holds.

    A cell names a player or a side, or gives the first side's result or a score such as 2-1. Where
    it does none of these, the values that were `scored` decide.
    """
    codes, cells = log.table.encoded(log.columns["winner"][0])
    texts = [fold(cell) for cell in cells.to_pylist()]
    numbers = {fold(name): at for at, name in enumerate(names.to_pylist()) if name}
    own = [log.columns[field] for field in ("player1", "player2")]
    marks = [{w for h in columns for w in headers.words(h)} for columns in own]
    numeric = {number(text) for text in texts}

    def second_won(text: str) -> float | None:
        """1 if so, -1 if the first side did, and 0 for a draw."""
        if text == "x" or (number(text) == 0 and 2 in numeric):
            return 0
        words = set(headers.words(text.removesuffix(".0"))) - {"win", "wins", "won"}
        words -= {"team", "player", "p", "side"}
        for verdict, (mine, theirs) in ((-1, marks), (1, marks[::-1])):
            if len(words) == 1 and words <= mine - theirs:
                return verdict
        for verdict, known in zip((-1, 1), _SIDE_WORDS, strict=True):
            if len(words) == 1 and words <= known:
                return verdict
        return None if (result := values.outcome(text)) is None else result - 1

    lines = np.array([values.score_line(t) or (np.nan, np.nan) for t in texts]).reshape(-1, 2)
    score, has_line = lines[codes].T, ~np.isnan(lines[codes, 0])
    said = [None if values.score_line(text) else second_won(text) for text in texts]
    verdict = np.array(said, float)[codes]
    is_winner = player == np.array([numbers.get(text, -1) for text in texts], int)[codes]
    # Ids such as 1 and 2 are players only if every verdict is one.
    by_name = is_winner.any(axis=0)
    is_number = np.array([number(text) is not None for text in texts], bool)[codes]
    if not by_name[usable & is_number & (verdict != 0)].all():
        by_name &= ~is_number
    verdict = np.where(by_name, 2 * side[is_winner.argmax(axis=0)] - 1, verdict)
    value = np.where(has_line, score if log.low_wins else -score, np.stack([verdict, -verdict]))
    if scored is not None:
        value = np.where(np.isnan(value), scored, value)
    unread = np.isnan(value).any(axis=0) & usable
    message = "the winner is {!r}, so its game is left out. Name a player, or write 1, 2 or draw."
    log.report_where(unread, message, codes, cells)
    usable &= ~unread
    return value, score if has_line.any() else None
