"""The hierarchy in NumPyro. The layers decide which knots and outcomes there are, nothing else."""

from typing import Any

import jax
import jax.numpy as jnp
import numpyro
import numpyro.distributions as dist

from spikerate.inference.knots import Knots, Outcomes, Terms
from spikerate.model.observations import Family

SCALE_SPREAD = 0.2
"""Each sd and drift has a log-normal prior this wide around its tuned setting."""

# Checking each index costs as much as using it.
_TRUSTED: dict[str, Any] = {"mode": "promise_in_bounds", "wrap_negative_indices": False}


def hierarchy(knots: Knots) -> None:
    scale = numpyro.sample("scale", dist.LogNormal(0, SCALE_SPREAD).expand([len(knots.scales)]))
    shock = numpyro.sample("shock", dist.Normal(0, 1).expand([len(knots.shock)]))
    change = knots.start + jnp.append(scale, 1.0)[knots.scale] * knots.shock * shock
    value = _sums(knots.paths, change)
    numpyro.deterministic("latest", value[knots.last])

    shared = _sums(knots.shared, value)
    for outcomes in knots.outcomes:
        effect = outcomes.slope * (shared[outcomes.step] + _sums(outcomes.local, value))
        numpyro.factor(outcomes.family.name, _log_likelihood(outcomes, effect))


def _log_likelihood(outcomes: Outcomes, effect: jax.Array) -> jax.Array:
    """Up to a constant: Gaussian in the mean `effect`, or binomial in those log odds."""
    if outcomes.family == Family.FORM:
        return effect @ outcomes.total - effect**2 @ outcomes.trials / 2
    # Four times as fast as softplus, and log odds never come near overflowing it.
    return effect @ outcomes.total - jnp.log(1 + jnp.exp(effect)) @ outcomes.trials


def _sums(terms: Terms, value: jax.Array) -> jax.Array:
    if not len(terms.row):
        return jnp.zeros(terms.rows)
    products = value.at[terms.knot].get(**_TRUSTED) * terms.weight
    return jnp.zeros(terms.rows).at[terms.row].add(products, indices_are_sorted=True, **_TRUSTED)
