"""What the results that were entered say about the teams' strengths."""

from collections.abc import Sequence

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.common.logits import logistic
from spikerate.forecast.match.series import chance_by_format
from spikerate.forecast.tournament.state import Entry

_STEPS, _SETTLED, _NUDGE = 50, 1e-6, 1e-3


def updated(strengths: Floats, results: Sequence[tuple[Entry, int]]) -> Floats:
    """Draws of shape (teams, draws), moved and narrowed by results and the lengths of their series.

    The draws are taken as normal, and so is their posterior (Laplace's approximation). A result
    counts by its maps where they were given, and else as one won series.
    """
    if not results:
        return strengths
    mean = strengths.mean(axis=1, dtype=float)
    axes, sizes, shape = np.linalg.svd(strengths - mean[:, None], full_matrices=False)
    scale = np.sqrt(strengths.shape[1])
    root = axes * sizes / scale
    winners, losers = np.array([entry[:2] for entry, _ in results]).T
    gaps, before = root[winners] - root[losers], mean[winners] - mean[losers]
    won, lost = np.array([entry.maps or (1, 0) for entry, _ in results]).T[..., None]
    lengths = np.array([1 if entry.maps else best_of for entry, best_of in results])

    shift = np.zeros(len(sizes))
    for _ in range(_STEPS):
        near = (before + gaps @ shift)[:, None] + _NUDGE * np.array([-1, 0, 1])
        chance, against = (chance_by_format(logistic(gap), lengths) for gap in (near, -near))
        low, middle, high = (won * np.log(chance) + lost * np.log(against)).T
        slope, bend = (high - low) / (2 * _NUDGE), (2 * middle - low - high) / _NUDGE**2
        precision = np.eye(len(shift)) + gaps.T @ (gaps * np.maximum(bend, 0)[:, None])
        step = np.linalg.solve(precision, gaps.T @ slope - shift)
        shift += step / max(1, np.abs(gaps @ step).max())
        if np.abs(step).max() < _SETTLED:
            break
    values, vectors = np.linalg.eigh(precision)
    narrowed = vectors / np.sqrt(values) @ vectors.T
    return np.asarray(mean[:, None] + root @ (shift[:, None] + narrowed @ shape * scale))
