"""From one row per player and game to a `Layout`."""

from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.games.records import Layout

KEPT, KEPT_THE_BETTER, ALONE, ON_TWO_TEAMS, TOO_LARGE = range(5)
MOST_SEATS = 2000


class Assembled(NamedTuple):
    """`lead` is a row of each team. Per game, `fate` is what became of it and `blamed` the row why."""

    layout: Layout
    lead: Ints
    fate: Ints
    blamed: Ints


def first_alike(game: Ints, label: Ints) -> Ints:
    """For each row, the first of its game with the same label. A label of -1 is like no other."""
    rows, key = np.arange(len(game)), game.astype(int) * (int(label.max(initial=0)) + 2) + label
    _, firsts, alike = np.unique(key, return_index=True, return_inverse=True)
    return np.where(label < 0, rows, firsts[alike])


def assemble(
    game: Ints, player: Ints, team: Ints, value: Floats, order: Ints, games: int, *, summed: bool
) -> Assembled:
    """Those of the `games` that are listed in `order`.

    Low values are good, and rows whose value is NaN are left out. A team of -1 is a player alone,
    and `team` may be empty. A team's value is its players' sum if `summed`, else their best.
    """
    team = team if len(team) else np.full(len(game), -1)
    turn = np.full(games, -1)
    turn[order] = np.arange(len(order))
    rows = np.flatnonzero(~np.isnan(value) & (turn[game] >= 0))
    first = rows[first_alike(game[rows], player[rows])]
    # A player who is listed twice keeps the first row's place and the best row's result.
    by_result = np.lexsort((value[rows], first))
    seats = rows[by_result][np.unique(first[by_result], return_index=True)[1]]
    heads, side = np.unique(first_alike(game[seats], team[seats]), return_inverse=True)
    lead, total = seats[heads], np.full(len(heads), 0.0 if summed else np.inf)
    (np.add if summed else np.minimum).at(total, side, value[seats])
    sides = np.bincount(game[lead], minlength=games)

    repeated, torn = rows[rows != first], rows[team[rows] != team[first]]
    fate, blamed = np.full(games, KEPT), np.zeros(games, int)
    fate[game[repeated]] = KEPT_THE_BETTER
    fate[(sides < 2) & (turn >= 0)] = ALONE
    fate[game[torn]] = ON_TWO_TEAMS
    fate[np.bincount(game[seats], minlength=games) > MOST_SEATS] = TOO_LARGE
    for culprits in (np.arange(len(game)), repeated[::-1], torn):
        theirs, earliest = np.unique(game[culprits], return_index=True)
        blamed[theirs] = culprits[earliest]

    kept = fate <= KEPT_THE_BETTER
    ranked = np.lexsort((total, turn[game[lead]]))
    seated = seats[np.argsort(ranked.argsort()[side], kind="stable")]
    ranked, seated = ranked[kept[game[lead[ranked]]]], seated[kept[game[seated]]]
    game_starts = np.append(0, sides[order[kept[order]]].cumsum())
    team_starts = np.append(0, np.bincount(side)[ranked].cumsum())
    layout = Layout.of(game_starts, team_starts, player[seated], total[ranked])
    return Assembled(layout, lead[ranked], fate, blamed)
