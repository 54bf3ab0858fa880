"""NUTS, compiled once as a single program and run for each chain in a thread.

Only child processes import this module. NumPyro's `MCMC` class is not used, because it compiles
dozens of small programs before its first draw, and compiles again for each new set of data.
"""

import itertools
import os
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import blackjax
import jax
import jax.numpy as jnp
import numpy as np
from blackjax.adaptation.step_size import dual_averaging_adaptation
from blackjax.mcmc.integrators import IntegratorState
from numpyro.infer.hmc import hmc

from spikerate.common.arrays import Floats

# Each chain has a core already, so splitting its small arrays over more threads only costs time.
os.environ.setdefault(
    "XLA_FLAGS",
    "--xla_cpu_multi_thread_eigen=false --xla_disable_hlo_passes=cpu-parallel-task-assigner",
)
jax.config.update("jax_enable_x64", True)

TRACING = threading.Lock()
"""NumPyro keeps its handlers in one global stack, so only one thread may run a model at a time."""

_DRAWS_PER_REPORT = 25
_MAX_TREE_DEPTH = 8

# The shares of one step that the split integrator gives to each rotation and each kick.
_ROTATIONS = (0.5 - 0.05**0.5, 0.2**0.5, 0.5 - 0.05**0.5)
_KICKS = (1 / 12, 5 / 12, 5 / 12, 1 / 12)
_LONGEST_STEP = 1.45
"""In radians. Just under a quarter turn, so that two steps never merely mirror the start."""

Tree = Any
"""Arrays in any nesting of dicts and tuples."""

Density = Callable[[jax.Array], jax.Array]

Kernel = tuple[Tree, Callable[[Tree], Tree]]
"""A first state, and a function from a state to `next state, (position, stats)`."""


class Schedule(NamedTuple):
    """How long to sample. `preconditioned` says that the density is close to standard normal.

    Such a density needs no mass matrix, and lets the integrator take far longer steps.
    """

    chains: int
    warmup: int
    draws: int
    target_accept: float = 0.8
    preconditioned: bool = False


class Chains(NamedTuple):
    """`values` have shape (chains, draws, ...). `stats` are by draw, under ArviZ's names."""

    values: dict[str, Floats]
    divergences: int
    steps: int
    stats: Mapping[str, Any] = {}


Sampler = Callable[[Tree, int], Chains]


