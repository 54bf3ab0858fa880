"""Win rate: each team's share of maps won, under a Beta(2.5, 2.5) prior.

A draw is half a win, and each map counts for its weight.
"""

import numpy as np

from spikerate.baselines.maps import Maps
from spikerate.common.arrays import Floats, Ints

PRIOR = 2.5


def records(maps: Maps) -> Floats:
    """Two rows, with a column for each team: its wins, and the maps that it played."""
    teams = np.concatenate([maps.team1, maps.team2])
    return np.array([np.bincount(teams, each, maps.teams) for each in _credits(maps)])


def rate(wins: Floats, played: Floats) -> Floats:
    return (wins + PRIOR) / (played + 2 * PRIOR)


def chance(rate1: Floats, rate2: Floats) -> Floats:
    """The first team's chance on a map."""
    return rate1 / (rate1 + rate2)


def chance_draws(wins: Floats, played: Floats, *, count: int = 4000, seed: int = 0) -> Floats:
    """Draws of that chance for two teams, from the posterior of each rate."""
    rng = np.random.default_rng(seed)
    rates = rng.beta(wins + PRIOR, played - wins + PRIOR, size=(count, 2))
    return chance(rates[:, 0], rates[:, 1])


def forecasts(maps: Maps) -> Floats:
    """Team 1's chance on each map."""
    size = len(maps.outcome) + 1
    appearances = np.concatenate([maps.team1, maps.team2]) * size + np.tile(np.arange(size - 1), 2)
    order = np.argsort(appearances)
    appearances = appearances[order]
    wins, played = (np.append(0, each[order].cumsum()) for each in _credits(maps))

    def rate_then(team: Ints) -> Floats:
        first, last = np.searchsorted(appearances, [team * size, team * size + maps.known])
        return rate(wins[last] - wins[first], played[last] - played[first])

    return chance(rate_then(maps.team1), rate_then(maps.team2))


def _credits(maps: Maps) -> tuple[Floats, Floats]:
    """What each map adds to the wins and to the maps played: of every team 1, then every team 2."""
    weight = np.tile(maps.weight, 2)
    return weight * np.concatenate([maps.outcome, 1 - maps.outcome]), weight
