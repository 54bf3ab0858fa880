"""Keeping a sampler's faults visible in draws to which independent noise has been added.

Noise mixes perfectly, so it would hide chains that disagree or crawl from R-hat and ESS. A fit
therefore notes where each short run of its own draws lay, and the noisy draws are ordered to match.
"""

import numpy as np

from spikerate.common.arrays import Floats

_RUN = 50
"""Divides half a chain. Shorter runs would blur the correlations between quantities."""


def runs_of(draws: Floats) -> Floats:
    """The mean and deviation, along a new first axis, of each run along the last axis."""
    runs = draws.reshape(*draws.shape[:-1], -1, _RUN)
    return np.array([runs.mean(axis=-1, dtype=float), runs.std(axis=-1, dtype=float)], np.float32)


def following(draws: Floats, runs: Floats) -> Floats:
    """The same values, in an order in which each run lies and spreads as in `runs`.

    A draw keeps its standing within its run, and so its ties to the other quantities. A quantity
    that the sampler never moved is left as it is.
    """
    ordered = draws.copy()
    for at in np.ndindex(draws.shape[:-1]):
        (mean, sd), own = runs[:, *at, :, None], draws[at].reshape(-1, _RUN)
        if max(sd.max(), np.ptp(mean)) > 1e-6:
            standing = (own - own.mean(axis=1)[:, None]) / np.maximum(own.std(axis=1), 1e-12)[
                :, None
            ]
            ordered[at][np.argsort(mean + sd * standing, axis=None)] = np.sort(own, axis=None)
    return ordered
