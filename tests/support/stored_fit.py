"""A stored fit that takes no sampling to make."""

from dataclasses import replace

import numpy as np

from spikerate.jobs.stored_fits import Fit, fit_key, save_fit


def store_fit(dataset, layers=("region",)):
    """The quick filter's draws, stored exactly as a sampler's are."""
    fit = Fit("nuts", list(layers), None, 1.0, 4000, 1.0, 4000.0, 0, None, {}, {})
    draws = dataset.forecaster(layers, method="quick").draws
    draws = replace(draws, method="nuts", joint=np.hstack([draws.joint, -draws.joint]))
    fit = Fit(**vars(fit) | {"settings": dict(draws.settings)})
    save_fit(dataset.path, fit_key(dataset.panel, layers, "nuts"), fit, draws)
