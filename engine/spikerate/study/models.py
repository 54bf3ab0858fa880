"""The article's three Bayesian models, with its priors as printed. Child processes only."""

from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
import numpyro
from numpyro.distributions import HalfNormal, Normal

from spikerate.common.arrays import Floats, Ints
from spikerate.results.panel import NONE
from spikerate.study.protocol import Protocol


class Layout(NamedTuple):
    """Teams, regions, maps and fortnights as positions. `widths` counts the fortnights in each.

    A run of fortnights with no map in it is one step of the random walk, which changes nothing.
    """

    team1: Ints
    team2: Ints
    map: Ints
    bucket: Ints
    won: Floats
    home: Ints
    widths: Ints

    @classmethod
    def of(cls, protocol: Protocol) -> "Layout":
        maps = protocol.panel.maps
        homes = protocol.panel.standing["region"].to_numpy()[protocol.teams]
        used, bucket = np.unique(protocol.buckets[maps["series"]], return_inverse=True)
        return cls(
            team1=np.searchsorted(protocol.teams, maps["team1"]),
            team2=np.searchsorted(protocol.teams, maps["team2"]),
            map=np.where(maps["map"] == NONE, NONE, np.unique(maps["map"], return_inverse=True)[1]),
            bucket=bucket,
            won=maps["won"].to_numpy(dtype=float),
            home=np.searchsorted(protocol.regions, homes),
            widths=np.diff(used, prepend=-1),
        )


def article(name: str, layout: Layout, train: Floats) -> None:
    """`name` is `flat`, `map` or `full`. `train` is 1 for the maps that the model may see."""
    teams = len(layout.home)
    beta = numpyro.sample("beta", HalfNormal(1))
    sigma = numpyro.sample("sigma", HalfNormal(0.7 if name == "full" else 1))
    skill = sigma * numpyro.sample("skill_raw", Normal().expand([teams]))
    if name == "full":
        regions = numpyro.sample("mu_region", Normal(0, 0.5).expand([layout.home.max() + 1]))
        skill = skill + regions[layout.home]
    numpyro.deterministic("skill", skill)
    gap = skill[layout.team1] - skill[layout.team2]

    if name != "flat":
        tau_global = numpyro.sample("tau_map_global", HalfNormal(0.25))
        tau = tau_global * numpyro.sample("tau_team_raw", HalfNormal(1).expand([teams]))
        shape = [teams, max(layout.map.max() + 1, 1)]
        effect = tau[:, None] * numpyro.sample("map_raw", Normal().expand(shape))
        on_map = effect[layout.team1, layout.map] - effect[layout.team2, layout.map]
        gap = gap + on_map * (layout.map != NONE)
    if name == "full":
        sigma_drift = numpyro.sample("sigma_drift", HalfNormal(0.06))
        delta = numpyro.sample("delta_raw", Normal().expand([teams, len(layout.widths)]))
        # Drift stops at the last fortnight of training: beyond it the walk is only noise.
        steps = np.arange(len(layout.widths))
        widths = jnp.sqrt(layout.widths) * (steps <= jnp.max(train * layout.bucket))
        drift = (sigma_drift * widths * delta) @ (steps[:, None] <= steps)
        gap = gap + drift[layout.team1, layout.bucket] - drift[layout.team2, layout.bucket]

    logit = numpyro.deterministic("logit", beta * gap)
    numpyro.factor("won", (train * (layout.won * logit - jnp.log(1 + jnp.exp(logit)))).sum())
