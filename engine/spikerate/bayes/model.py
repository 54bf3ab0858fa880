"""The hierarchy in NumPyro. The layers decide which knots and outcomes there are, nothing else."""

import jax
import jax.numpy as jnp
import numpy as np
import numpyro
import numpyro.distributions as dist

from spikerate.bayes.evidence import Family
from spikerate.bayes.knots import Knots, Outcomes, Terms

SCALE_SPREAD = 0.2
"""Each sd and drift has a log-normal prior this wide around its tuned setting."""


def hierarchy(knots: Knots) -> None:
    scale = numpyro.sample("scale", dist.LogNormal(0, SCALE_SPREAD).expand([len(knots.scales)]))
    shock = numpyro.sample("shock", dist.Normal(0, 1).expand([len(knots.shock)]))
    value = accumulate(knots, knots.start + scale[knots.scale] * knots.shock * shock)
    numpyro.deterministic("latest", value[knots.last])

    shared = _sums(knots.shared, value)
    for outcomes in knots.outcomes:
        effect = outcomes.slope * (shared[outcomes.step] + _sums(outcomes.local, value))
        numpyro.factor(outcomes.family.name, _log_likelihood(outcomes, effect).sum())


def _log_likelihood(outcomes: Outcomes, effect: jax.Array) -> jax.Array:
    """Up to a constant: Gaussian in the mean `effect`, or binomial in those log odds."""
    if outcomes.family == Family.FORM:
        return effect * outcomes.total - effect**2 * outcomes.trials / 2
    # Four times as fast as softplus, and log odds never come near overflowing it.
    return effect * outcomes.total - jnp.log(1 + jnp.exp(effect)) * outcomes.trials


def accumulate(knots: Knots, changes: jax.Array) -> jax.Array:
    """Solve `value[i] = kept[i] * value[i - 1] + changes[i]`, doubling the reach each time."""
    value, kept, reach = changes, knots.kept, 1
    while kept.any():
        value = value + kept * jnp.roll(value, reach)
        kept, reach = kept * np.roll(kept, reach), 2 * reach
    return value


def _sums(terms: Terms, value: jax.Array) -> jax.Array:
    products = value[terms.knot] * terms.weight
    return jax.ops.segment_sum(products, terms.row, terms.rows, indices_are_sorted=True)
