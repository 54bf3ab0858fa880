"""Logs of games between players whose skills are known."""

import numpy as np

from spikerate.games.records import Games, Layout


def simulated(count, players, field=2, *, spread=1.0, team=1, ties=None):
    """The games and the skills. A performance is a skill plus a standard normal.

    `ties` turns the teams' performances, best first, into ranks.
    """
    rng = np.random.default_rng(0)
    skill = rng.normal(0, spread, players)
    if field * team == 2:
        first = rng.integers(players, size=count)
        seats = np.column_stack([first, (first + rng.integers(1, players, count)) % players])
    else:
        seats = rng.random((count, players)).argsort()[:, : field * team]
    seats = seats.reshape(count, field, team)
    shown = rng.normal(skill[seats], 1).sum(axis=2)
    seats = np.take_along_axis(seats, (-shown).argsort()[:, :, None], 1)
    shown = -np.sort(-shown)
    ranks = ties(shown) if ties else -shown
    starts = np.arange(count + 1) * field, np.arange(count * field + 1) * team
    layout = Layout.of(*starts, seats.ravel(), ranks.ravel())
    return Games(tuple(map(str, range(players))), layout), skill
