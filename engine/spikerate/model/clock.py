"""The time by which effects drift. It is the calendar's, plus any jumps that a layer declares."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.model.likelihoods import Settings


class Clock(NamedTuple):
    """At each of the sorted `times`, effects age at once by some years.

    Effects on one `track` age alike. `jumps` has, for each setting that is such a number of years,
    the tracks (by row) and times (by column) at which it applies.
    """

    times: Floats
    track: Ints
    jumps: Mapping[str, Bools]

    @classmethod
    def steady(cls, effects: int) -> "Clock":
        return cls(np.zeros(0), np.zeros(effects, np.int64), {})

    def era(self, when: Floats) -> Ints:
        """How many of the times have come."""
        return np.searchsorted(self.times, when, "right")

    def to_come(self, settings: Settings) -> Floats:
        """The years that each track has yet to jump, in each era."""
        none = np.zeros((1, len(self.times)))
        years = sum((settings[name] * where for name, where in self.jumps.items()), none)
        return np.ascontiguousarray(np.pad(years, ((0, 0), (0, 1)))[:, ::-1].cumsum(1)[:, ::-1])

    def read(self, settings: Settings, effects: Ints, when: Floats) -> Floats:
        """Each effect's own time at that moment. After the last jump it is the calendar's."""
        return np.asarray(when - self.to_come(settings)[self.track[effects], self.era(when)])
