"""What the kernels of the online systems share.

Each takes the four arrays of a `Layout`, then:

- `order`: the games to play. `~g` only looks at game g, without learning from it.
- `state`: per player `mu`, `sigma` and one number of the system's own. It is updated in place.
- `before`: per seat, filled with `mu` and `sigma` as the game began, unless it is empty.
- `work`: scratch rows as long as the largest game.

and last its own settings, in the order in which `systems.py` lists them.
"""

from spikerate.arrays import Floats, Ints
from spikerate.jit import inlined


@inlined
def note_before(first: int, last: int, player: Ints, state: Floats, before: Floats) -> None:
    if len(before):
        for seat in range(first, last):
            before[seat, 0], before[seat, 1] = state[player[seat], 0], state[player[seat], 1]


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
