"""From one row per player and game to a `Layout`, in one pass however many rows there are."""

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
    game, label = (np.require(array, np.int32, ["C", "W"]) for array in (game, label))
    first_row, holder = (np.full(int(a.max(initial=0)) + 1, -1, np.int32) for a in (game, label))
    found = np.empty(len(game), np.int32)
    _first_alike(game, label, first_row, holder, found)
    return found


@kernel
def _first_alike(game: Ints, label: Ints, first_row: Ints, holder: Ints, found: Ints) -> None:
    for row in range(len(game) - 1, -1, -1):  # until a row is reached, `found` holds the next one
        found[row], first_row[game[row]] = first_row[game[row]], row
    for row in first_row:
        while row >= 0:
            following, own = found[row], label[row]
            if own >= 0 and (holder[own] < 0 or game[holder[own]] != game[row]):
                holder[own] = row
            found[row] = holder[own] if own >= 0 else row
            row = following


def assemble(
    game: Ints, player: Ints, team: Ints, value: Floats, order: Ints, games: int, *, summed: bool
) -> Assembled:
    """Those of the `games` that are listed in `order`.

    Low values are good, and rows whose value is NaN are left out. A team of -1 is a player alone,
    and `team` may be empty. A team's value is its players' sum if `summed`, else their best.
    """
    rows, lead = len(game), np.empty(len(game), np.int32)
    out = Layout._make(
        [*(np.zeros(n, np.int32) for n in (len(order) + 1, rows + 1, rows)), np.zeros(rows)]
    )
    fate, blamed = np.zeros(games, np.int8), np.zeros(games, np.int32)
    seat_of = np.full(int(player.max(initial=0)) + 1, -1, np.int32)
    side_of = np.full(int(team.max(initial=0)) + 1, -1, np.int32)
    game, player, team, order = (
        np.require(array, np.int32, ["C", "W"]) for array in (game, player, team, order)
    )
    scratch = (np.full(games, -1, np.int32), np.empty(rows, np.int32), seat_of, side_of)
    kept, teams, seats = _assemble(
        game, player, team, order, value, summed, *scratch, *out, lead, fate, blamed
    )
    trimmed = out.games[: kept + 1], out.teams[: teams + 1], out.player[:seats], out.rank[:teams]
    return Assembled(Layout(*trimmed), lead[:teams], fate, blamed)


@kernel
def _assemble(
    game: Ints, player: Ints, team: Ints, order: Ints, value: Floats, summed: bool,
    first_row: Ints, next_row: Ints, seat_of: Ints, side_of: Ints,
    games: Ints, teams: Ints, players: Ints, rank: Floats, lead: Ints, fate: Ints, blamed: Ints,
) -> tuple[int, int, int]:  # fmt: skip
    for row in range(len(game) - 1, -1, -1):
        blamed[game[row]] = row
        if value[row] == value[row]:
            next_row[row], first_row[game[row]] = first_row[game[row]], row
    rows, side, size, place, head = np.zeros((5, MOST_SEATS), np.int64)
    total = np.zeros(MOST_SEATS)
    kept = team_count = seat_count = 0
    for current in order:
        seats = sides = 0
        row = first_row[current]
        while row >= 0 and fate[current] <= KEPT_THE_BETTER:
            label, earlier = team[row] if len(team) else -1, seat_of[player[row]]
            if earlier >= 0:
                blamed[current] = row
                same = label == (team[rows[earlier]] if len(team) else -1)
                fate[current] = KEPT_THE_BETTER if same else ON_TWO_TEAMS
                if value[row] < value[rows[earlier]]:
                    rows[earlier] = row
            elif seats == MOST_SEATS:
                fate[current] = TOO_LARGE
            else:
                seat_of[player[row]], rows[seats] = seats, row
                if label >= 0 and side_of[label] >= 0:
                    side[seats] = side_of[label]
                else:
                    side[seats], size[sides] = sides, 0
                    if label >= 0:
                        side_of[label] = sides
                    sides += 1
                seats += 1
            row = next_row[row]

        for seat in range(seats):
            row, own = rows[seat], side[seat]
            seat_of[player[row]] = -1
            if len(team) and team[row] >= 0:
                side_of[team[row]] = -1
            if size[own] == 0:
                total[own], head[own] = value[row], row
            else:
                total[own] = total[own] + value[row] if summed else min(total[own], value[row])
            size[own] += 1
        if sides < 2 and fate[current] <= KEPT_THE_BETTER:
            fate[current] = ALONE
        if fate[current] > KEPT_THE_BETTER:
            continue

        for own in range(sides):  # a stable insertion sort
            position = own
            while position and total[place[position - 1]] > total[own]:
                place[position] = place[position - 1]
                position -= 1
            place[position] = own
        for position in range(sides):
            own = place[position]
            rank[team_count], lead[team_count] = total[own], head[own]
            seat_count, size[own] = seat_count + size[own], seat_count  # now where it is seated
            team_count += 1
            teams[team_count] = seat_count
        for seat in range(seats):
            players[size[side[seat]]] = player[rows[seat]]
            size[side[seat]] += 1
        kept += 1
        games[kept] = team_count
    return kept, team_count, seat_count
