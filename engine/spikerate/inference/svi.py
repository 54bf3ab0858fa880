"""Stochastic variational inference on a density over one vector. Child processes only.

The guide is a diagonal Gaussian. It is fitted to the preconditioned density, so its draws keep the
correlations that the Laplace approximation found.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist
from numpyro.infer import SVI, Trace_ELBO

from spikerate.common.arrays import Floats
from spikerate.inference.draws import SVI_SETTLED

_WINDOW = 200


class Guide(NamedTuple):
    """The fitted Gaussian.

    `movement` is the root mean square change of `loc` and `sd` over the last window of steps, in
    units of `sd`. It is small once the fit has settled.
    """

    loc: Floats
    sd: Floats
    movement: float


def fit_guide(
    potential: Callable[[jax.Array], jax.Array],
    size: int,
    tell: Callable[[float], None],
    *,
    most_windows: int = 15,
    seed: int = 0,
) -> Guide:
    """Run Adam in windows, averaging the guide over each, until two windows in a row agree."""

    def model() -> None:
        position = numpyro.sample("position", dist.Normal().expand([size]).to_event().mask(False))
        with numpyro.handlers.block():  # or the sites inside the potential would count twice
            energy = potential(position)
        numpyro.factor("density", -energy)

    def guide() -> None:
        loc, log_sd = (numpyro.param(name, jnp.zeros(size)) for name in ("loc", "log_sd"))
        numpyro.sample("position", dist.Normal(loc, jnp.exp(log_sd)).to_event())

    optimiser = numpyro.optim.Adam(lambda step: 0.05 / (1 + step / _WINDOW))
    svi = SVI(model, guide, optimiser, Trace_ELBO())

    @jax.jit
    def window(state: Any) -> Any:
        def step(_: int, carried: Any) -> Any:
            state = svi.update(carried[0])[0]
            return state, jax.tree.map(jnp.add, carried[1], svi.get_params(state))

        zeros = jax.tree.map(jnp.zeros_like, svi.get_params(state))
        state, sums = jax.lax.fori_loop(0, _WINDOW, step, (state, zeros))
        return state, sums["loc"] / _WINDOW, jnp.exp(sums["log_sd"] / _WINDOW)

    state = jax.jit(svi.init)(jax.random.PRNGKey(seed))
    found = Guide(np.zeros(size), np.ones(size), np.inf)
    for done in range(most_windows):
        tell(done / most_windows)
        state, loc, sd = window(state)
        change = np.concatenate([(loc - found.loc) / sd, (sd - found.sd) / sd])
        found = Guide(np.asarray(loc), np.asarray(sd), float(np.sqrt(np.mean(change**2))))
        if found.movement < SVI_SETTLED:
            break
    return found
