"""Which round scores a Valorant map can have."""

from spikerate.arrays import Bools, Floats

ROUNDS_TO_WIN = 13
HALF = 12


def is_possible(score1: Floats, score2: Floats) -> Bools:
    """True for 13 to 0-11, or a two-round lead in overtime. False where a score is NaN."""
    lead = abs(score1 - score2)
    high = (score1 + score2 + lead) / 2
    in_regulation = (high == ROUNDS_TO_WIN) & (lead >= 2) & (lead <= ROUNDS_TO_WIN)
    return in_regulation | ((high > ROUNDS_TO_WIN) & (lead == 2))


def is_possible_score(score1: int, score2: int) -> bool:
    return bool(is_possible(score1, score2))  # type: ignore[arg-type]


def sides_add_up(score: int, other: int, attack: int, defence: int) -> bool:
    """Whether a team's rounds by side make its score, overtime aside."""
    return attack + defence == (HALF if min(score, other) >= HALF else score)
