"""The hierarchy's posterior as a density over one vector that is close to standard normal."""

import jax
import jax.numpy as jnp
import numpy as np
from numpyro import handlers
from numpyro.infer.util import log_density

from spikerate.inference.density import hierarchy
from spikerate.inference.knots import Knots
from spikerate.inference.laplace import Laplace, approximate
from spikerate.model.settings import SCALE_SPREAD


class Preconditioned:
    """`hierarchy` under the change of variables that its Laplace approximation suggests."""

    def __init__(self, knots: Knots, directions: int = 192) -> None:
        self.knots = knots
        self.laplace = approximate(knots, directions)
        # A shock that the observations pin down counts as one sample of its scale, and others less.
        samples = np.bincount(knots.scale + 1, (1 - self.laplace.sd**2) ** 2)[1:]
        self.scale_sd = (SCALE_SPREAD**-2 + 2 * samples) ** -0.5
        self.size = len(knots.scales) + len(knots.shock)

    def potential(self, position: jax.Array, laplace: Laplace) -> jax.Array:
        """Minus the log density, with the Jacobian of the log scales. The shocks' is constant."""
        sites = self._sites(position, laplace)
        density: jax.Array = log_density(hierarchy, (self.knots,), {}, sites)[0]
        return -density - jnp.log(sites["scale"]).sum()

    def collect(self, position: jax.Array, laplace: Laplace) -> dict[str, jax.Array]:
        model = handlers.substitute(hierarchy, self._sites(position, laplace))
        trace = handlers.trace(model).get_trace(self.knots)
        return {name: trace[name]["value"] for name in ("scale", "latest", "log_likelihood")}

    def _sites(self, position: jax.Array, laplace: Laplace) -> dict[str, jax.Array]:
        count = len(self.knots.scales)
        log_scale, u = self.scale_sd * position[:count], position[count:]
        informed = self.laplace.informed
        # Single precision halves the cost of these products, at a relative error of 1e-7.
        along = laplace.stretch * (u[informed].astype(jnp.float32) @ laplace.directions)
        change = laplace.directions @ along.astype(jnp.float32)
        u = u.at[informed].add(change, indices_are_sorted=True, unique_indices=True)
        # A shock's mode depends on its scale. If the observations pin the effect down, a larger
        # scale needs a smaller shock. If they say little, a larger scale lets them move it further.
        follow = (2 * laplace.sd**2 - 1) * jnp.append(log_scale, 0.0)[self.knots.scale]
        shock = jnp.asarray((1 + follow) * laplace.mode + u * laplace.sd)
        return {"scale": jnp.exp(log_scale), "shock": shock}
