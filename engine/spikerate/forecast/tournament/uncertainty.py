"""How much a simulated chance depends on which draw of strengths is the true one."""

import numpy as np

from spikerate.common.arrays import Bools, Floats

_Z90, _MOST_EXPLAINED = 1.645, 0.98


def intervals(per_draw: Floats, runs: int, strengths: Floats, open_: Bools) -> Floats:
    """The 90% range of each team's chance, from its share of successes in each draw's `runs` runs.

    A long shot succeeds too seldom to measure its chance draw by draw. So the chance is taken as a
    probit curve of the strengths, whose slope shows in how far the draws with a success lie from
    the average one. The range also covers the noise of the count itself, wherever the question is
    still `open_`.
    """
    from scipy.special import betaincinv, ndtr, ndtri

    draws, mean = per_draw.shape[1], per_draw.mean(axis=1)
    total = draws * runs
    centred = strengths - strengths.mean(axis=0, dtype=float)
    centred = centred - centred.mean(axis=1, keepdims=True)
    _, sizes, shape = np.linalg.svd(centred, full_matrices=False)
    directions = shape[sizes > 1e-6 * sizes.max(initial=1e-3)]
    noise = mean * (1 - mean) / total
    by_all = ((per_draw @ directions.T) ** 2).sum(axis=1) / draws - len(directions) * noise
    own = centred / np.maximum(centred.std(axis=1, keepdims=True), 1e-9)
    by_own = (per_draw * own).mean(axis=1) ** 2
    # With few successes, the sum over every direction is mostly noise.
    clear = by_all > 3 * np.sqrt(2 * len(directions)) * noise
    middle = ndtri(np.clip(mean, 1e-12, 1 - 1e-12))
    explained = np.where(clear, np.maximum(by_all, by_own), by_own) * 2 * np.pi * np.exp(middle**2)
    explained = np.where(noise > 0, np.minimum(explained, _MOST_EXPLAINED), 0)
    low, high = ndtr(
        (middle + np.outer([-_Z90, _Z90], np.sqrt(explained))) / np.sqrt(1 - explained)
    )
    fewest, most = betaincinv(mean * total + 0.5, (1 - mean) * total + 0.5, [[0.05], [0.95]])
    ends = np.minimum.reduce([low, fewest, mean]), np.maximum.reduce([high, most, mean])
    return np.asarray(np.where(open_, ends, mean))
