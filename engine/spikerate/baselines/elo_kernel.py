"""Elo's inner loop. Ratings are in logits about zero."""

import math

from spikerate.common.arrays import Floats, Ints
from spikerate.common.cache.jit import kernel


@kernel
def sweep(
    team1: Ints,
    team2: Ints,
    season: Ints,
    known: Ints,
    outcome: Floats,
    step: Floats,
    kept: float,
    ratings: Floats,
    rated_in: Ints,
    gaps: Floats,
) -> None:
    """Fill `gaps` with each map's forecast, and leave `ratings` as they are after the last map."""
    asked = 0
    for played in range(len(outcome) + 1):
        while asked < len(outcome) and known[asked] <= played:
            a, b = team1[asked], team2[asked]
            gaps[asked] = ratings[a] * kept ** (season[asked] - rated_in[a])
            gaps[asked] -= ratings[b] * kept ** (season[asked] - rated_in[b])
            asked += 1
        if played < len(outcome):
            a, b = team1[played], team2[played]
            for team in (a, b):
                ratings[team] *= kept ** (season[played] - rated_in[team])
                rated_in[team] = season[played]
            change = step[played] * (outcome[played] - 1 / (1 + math.exp(ratings[b] - ratings[a])))
            ratings[a] += change
            ratings[b] -= change
