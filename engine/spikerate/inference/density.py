"""The hierarchy as the samplers see it: sparse sums of knots. `model/hierarchy.py` reads better."""

from typing import Any

import jax
import jax.numpy as jnp
import numpyro
import numpyro.distributions as dist

from spikerate.inference.knots import Knots, Terms
from spikerate.model.likelihoods import log_likelihood
from spikerate.model.settings import SCALE_SPREAD

# Checking each index costs as much as using it.
_TRUSTED: dict[str, Any] = {"mode": "promise_in_bounds", "wrap_negative_indices": False}


def hierarchy(knots: Knots) -> None:
    scale = numpyro.sample("scale", dist.LogNormal(0, SCALE_SPREAD).expand([len(knots.scales)]))
    shock = numpyro.sample("shock", dist.Normal(0, 1).expand([len(knots.shock)]))
    change = knots.start + jnp.append(scale, 1.0)[knots.scale] * knots.shock * shock
    value = _sums(knots.paths, change)
    numpyro.deterministic("latest", value[knots.last])

    shared = _sums(knots.shared, value)
    for rows in knots.outcomes:
        eta = rows.slope * (shared[rows.step] + _sums(rows.local, value))
        density = log_likelihood(eta, rows.total, rows.trials, rows.likelihood.gaussian, jnp)
        numpyro.factor(rows.likelihood.name, density)

    # The terms of those factors that belong to each map, from the knots of its own time.
    each = knots.pointwise
    eta = (shared[each.step] + _sums(each.local, value)) * each.slope
    terms = eta * each.total - jax.nn.softplus(eta) * each.trials
    numpyro.deterministic("log_likelihood", jnp.zeros(len(each.maps)).at[each.of_map].add(terms))


def _sums(terms: Terms, value: jax.Array) -> jax.Array:
    if not len(terms.row):
        return jnp.zeros(terms.rows)
    products = value.at[terms.knot].get(**_TRUSTED) * terms.weight
    return jnp.zeros(terms.rows).at[terms.row].add(products, indices_are_sorted=True, **_TRUSTED)
