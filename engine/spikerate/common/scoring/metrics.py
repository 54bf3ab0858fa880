"""Scores of probability forecasts. `p` is the chance given to the first team, `won` whether it did.

Every score is the same whichever team is listed first.
"""

from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.scoring.calibration import expected_calibration_error

_CERTAIN = 1e-12


class Scores(NamedTuple):
    """`winner_probability` is the mean chance given to the team that went on to win."""

    n: int
    log_loss: float
    accuracy: float
    brier: float
    ece: float
    winner_probability: float


def given_to_winner(p: Floats, won: Bools) -> Floats:
    return np.where(won, p, 1 - p)


def log_losses(p: Floats, won: Bools) -> Floats:
    """The loss of each forecast in nats. A coin's is 0.693."""
    return -np.log(np.clip(given_to_winner(p, won), _CERTAIN, None))


def binomial_losses(p: Floats, wins: Floats, losses: Floats) -> Floats:
    """The loss of forecasting `p` for every trial, less that of the best `p` in hindsight."""
    best = np.clip(wins / (wins + losses), _CERTAIN, 1 - _CERTAIN)
    p = np.clip(p, _CERTAIN, 1 - _CERTAIN)
    return np.maximum(wins * np.log(best / p) + losses * np.log((1 - best) / (1 - p)), 0)


def score(p: Floats, won: Bools) -> Scores:
    """All scores at once. A forecast of exactly 50% counts as half right."""
    if len(p) == 0:
        return Scores(0, *[float("nan")] * 5)
    right = given_to_winner(p, won)
    return Scores(
        n=len(p),
        log_loss=float(log_losses(p, won).mean()),
        accuracy=float((np.sign(right - 0.5) + 1).mean() / 2),
        brier=float(((1 - right) ** 2).mean()),
        ece=expected_calibration_error(p, won),
        winner_probability=float(right.mean()),
    )


class Calls(NamedTuple):
    """Forecasts beside what happened, and the series that each belongs to."""

    p: Floats
    won: Bools
    series: Ints

    @property
    def losses(self) -> Floats:
        return log_losses(self.p, self.won)
