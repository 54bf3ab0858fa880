"""Scores of probability forecasts. `p` is the chance given to the first team, `won` whether it did.

Every score is the same whichever team is listed first.
"""

from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.scoring.calibration import expected_calibration_error, for_favourite

UPSET = 0.4
"""A win is an upset if it was given less than this. A closer miss is only a miss."""

LOG_LOSS = (
    "Log loss scores the chance that was given to the winner. Lower is better: a coin scores "
    "0.693, and confident misses cost the most."
)
ACCURACY = "How often the favourite won. A forecast of exactly 50% has none, and is left out."

_CERTAIN = 1e-12


class Scores(NamedTuple):
    """Of the `n` forecasts, `called` had a favourite, which won `right` times: that is `accuracy`.

    `winner_probability` is the mean chance given to the team that went on to win.
    """

    n: int
    log_loss: float
    accuracy: float
    brier: float
    ece: float
    winner_probability: float
    called: int
    right: int


def given_to_winner(p: Floats, won: Bools) -> Floats:
    return np.where(won, p, 1 - p)


def called_right(p: float, won: bool) -> bool | None:
    """Whether the favourite won. None at exactly 50%, where there is no favourite."""
    return None if p == 0.5 else bool((p > 0.5) == won)


def outcome(p: float, won: bool) -> str:
    """`Called it`, `Missed` or `Upset`, or nothing if there was no favourite."""
    if (p if won else 1 - p) < UPSET:
        return "Upset"
    return {True: "Called it", False: "Missed", None: ""}[called_right(p, won)]


def biggest_upsets(p: Floats, won: Bools, count: int = 10) -> Ints:
    """The positions of at most `count` upsets, the least expected first."""
    given = given_to_winner(p, won)
    least = np.argsort(given, kind="stable")[:count]
    return least[given[least] < UPSET]


def log_losses(p: Floats, won: Bools) -> Floats:
    """The loss of each forecast in nats. A coin's is 0.693."""
    return -np.log(np.clip(given_to_winner(p, won), _CERTAIN, None))


def binomial_losses(p: Floats, wins: Floats, losses: Floats) -> Floats:
    """The loss of forecasting `p` for every trial, less that of the best `p` in hindsight."""
    best = np.clip(wins / (wins + losses), _CERTAIN, 1 - _CERTAIN)
    p = np.clip(p, _CERTAIN, 1 - _CERTAIN)
    return np.maximum(wins * np.log(best / p) + losses * np.log((1 - best) / (1 - p)), 0)


def score(p: Floats, won: Bools) -> Scores:
    """All scores at once. Those that nothing bears on are NaN, such as the accuracy of a coin."""
    if len(p) == 0:
        return Scores(0, np.nan, np.nan, np.nan, np.nan, np.nan, 0, 0)
    given, (_, favourite_won) = given_to_winner(p, won), for_favourite(p, won)
    called, right = len(favourite_won), int(favourite_won.sum())
    return Scores(
        n=len(p),
        log_loss=float(log_losses(p, won).mean()),
        accuracy=right / called if called else np.nan,
        brier=float(((1 - given) ** 2).mean()),
        ece=expected_calibration_error(p, won),
        winner_probability=float(given.mean()),
        called=called,
        right=right,
    )


class Calls(NamedTuple):
    """Forecasts beside what happened, and the series that each belongs to."""

    p: Floats
    won: Bools
    series: Ints

    @property
    def losses(self) -> Floats:
        return log_losses(self.p, self.won)

    @property
    def scores(self) -> Scores:
        return score(self.p, self.won)
