"""A forecaster's draws as the tree of labelled arrays that ArviZ reads. Only xarray is needed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from spikerate.common.files import write_atomically
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.posterior.quantities import Quantity, common_effects, shown
from spikerate.forecast.posterior.replication import REPLICATED_FROM, replicate
from spikerate.forecast.posterior.runs import following
from spikerate.inference.draws import Draws
from spikerate.model.layers import describe
from spikerate.results.panel import NONE, Panel

_SAMPLE = ("chain", "draw")
_ALONG = {"won": "played_map", "loser_rounds": "scored_map", "sweep": "series"}


def posterior_of(forecaster: Forecaster) -> xr.DataTree:
    """`docs/notebook.md` lists the groups. One with nothing to hold is left out."""
    draws, as_of = forecaster.draws, forecaster.as_of
    quantities = shown(forecaster) | common_effects(forecaster)
    labelled = {name: _labelled(name, each, draws) for name, each in quantities.items()}
    groups = {
        "posterior": xr.Dataset(labelled).assign(_by_draw(draws.trace.scales)),
        "sample_stats": _by_draw(draws.trace.stats),
        "log_likelihood": _log_likelihood(forecaster),
        "prior": _by_draw(draws.trace.priors()),
        "convergence": _convergence(quantities, draws),
        **_predictive(forecaster),
    }
    facts = {
        "inference_library": "spikerate",
        "method": draws.method,
        "layers": describe(draws.layers),
        "as_of": as_of.isoformat() if as_of else "latest",
    }
    tree = xr.DataTree.from_dict(
        {name: _numbered(group).assign_attrs(facts) for name, group in groups.items() if group}
    )
    tree.attrs = facts
    return tree


def save_posterior(tree: xr.DataTree, path: Path) -> None:
    write_atomically(path, bytes(tree.to_netcdf()))


def _labelled(name: str, quantity: Quantity, draws: Draws) -> xr.DataArray:
    values, chains = quantity.draws, draws.chains
    if name in draws.trace.runs:
        values = following(values, draws.trace.runs[name])
    values = np.moveaxis(values, -1, 0).astype(np.float32)
    coords = {axis: list(names) for axis, names in quantity.labels.items()}
    return xr.DataArray(values.reshape(chains, -1, *values.shape[1:]), coords, (*_SAMPLE, *coords))


def _by_draw(named: Mapping[str, Any]) -> xr.Dataset:
    return xr.Dataset({name: (_SAMPLE, values) for name, values in named.items()})


def _numbered(group: xr.Dataset) -> xr.Dataset:
    bare = [axis for axis in _SAMPLE if axis in group.sizes and axis not in group.coords]
    return group.assign_coords({axis: np.arange(group.sizes[axis]) for axis in bare})


def _convergence(quantities: dict[str, Quantity], draws: Draws) -> xr.Dataset:
    found = {}
    for name, checks in draws.trace.mixing.items():
        labels = quantities[name].labels if name in quantities else {}
        coords = {"check": ["r_hat", "ess_bulk"]} | {axis: list(labels[axis]) for axis in labels}
        found[name] = xr.DataArray(checks, coords, tuple(coords))
    return xr.Dataset(found)


def _log_likelihood(forecaster: Forecaster) -> xr.Dataset:
    """One variable, so that ArviZ need not be told which. Its coordinates say what each map was."""
    panel, kept = forecaster.panel, forecaster.draws.trace.pointwise
    if not kept:
        return xr.Dataset()
    played = _played(panel, panel.maps.iloc[kept["maps"]])
    values = (*_SAMPLE, "played_map"), kept["log_likelihood"].astype(float)
    return played.set_coords(list(played)).assign(result=values)


def _predictive(forecaster: Forecaster) -> dict[str, xr.Dataset]:
    panel, again = forecaster.panel, replicate(forecaster)
    shape = forecaster.draws.chains, len(again.draws), -1
    observed: dict[str, Any] = {}
    replicated: dict[str, Any] = {}
    coords: dict[str, Any] = {}
    for name, along in _ALONG.items():
        rows, seen, made = getattr(again, name)
        if len(rows):
            coords[along] = rows
            observed[name] = along, seen.astype(np.int8)
            replicated[name] = (*_SAMPLE, along), made.reshape(shape).astype(np.int8)
    return {
        "observed_data": xr.Dataset(observed, coords),
        "posterior_predictive": xr.Dataset(
            replicated, coords | {"draw": again.draws}, {"replicated_from": REPLICATED_FROM}
        ),
        "constant_data": _played(panel, panel.maps.iloc[again.won.rows]),
    }


def _played(panel: Panel, maps: pd.DataFrame) -> xr.Dataset:
    """What each of these maps was."""
    columns: dict[str, Any] = {
        side: np.array(panel.teams)[maps[side].to_numpy()] for side in ("team1", "team2")
    }
    columns["map_name"] = np.array(
        ["" if n == NONE else panel.map_names[n] for n in maps["map"]], str
    )
    columns["of_series"] = maps["series"].to_numpy()
    if panel.dated:
        columns["played_at"] = panel.series["played_at"].to_numpy()[columns["of_series"]]
    variables = {name: ("played_map", values) for name, values in columns.items()}
    return xr.Dataset(variables, {"played_map": maps.index.to_numpy()})
