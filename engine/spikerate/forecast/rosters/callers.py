"""In-game leaders, whose box scores pay for their calling."""

from collections.abc import Collection, Iterable

import numpy as np

from spikerate.common.names import fold
from spikerate.forecast.forecaster import Forecaster
from spikerate.model.effects import Sums
from spikerate.model.layers.players import PLAYER
from spikerate.results.line_ups.squads import FIVE
from spikerate.results.panel import NONE

Captains = tuple[tuple[str, str], ...]
"""Pairs of a team's name and its caller's handle."""

_PRIOR_TEAMS = 5
"""The cost of calling starts at zero, which counts for this many teams."""


def callers_among(forecaster: Forecaster, captains: Iterable[tuple[str, str]]) -> frozenset[int]:
    """The players so named. Of two with one handle, a team means its own."""
    panel = forecaster.panel
    everyone = {fold(name): number for number, name in enumerate(panel.players)}
    last = forecaster.squads(np.arange(len(panel.teams))).players
    found = set()
    for name, handle in captains:
        if (team := panel.team_lookup.get(fold(name))) is not None:
            own = {fold(panel.players[p]): p for p in last[team].tolist() if p != NONE}
            found.add(own.get(fold(handle), everyone.get(fold(handle), NONE)))
    return frozenset(found - {NONE})


def calling_cost(forecaster: Forecaster, callers: Collection[int]) -> float:
    """How far callers rate below their teammates, in map logits of a team's strength."""
    fives = forecaster.squads(forecaster.active).players
    calls = np.isin(fives, list(callers))
    led = (calls.sum(axis=1) == 1) & (fives != NONE).all(axis=1)
    weights = np.where(calls[led], -1, 1 / (FIVE - 1)).ravel() / FIVE
    gaps = Sums(1, np.zeros(len(weights), int), PLAYER.key(fives[led].ravel()), weights)
    return max(float(forecaster.draws.of(gaps).mean() / (led.sum() + _PRIOR_TEAMS)), 0.0)
