"""A log with a row per player: which rows make a game, and which players make a team."""

import numpy as np
import pandas as pd

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.tables.cells import number
from spikerate.common.tables.columns import missing_column
from spikerate.games.assembly import first_alike
from spikerate.games.logs import values
from spikerate.games.logs.seats import NO_TEAMS, Log, Seats, unreadable

_DAY = 86_400


def seats(log: Log, times: Floats | None) -> Seats:
    """`times` are per row."""
    columns = log.columns
    result = next(field for field in ("rank", "result", "score") if field in columns)
    player, names = values.joined(*log.table.encoded(columns["player"][0]))
    codes, cells = log.table.encoded(columns[result][0])
    value, readable = values.each(cells, log.reader(result))

    first, *others = columns.get("game") or columns["date"]
    label, labels = log.table.encoded(first)
    nameless, gameless, game = values.blank(player, names), values.blank(label, labels), label
    for header in others:
        game = _within(game, log.table.encoded(header)[0])
    if "game" not in columns:
        log.notes.append("No column names the game, so the rows of each date are one game.")
    elif times is None and len(labels) > 2:
        ends = [number(labels[at].as_py()) for at in (0, 1, len(labels) - 1)]
        if None not in ends and (np.diff(np.array(ends)) < 0).all():
            log.notes.append("The games' numbers fall. If the newest is on top, sort the file.")
    game = _told_apart(log, game, player, times, ~gameless & ~nameless)

    log.report_where(gameless & ~nameless, "the game of {} is empty. Fill it in.", player, names)
    unread, unnamed = ~readable[codes] & ~nameless & ~gameless, nameless & ~gameless
    log.report_where(unread, unreadable(result), codes, cells)
    message = "the player is empty, so game {} is left out. Fill in the name."
    log.report_where(unnamed, message, label, labels)
    usable = np.ones(int(game.max(initial=-1)) + 1, bool)
    usable[game[unread | unnamed | gameless]] = False
    found = Seats(game, player, names, value[codes], usable, log.wins(result), row_is_game=False)

    if result != "score" and "score" in columns:
        codes, cells = log.table.encoded(columns["score"][0])
        found = found._replace(score=log.written(values.each(cells, log.reader("score"))[0])[codes])
    return _in_teams(log, found, result) if "team" in columns else found


def _told_apart(log: Log, game: Ints, player: Ints, times: Floats | None, real: Bools) -> Ints:
    """A game column may hold a title, or numbers that start again each season."""

    def repeats(games: Ints) -> int:
        return int(((first_alike(games, player) != np.arange(len(games))) & real).sum())

    if not (left := repeats(game)):
        return game
    if "game" not in log.columns:
        raise missing_column("game", log.table.headers)
    runs = np.cumsum(np.append(0, game[1:] != game[:-1]), dtype=np.int32)
    keys: dict[str, Ints] = {"place in the file": runs}
    if times is not None:
        keys = {"date": _codes(times // _DAY), "time": _codes(times)} | keys
    for by, key in keys.items():
        split = _within(game, key)
        alone = (np.bincount(split[real]) == 1).sum() - (np.bincount(game[real]) == 1).sum()
        # A split that strands as many rows as it parts has cut through games.
        if left and (fewer := repeats(split)) + 2 * max(alone, 0) < left:
            game, left = split, fewer
            log.notes.append(f"Games share a name or number, so they were told apart by {by}.")
    if 3 * left > real.sum():
        log.notes.append(
            f"{left:,} rows repeat a player within a game, and only the best result of each counts. "
            "If they are separate games, choose the columns that together name a game."
        )
    return game


def _codes(keys: np.ndarray) -> Ints:
    """Equal keys get one number, in the order that they first appear."""
    return pd.factorize(keys, use_na_sentinel=False)[0]


def _within(game: Ints, key: Ints) -> Ints:
    return _codes(game.astype(np.int64) * (int(key.max(initial=0)) + 1) + key)


def _in_teams(log: Log, found: Seats, result: str) -> Seats:
    [header] = log.columns["team"]
    codes, cells = values.joined(*log.table.encoded(header))
    team = np.where(values.blank(codes, cells), -1, codes)
    playing = ~np.isnan(found.value) & found.usable[found.game]
    lead = first_alike(found.game, np.where(playing, team, -1))
    mate = found.player != found.player[lead]

    if result == "score":
        summed = not _shared(found.value, lead, mate)
        if mate.any():
            log.notes.append(
                "A team's score is the sum of its players'."
                if summed
                else "Teammates have the same score, so it was read as the team's."
            )
        return found._replace(team=team, summed=summed)

    differs = mate & (found.value != found.value[lead])
    apart = np.bincount(found.game[differs], minlength=len(found.usable)) > 0
    if 2 * apart.sum() > np.count_nonzero(np.bincount(found.game[mate])):
        log.notes.append(f"Results differ within a {header[:40]}, so everyone is rated alone.")
        log.columns = {field: own for field, own in log.columns.items() if field != "team"}
        return found._replace(team=NO_TEAMS)
    rows = np.flatnonzero(differs)
    message = "{} and a teammate have different results, so all in this game are rated alone."
    log.report(rows, message, found.player[rows], found.names, skipped=False)
    alone = apart[found.game]
    if found.score is not None and not _shared(found.score, lead, mate):
        totals = np.bincount(lead, found.score, len(lead))[lead]
        found = found._replace(score=np.where(alone, found.score, totals))
    return found._replace(team=np.where(alone, -1, team))


def _shared(score: Floats, lead: Ints, mate: Bools) -> bool:
    """Whether each player's row repeats the team's score. Zeros are alike either way."""
    own, theirs = score[mate], score[lead[mate]]
    telling = (own != 0) | (theirs != 0)
    return bool((own == theirs)[telling].sum() >= 0.9 * telling.sum())
