"""The unknowns of the model, and weighted sums of them.

An effect is one unknown in map logits, such as a region's mean or a team's edge on one map. Each is
named by an integer key. The filter, the samplers and every forecast describe what they need as sums.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.scoring.search import Knob

ZERO = Knob(0.0, 0)

MANY_EFFECTS = 8000
"""From here on, results count as a large circuit."""


class Kind(NamedTuple):
    """A kind of effect, and the prior that all effects of that kind share.

    An effect starts at `Normal(mean, sd)` when it is first seen, and `newcomer` higher if it
    arrives late. With the time layer it is an Ornstein-Uhlenbeck process: it drifts by `drift` per
    square root of a year, and fades toward zero at the rate `fade` per year.

    Attributes
    ----------
    number
        Stored draws hold it, so it never changes and is never reused.
    per
        What there is one effect for: a `team`, `region`, `tier`, `player` or `agent`, a `map`, or
        one of each.
    reason
        The heading under which it explains a forecast.
    months_per_knot
        How finely the samplers follow its recent drift.
    """

    name: str
    number: int
    per: tuple[str, ...]
    reason: str
    sd: Knob
    drift: Knob = ZERO
    fade: Knob = Knob(0.5, 0)
    newcomer: Knob = ZERO
    months_per_knot: int = 7
    mean: float = 0.0

    @property
    def knobs(self) -> dict[str, Knob]:
        """Its settings, under names such as `team.sd`."""
        fields = ("sd", "drift", "fade", "newcomer")
        return {f"{self.name}.{field}": getattr(self, field) for field in fields}

    def key(self, owner: ArrayLike = 0, map_number: ArrayLike = 0) -> Ints:
        """`owner` is the number of a team, region, tier, player or agent, as the kind requires."""
        owners, maps = np.asarray(owner, dtype=np.int64), np.asarray(map_number, dtype=np.int64)
        return np.asarray(self.number << 48 | owners << 24 | maps)


def kind_of(keys: Ints) -> Ints:
    """The `number` of each effect's kind."""
    return keys >> 48


def owner_of(keys: Ints) -> Ints:
    return keys >> 24 & 0xFFFFFF


@dataclass(frozen=True)
class Sums:
    """`count` weighted sums of effects. Term i adds `weight[i]` times effect `key[i]` to `row[i]`."""

    count: int
    row: Ints
    key: Ints
    weight: Floats

    @classmethod
    def empty(cls, count: int) -> "Sums":
        return cls(count, np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))

    @classmethod
    def of(cls, keys: Ints, weight: ArrayLike = 1.0, where: Bools | None = None) -> "Sums":
        """One effect in each row, or in the rows that `where` marks."""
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

    def take(self, rows: Ints) -> "Sums":
        """These rows, in this order. A row may be taken more than once."""
        if not len(rows):
            return Sums.empty(0)
        by_row, sizes = np.argsort(self.row, kind="stable"), np.bincount(self.row, None, self.count)
        row = np.repeat(np.arange(len(rows)), sizes[rows])
        shift = sizes.cumsum()[rows] - sizes[rows].cumsum()
        terms = by_row[np.arange(len(row)) + shift[row]]
        return Sums(len(rows), row, self.key[terms], self.weight[terms])

    def mean(self) -> "Sums":
        """One row: the mean of all of them."""
        return Sums(1, np.zeros_like(self.row), self.key, self.weight / max(self.count, 1))

    def terms(self, keep: Bools) -> "Sums":
        """The same rows, with only the terms that are marked."""
        return Sums(self.count, self.row[keep], self.key[keep], self.weight[keep])

    def only(self, *kinds: Kind) -> "Sums":
        return self.terms(np.isin(kind_of(self.key), [kind.number for kind in kinds]))
