"""The unknowns of the model, and the sums of them that make a team's strength.

A part is one unknown in map logits, such as a region's mean or a team's effect on a map. It is
named by one integer key. The filter, NumPyro and every prediction build their sums here.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spikerate.arrays import Bools, Floats, Ints
from spikerate.layers import Layers
from spikerate.panel.panel import NONE, Panel


class Kind(IntEnum):
    """Stored draws hold these numbers: add new kinds at the end."""

    REGION = 0
    TEAM = 1
    TEAM_MAP = 2
    PICK = 3


def key_of(kind: Kind, owner: ArrayLike = 0, map_number: ArrayLike = 0) -> Ints:
    """`owner` is the number of a team, region or player, as the kind requires."""
    owners, maps = np.asarray(owner, dtype=np.int64), np.asarray(map_number, dtype=np.int64)
    return np.asarray(int(kind) << 48 | owners << 24 | maps)


def kind_of(keys: Ints) -> Ints:
    return keys >> 48


def owner_of(keys: Ints) -> Ints:
    return keys >> 24 & 0xFFFFFF


@dataclass(frozen=True)
class Sums:
    """`count` weighted sums of parts. Term i adds `weight[i]` times part `key[i]` to `row[i]`."""

    count: int
    row: Ints
    key: Ints
    weight: Floats

    @classmethod
    def empty(cls, count: int) -> "Sums":
        return cls(count, np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))

    @classmethod
    def of(cls, keys: Ints, weight: ArrayLike = 1.0, where: Bools | None = None) -> "Sums":
        """One part in each row, or in the rows that `where` marks."""
        rows = np.arange(len(keys)) if where is None else np.flatnonzero(where)
        weights = np.broadcast_to(np.asarray(weight, dtype=float), keys.shape)
        return cls(len(keys), rows, keys[rows], weights[rows])

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            max(self.count, other.count),
            np.concatenate([self.row, other.row]),
            np.concatenate([self.key, other.key]),
            np.concatenate([self.weight, other.weight]),
        )

    def __mul__(self, factor: float) -> "Sums":
        return Sums(self.count, self.row, self.key, self.weight * factor)

    def __sub__(self, other: "Sums") -> "Sums":
        return self + other * -1

    def then(self, other: "Sums") -> "Sums":
        """These rows followed by the other's."""
        return self + Sums(
            self.count + other.count, other.row + self.count, other.key, other.weight
        )

    def mean(self) -> "Sums":
        """One row: the mean of all of them."""
        return Sums(1, np.zeros_like(self.row), self.key, self.weight / max(self.count, 1))

    def only(self, *kinds: Kind) -> "Sums":
        keep = np.isin(kind_of(self.key), kinds)
        return Sums(self.count, self.row[keep], self.key[keep], self.weight[keep])


class Squads(NamedTuple):
    """Teams as they were, or are, on some occasion: one per position."""

    team: Ints
    region: Ints

    @classmethod
    def latest(cls, panel: Panel, teams: ArrayLike) -> "Squads":
        team = np.atleast_1d(np.asarray(teams, dtype=int))
        return cls(team, panel.standing["region"].to_numpy()[team])


def strength(squads: Squads, layers: Layers) -> Sums:
    """Each squad's strength before the map is known."""
    sums = Sums.of(key_of(Kind.TEAM, squads.team))
    if "region" in layers:
        sums += Sums.of(key_of(Kind.REGION, squads.region), where=squads.region != NONE)
    return sums


def map_effect(teams: Ints, maps: Ints, layers: Layers) -> Sums:
    """What each team gains or loses on the map beside it."""
    sums = Sums.empty(len(teams))
    if "map" in layers:
        sums += Sums.of(key_of(Kind.TEAM_MAP, teams, maps), where=maps != NONE)
    return sums


def map_gap(team1: Ints, team2: Ints, maps: Ints, picker: Ints, layers: Layers) -> Sums:
    """What the map adds to team 1's lead. `picker` is +1 if team 1 picked it, -1 if team 2 did."""
    sums = map_effect(team1, maps, layers) - map_effect(team2, maps, layers)
    if "map" in layers:
        sums += Sums.of(key_of(Kind.PICK, np.zeros(len(maps))), picker, where=picker != 0)
    return sums
