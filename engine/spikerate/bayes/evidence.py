"""What the results say about the parts, layer by layer."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from spikerate.arrays import Floats, Ints
from spikerate.bayes import parts
from spikerate.bayes.parts import Squads, Sums
from spikerate.bayes.settings import Settings
from spikerate.layers import Layers
from spikerate.panel.panel import Panel


class Family(IntEnum):
    """How a row's outcome depends on its sum of parts."""

    WIN = 0


def links(settings: Settings) -> tuple[Floats, Floats]:
    """Per family: the slope on the sum of parts, and what one trial counts for."""
    return np.array([1.0]), np.array([1.0])


class Rows(NamedTuple):
    """Outcomes: `total` successes in `trials`, each with log odds `slope * (shared + local)`."""

    step: Ints
    local: Sums
    family: Ints
    total: Floats
    trials: Floats

    @classmethod
    def of(cls, step: Ints, local: Sums, family: Family, total: Floats, trials: Floats) -> "Rows":
        return cls(step, local, np.full(len(step), family), total * 1.0, trials * 1.0)

    def then(self, other: "Rows", first_step: int = 0) -> "Rows":
        return Rows(
            np.concatenate([self.step, other.step + first_step]),
            self.local.then(other.local),
            np.concatenate([self.family, other.family]),
            np.concatenate([self.total, other.total]),
            np.concatenate([self.trials, other.trials]),
        )


class Steps(NamedTuple):
    """Groups of rows that share one sum of parts, as the maps of a series share the teams' gap."""

    series: Ints
    shared: Sums
    rows: Rows

    def then(self, other: "Steps") -> "Steps":
        return Steps(
            np.concatenate([self.series, other.series]),
            self.shared.then(other.shared),
            self.rows.then(other.rows, len(self.series)),
        )


def questions(panel: Panel, layers: Layers) -> Steps:
    """One step per series and one row per map, built from what was known before it began."""
    maps = panel.maps
    team1, team2, played, picker = (
        maps[column].to_numpy() for column in ("team1", "team2", "map", "picker")
    )
    local = parts.map_gap(team1, team2, played, picker, layers)
    rows = Rows.of(
        maps["series"].to_numpy(), local, Family.WIN, maps["won"].to_numpy(), np.ones(len(maps))
    )
    first, second = (
        Squads(panel.series[f"team{n}"].to_numpy(), panel.series[f"region{n}"].to_numpy())
        for n in (1, 2)
    )
    gap = parts.strength(first, layers) - parts.strength(second, layers)
    return Steps(np.arange(len(panel.series)), gap, rows)


def observations(panel: Panel, layers: Layers) -> Steps:
    return questions(panel, layers)
