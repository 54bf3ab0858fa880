"""What the kernels of the online systems share.

Each takes the four arrays of a `Layout`, then:

- `order`: the games to play. `~g` only looks at game g, without learning from it.
- `state`: per player `mu`, `sigma` and one number of the system's own. It is updated in place.
- `before`: per seat, filled with `mu`, `sigma` and the seat's advantage as the game began, unless
  it is empty.
- `sides`: per team, the weight of its game and 1 if it is the first side. Empty with no options on.
- `advantage`: what each player of a first side gains, and its precision. It is updated in place.
- `work`: scratch rows as long as the largest game.

and last its own settings, in the order in which `systems.py` lists them.
"""

from spikerate.common.arrays import Floats, Ints
from spikerate.common.cache.jit import inlined


@inlined
def begin(
    entry: int, games: Ints, teams: Ints, player: Ints,
    state: Floats, before: Floats, sides: Floats, advantage: Floats,
) -> tuple[int, int]:  # fmt: skip
    """Fill `before` for one entry of `order`. Returns its game's first team, and how many it has."""
    game = entry if entry >= 0 else ~entry
    if len(before):
        for team in range(games[game], games[game + 1]):
            for seat in range(teams[team], teams[team + 1]):
                before[seat, 0], before[seat, 1] = state[player[seat], 0], state[player[seat], 1]
                before[seat, 2] = head_start(team, sides, advantage)
    return games[game], games[game + 1] - games[game]


@inlined
def head_start(team: int, sides: Floats, advantage: Floats) -> float:
    """What is added to the rating of each of the team's players in this game."""
    return float(sides[team, 1] * advantage[0]) if len(sides) else 0.0


@inlined
def weigh(team: int, sides: Floats, advantage: Floats, slope: float, information: float) -> float:
    """The weight of the team's result. If it is a first side, the advantage learns from it too.

    `slope` and `information` are the first and the negated second derivative of the result's log
    likelihood, as all the team's players get better. The step is that of a Kalman filter.
    """
    if not len(sides):
        return 1.0
    if sides[team, 1]:
        advantage[1] += information
        advantage[0] += sides[team, 0] * slope / advantage[1]
    return float(sides[team, 0])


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
