"""Which round scores a Valorant map can have."""

MOST_MAPS_WON = 4
ROUNDS_TO_WIN = 13
HALF = 12

DAY_SD = 0.38
"""How much the teams' form varies from map to map, in log odds of a round.

With it, a score varies about twice as much as a binomial would.
"""


def is_possible(score1: float, score2: float, scrim: bool = False) -> bool:
    """True for 13 to 0-11, or a two-round lead in overtime. False if a score is NaN.

    A scrim may also play out both halves, and so end 16-8 or 12-12.
    """
    if scrim and score1 + score2 == 2 * HALF and min(score1, score2) >= 0:
        return True
    high, lead = max(score1, score2), abs(score1 - score2)
    return lead == 2 if high > ROUNDS_TO_WIN else high == ROUNDS_TO_WIN and lead >= 2


def map_winners(score1: int, score2: int) -> list[int]:
    """Who won each map of a series that is known only by its score. The winner takes the last."""
    last = 1 + (score2 > score1)
    return [last, 3 - last] * min(score1, score2) + [last] * abs(score1 - score2)


def sides_add_up(score: int, other: int, attack: int, defence: int) -> bool:
    """Whether a team's rounds by side make its score, overtime aside."""
    return attack + defence == (HALF if min(score, other) >= HALF else score)
