"""The unknowns of the model, and the sums of them that make a team's strength.

A part is one unknown in map logits, such as a region's mean or a team's effect on a map. It is
named by one integer key. The filter, NumPyro and every prediction build their sums here.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import ArrayLike

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.model.layers import Layers
from spikerate.results.panel import NONE
from spikerate.results.squads import Squads


class Kind(IntEnum):
    """Stored draws hold these numbers: add new kinds at the end."""

    REGION = 0
    TEAM = 1
    TEAM_MAP = 2
    PICK = 3
    PLAYER = 4
    UNKNOWN_FIVE = 5
    ATTACK = 6
    DEFENCE = 7
    SIDE_BIAS = 8
    NEW_LINE_UP = 9
    BACK_FROM_ABROAD = 10


Share = float | Floats

ON_A_MAP = (Kind.TEAM_MAP, Kind.ATTACK, Kind.DEFENCE)
"""The kinds with one part for each team and map."""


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


def strength(squads: Squads, layers: Layers) -> Sums:
    """Each squad's strength before the map is known."""

    def lift(kind: Kind, years_since: Floats, years_it_lasts: float) -> Sums:
        share = np.exp(-years_since / years_it_lasts) * ("time" in layers)
        return Sums.of(key_of(kind, np.zeros(len(share))), share, where=share > 0.01)

    sums = Sums.of(key_of(Kind.TEAM, squads.team))
    if "region" in layers:
        sums += Sums.of(key_of(Kind.REGION, squads.region), where=squads.region != NONE)
        sums += lift(Kind.BACK_FROM_ABROAD, squads.since_abroad, 0.1)
    if "players" in layers:
        unknown = squads.players[:, 0] == NONE
        sums += mean_skill(squads.players) + lift(Kind.NEW_LINE_UP, squads.since_change, 0.5)
        sums += Sums.of(key_of(Kind.UNKNOWN_FIVE, squads.team), where=unknown)
    return sums


def mean_skill(players: Ints) -> Sums:
    """The mean of each row of players."""
    row, place = np.nonzero(players != NONE)
    weight = 1 / np.bincount(row)[row]
    return Sums(len(players), row, key_of(Kind.PLAYER, players[row, place]), weight)


def map_effect(teams: Ints, maps: Ints, layers: Layers, attacking: Share = 0.5) -> Sums:
    """What each team gains on the map beside it, when it attacks in that share of the rounds."""
    sums, named = Sums.empty(len(teams)), maps != NONE
    if "map" in layers:
        sums += Sums.of(key_of(Kind.TEAM_MAP, teams, maps), where=named)
    if "side" in layers:
        for kind, share in ((Kind.ATTACK, attacking), (Kind.DEFENCE, 1 - attacking)):
            sums += Sums.of(key_of(kind, teams, maps), share, where=named & (share > 0))
    return sums


def map_gap(
    team1: Ints, team2: Ints, maps: Ints, picker: Ints, layers: Layers, attacking: Share = 0.5
) -> Sums:
    """What the map adds to team 1's lead. `picker` is +1 if team 1 picked it, -1 if team 2 did."""
    sums = map_effect(team1, maps, layers, attacking)
    sums -= map_effect(team2, maps, layers, 1 - attacking)
    if "map" in layers:
        sums += Sums.of(key_of(Kind.PICK, np.zeros(len(maps))), picker, where=picker != 0)
    if "side" in layers:
        sided = (maps != NONE) & (attacking != 0.5)
        sums += Sums.of(key_of(Kind.SIDE_BIAS, 0, maps), 2 * attacking - 1, where=sided)
    return sums
