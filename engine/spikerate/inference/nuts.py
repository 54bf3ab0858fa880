"""NumPyro's NUTS, compiled once as a single program and run for each chain in a thread.

Only child processes import this module. NumPyro's own `MCMC` compiles dozens of small programs
before its first draw, and compiles again for each new set of data; this does neither.
"""

import itertools
import os
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Any, NamedTuple
from unittest.mock import patch

import jax
import jax.numpy as jnp
import numpy as np
from numpyro.infer.hmc import hmc
from numpyro.infer.hmc_util import IntegratorState, velocity_verlet

from spikerate.common.arrays import Floats

# Chains have a core each already. Splitting their small arrays over more threads only costs time.
os.environ.setdefault(
    "XLA_FLAGS",
    "--xla_cpu_multi_thread_eigen=false --xla_disable_hlo_passes=cpu-parallel-task-assigner",
)
jax.config.update("jax_enable_x64", True)

TRACING = threading.Lock()
"""NumPyro keeps its handlers in one global stack, so only one thread may run a model at a time."""

_DRAWS_PER_REPORT = 25

_TURNS = (0.5 - 0.05**0.5, 0.2**0.5, 0.5 - 0.05**0.5)
_KICKS = (1 / 12, 5 / 12, 5 / 12, 1 / 12)
_LONGEST_STEP = 1.45
"""In radians. Just under a quarter turn, so that two steps never merely mirror the start."""

Tree = Any
"""Arrays in any nesting of dicts and tuples."""


class Schedule(NamedTuple):
    """`rounded` says that the posterior is close to standard normal.

    There is then no mass matrix to learn, and the integrator can take far longer steps.
    """

    chains: int
    warmup: int
    draws: int
    target_accept: float = 0.8
    rounded: bool = False


class Chains(NamedTuple):
    """`values` have shape (chains, draws, ...)."""

    values: dict[str, Floats]
    divergences: int
    steps: int


Sampler = Callable[[Tree, int], Chains]


def sampler(
    potential: Callable[[jax.Array, Tree], jax.Array],
    collect: Callable[[jax.Array, Tree], dict[str, jax.Array]],
    size: int,
    example: Tree,
    schedule: Schedule,
    report: Callable[[int], None],
) -> Sampler:
    """Compile a function from data shaped like `example`, and a seed, to chains.

    Both `potential` and `collect` take a position of `size` unconstrained numbers and the data.
    `report` is told of every few iterations that have been made, in any chain.
    """
    blocks = -(-(schedule.warmup + schedule.draws) // _DRAWS_PER_REPORT)

    def chain(key: jax.Array, start: jax.Array, data: Tree) -> Tree:
        begin, advance = hmc(lambda position: potential(position, data), algo="NUTS")
        state = begin(
            start,
            schedule.warmup,
            step_size=1.0 if schedule.rounded else size**-0.25,
            adapt_mass_matrix=not schedule.rounded,
            target_accept_prob=schedule.target_accept,
            max_tree_depth=8,
            rng_key=key,
        )

        def draw(state: Tree, _: None) -> Tree:
            state = advance(state)
            values = {name: v.astype(jnp.float32) for name, v in collect(state.z, data).items()}
            return state, (values, state.diverging, state.num_steps)

        def block(state: Tree, _: None) -> Tree:
            jax.debug.callback(lambda: report(_DRAWS_PER_REPORT))
            return jax.lax.scan(draw, state, length=_DRAWS_PER_REPORT)

        return jax.lax.scan(block, state, length=blocks)[1]

    # NumPyro has no argument for the integrator, so it is swapped while the program is traced.
    integrator = _split_integrator if schedule.rounded else velocity_verlet
    with TRACING, patch.object(import_module(hmc.__module__), "velocity_verlet", integrator):
        traced = jax.jit(chain).lower(_key(0, 0), np.zeros(size), example)
    compiled = traced.compile()

    def run(data: Tree, seed: int) -> Chains:
        def one(number: int) -> Tree:
            start = np.random.default_rng([seed, number]).uniform(-1, 1, size)
            made = compiled(_key(seed, number), start, data)
            return jax.tree.map(lambda x: _after_warmup(np.asarray(x), schedule.draws), made)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            chains = list(pool.map(one, range(schedule.chains)))
        values, diverging, steps = jax.tree.map(lambda *each: np.stack(each), *chains)
        return Chains(values, int(diverging.sum()), int(steps.sum()))

    return run


def _split_integrator(potential: Callable[[jax.Array], jax.Array], *rest: Any) -> Tree:
    """Split HMC (Shahbaba et al., 2014) in the form of NumPyro's `velocity_verlet`, for unit mass.

    The standard normal part of the motion is a rotation, done exactly. The small force left over is
    applied at Gauss-Lobatto nodes (SBAB3 of Laskar and Robutel, 2001), which stays accurate over
    steps so long that three make a trajectory.
    """

    def update(step: jax.Array, _: jax.Array, state: Tree) -> Tree:
        step = jnp.clip(step, -_LONGEST_STEP, _LONGEST_STEP)
        z, r, energy, gradient = state
        r = r - step * _KICKS[0] * (gradient - z)
        for turn, kick in zip(_TURNS, _KICKS[1:], strict=True):
            cos, sin = jnp.cos(turn * step), jnp.sin(turn * step)
            z, r = cos * z + sin * r, cos * r - sin * z
            energy, gradient = jax.value_and_grad(potential)(z)
            r = r - step * kick * (gradient - z)
        return IntegratorState(z, r, energy, gradient)

    return velocity_verlet(potential, *rest)[0], update


def counter(total: int, tell: Callable[[float], None]) -> Callable[[int], None]:
    """A `report` for `sampler` that tells the share of `total` iterations made."""
    calls = itertools.count()
    return lambda iterations: tell(min(next(calls) * iterations / total, 1.0))


def _key(seed: int, chain: int) -> Any:
    return np.array([seed, chain], dtype=np.uint32)


def _after_warmup(blocks: Any, draws: int) -> Any:
    return blocks.reshape(-1, *blocks.shape[2:])[-draws:]