def sampler(
    potential: Callable[[jax.Array, Tree], jax.Array],
    collect: Callable[[jax.Array, Tree], dict[str, jax.Array]],
    size: int,
    example: Tree,
    schedule: Schedule,
    report: Callable[[int], None],
) -> Sampler:
    """Compile a function that takes data shaped like `example` and a seed, and returns chains.

    Both `potential` and `collect` take a position of `size` unconstrained numbers and the data.
    Every chain calls `report` regularly with the number of iterations since its last call.
    """
    blocks = -(-(schedule.warmup + schedule.draws) // _DRAWS_PER_REPORT)

    def chain(key: jax.Array, start: jax.Array, data: Tree) -> Tree:
        kernel = _split_nuts if schedule.preconditioned else _leapfrog_nuts
        state, advance = kernel(lambda position: potential(position, data), key, start, schedule)

        def draw(state: Tree, _: None) -> Tree:
            state, (position, stats) = advance(state)
            values = {name: v.astype(jnp.float32) for name, v in collect(position, data).items()}
            return state, (values, stats)

        def block(state: Tree, _: None) -> Tree:
            jax.debug.callback(lambda: report(_DRAWS_PER_REPORT))
            return jax.lax.scan(draw, state, length=_DRAWS_PER_REPORT)

        return jax.lax.scan(block, state, length=blocks)[1]

    with TRACING:
        traced = jax.jit(chain).lower(_key(0, 0), np.zeros(size), example)
    compiled = traced.compile()

    def run(data: Tree, seed: int) -> Chains:
        def one(number: int) -> Tree:
            start = np.random.default_rng([seed, number]).uniform(-1, 1, size)
            made = compiled(_key(seed, number), start, data)
            return jax.tree.map(lambda x: _after_warmup(np.asarray(x), schedule.draws), made)

        with ThreadPoolExecutor(os.cpu_count()) as pool:
            chains = list(pool.map(one, range(schedule.chains)))
        values, stats = jax.tree.map(lambda *each: np.stack(each), *chains)
        return Chains(values, int(stats["diverging"].sum()), int(stats["n_steps"].sum()), stats)

    return run


def _leapfrog_nuts(
    potential: Density, key: jax.Array, start: jax.Array, schedule: Schedule
) -> Kernel:
    """NumPyro's NUTS, which learns a step size and a diagonal mass matrix during warm-up."""
    begin, transition = hmc(potential, algo="NUTS")

    def advance(state: Tree) -> Tree:
        state = transition(state)
        return state, (state.z, _stats(state.diverging, state.num_steps, state.energy))

    first = begin(
        start,
        schedule.warmup,
        step_size=start.size**-0.25,
        target_accept_prob=schedule.target_accept,
        max_tree_depth=_MAX_TREE_DEPTH,
        rng_key=key,
    )
    return first, advance


def _split_nuts(potential: Density, key: jax.Array, start: jax.Array, schedule: Schedule) -> Kernel:
    """BlackJAX's NUTS with the split integrator. Warm-up learns only the step size."""

    def log_density(position: jax.Array) -> jax.Array:
        return -potential(position)

    transition = partial(
        blackjax.nuts.build_kernel(_split_integrator),
        logdensity_fn=log_density,
        inverse_mass_matrix=jnp.ones(start.size),
        max_num_doublings=_MAX_TREE_DEPTH,
    )
    begin_tuning, tune, tuned_step = dual_averaging_adaptation(schedule.target_accept)

    def advance(state: Tree) -> Tree:
        iteration, point, tuning = state
        warming_up = iteration < schedule.warmup
        step = jnp.where(warming_up, jnp.exp(tuning.log_step_size), tuned_step(tuning))
        point, info = transition(
            jax.random.fold_in(key, iteration), point, step_size=jnp.minimum(step, _LONGEST_STEP)
        )
        tuning = jax.lax.cond(warming_up, tune, lambda same, _: same, tuning, info.acceptance_rate)
        stats = _stats(info.is_divergent, info.num_integration_steps, info.energy)
        return (iteration + 1, point, tuning), (point.position, stats)

    return (0, blackjax.nuts.init(start, log_density), begin_tuning(1.0)), advance


def _stats(diverging: jax.Array, steps: jax.Array, energy: jax.Array) -> dict[str, jax.Array]:
    """`energy` is the Hamiltonian at the draw: its potential plus its momentum's kinetic energy."""
    return {"diverging": diverging, "n_steps": steps, "energy": energy}


def _split_integrator(log_density: Density, _kinetic_energy: Density) -> Callable[..., Tree]:
    """One step of split HMC (Shahbaba et al., 2014), for unit mass.

    Under a standard normal density, position and momentum rotate, which is computed exactly. The
    rest of the gradient kicks the momentum at Gauss-Lobatto nodes (SBAB3 of Laskar and Robutel,
    2001). That stays accurate over steps so long that three of them make a trajectory.
    """

    def one_step(state: Tree, step: jax.Array) -> Tree:
        z, momentum, density, gradient = state
        momentum = momentum + step * _KICKS[0] * (gradient + z)
        for rotation, kick in zip(_ROTATIONS, _KICKS[1:], strict=True):
            cos, sin = jnp.cos(rotation * step), jnp.sin(rotation * step)
            z, momentum = cos * z + sin * momentum, cos * momentum - sin * z
            density, gradient = jax.value_and_grad(log_density)(z)
            momentum = momentum + step * kick * (gradient + z)
        return IntegratorState(z, momentum, density, gradient)

    return one_step


def counter(total: int, tell: Callable[[float], None]) -> Callable[[int], None]:
    """A `report` for `sampler` that tells the share of `total` iterations made."""
    calls = itertools.count()
    return lambda iterations: tell(min(next(calls) * iterations / total, 1.0))


def _key(seed: int, chain: int) -> Any:
    return np.array([seed, chain], dtype=np.uint32)


def _after_warmup(blocks: Any, draws: int) -> Any:
    return blocks.reshape(-1, *blocks.shape[2:])[-draws:]
