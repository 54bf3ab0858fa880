"""From one row per player and game to a `Layout`."""

import math
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.cache.jit import kernel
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
    A player who is listed twice keeps the first row's place and the best row's result.
    """
    team = team if len(team) else np.full(len(game), -1, np.int32)
    game, player, team, order = (
        np.require(each, np.int32, ["C", "W"]) for each in (game, player, team, order)
    )
    count = len(game)
    game_starts, team_starts, players, lead = np.zeros((4, count + 1), np.int32)
    rank, fate, blamed = np.empty(count), np.full(games, KEPT, np.int8), np.zeros(games, np.int32)
    kept = _assemble(
        game, player, team, order, np.require(value, float, ["C", "W"]), summed,
        np.full(games, -1, np.int32), np.empty(count, np.int32),
        np.full(player.max(initial=0) + 1, -1), np.full(team.max(initial=0) + 1, -1),
        np.empty((6, count), np.int32), np.empty(count),
        game_starts, team_starts, players, rank, lead, fate, blamed,
    )  # fmt: skip
    teams = game_starts[kept]
    seated = players[: team_starts[teams]]
    layout = Layout.of(game_starts[: kept + 1], team_starts[: teams + 1], seated, rank[:teams])
    return Assembled(layout, lead[:teams], fate, blamed)


@kernel
def _assemble(
    game: Ints, player: Ints, team: Ints, order: Ints, value: Floats, summed: bool,
    top: Ints, below: Ints, seat_of: Ints, side_of: Ints, work: Ints, total: Floats,
    game_starts: Ints, team_starts: Ints, players: Ints, rank: Floats,
    lead: Ints, fate: Ints, blamed: Ints,
) -> int:  # fmt: skip
    """Fill the arrays from `game_starts` on, a game at a time, and return how many were kept.

    A game's rows are chained from its `top` row through `below`. `seat_of` a player and `side_of`
    a team are their numbers in the game at hand, and -1 between games.
    """
    first, best, side, head, size, ranked = work[0], work[1], work[2], work[3], work[4], work[5]
    for row in range(len(game) - 1, -1, -1):
        blamed[game[row]] = row
        if not math.isnan(value[row]):
            below[row], top[game[row]] = top[game[row]], row
    kept = 0
    for at in order:
        seats, sides, row = 0, 0, top[at]
        while row >= 0:
            seat = seat_of[player[row]]
            if seat < 0:
                seat_of[player[row]], first[seats], best[seats] = seats, row, row
                seats += 1
            elif fate[at] != ON_TWO_TEAMS:
                torn = team[row] != team[first[seat]]
                fate[at], blamed[at] = ON_TWO_TEAMS if torn else KEPT_THE_BETTER, row
                if value[row] < value[best[seat]]:
                    best[seat] = row
            row = below[row]
        for seat in range(seats):
            row = best[seat]
            own = side[seat] = side_of[team[row]] if team[row] >= 0 else -1
            if own < 0:
                own = side[seat] = sides
                head[own], size[own], total[own] = row, 0, 0.0 if summed else math.inf
                sides += 1
                if team[row] >= 0:
                    side_of[team[row]] = own
            size[own] += 1
            total[own] = total[own] + value[row] if summed else min(total[own], value[row])
        for seat in range(seats):
            seat_of[player[best[seat]]] = side_of[max(team[best[seat]], 0)] = -1
        if seats > MOST_SEATS:
            fate[at] = TOO_LARGE
        elif sides < 2 and fate[at] != ON_TWO_TEAMS:
            fate[at] = ALONE
        if fate[at] > KEPT_THE_BETTER:
            continue

        for own in range(sides):
            place = own
            while place and total[ranked[place - 1]] > total[own]:
                ranked[place] = ranked[place - 1]
                place -= 1
            ranked[place] = own
        for place in range(sides):
            own, out = ranked[place], game_starts[kept] + place
            rank[out], lead[out] = total[own], head[own]
            team_starts[out + 1] = team_starts[out] + size[own]
            head[own] = team_starts[out]  # from here on, the side's next free seat
        for seat in range(seats):
            players[head[side[seat]]] = player[best[seat]]
            head[side[seat]] += 1
        game_starts[kept + 1] = game_starts[kept] + sides
        kept += 1
    return kept
