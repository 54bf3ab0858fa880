"""What the kernels of the online systems share.

Each takes the four arrays of a `Layout`, then:

- `order`: the games to play. `~g` only looks at game g, without learning from it.
- `state`: per player `mu`, `sigma` and one number of the system's own. It is updated in place.
- `before`: per seat, filled with `mu` and `sigma` as the game began, unless it is empty.
- `work`: scratch rows as long as the largest game.

and last its own settings, in the order in which `systems.py` lists them.
"""

from spikerate.common.arrays import Floats, Ints
from spikerate.common.jit import inlined


@inlined
def begin(
    entry: int, games: Ints, teams: Ints, player: Ints, state: Floats, before: Floats
) -> tuple[int, int]:
    """Fill `before` for one entry of `order`. Returns its game's first team, and how many it has."""
    game = entry if entry >= 0 else ~entry
    if len(before):
        for seat in range(teams[games[game]], teams[games[game + 1]]):
            before[seat, 0], before[seat, 1] = state[player[seat], 0], state[player[seat], 1]
    return games[game], games[game + 1] - games[game]


@inlined
def team_totals(
    first: int, last: int, player: Ints, state: Floats, added: float
) -> tuple[float, float]:
    """The sum of `mu` over some seats, and of `sigma ** 2 + added`."""
    mean = variance = 0.0
    for seat in range(first, last):
        mean += state[player[seat], 0]
        variance += state[player[seat], 1] ** 2 + added
    return mean, variance
