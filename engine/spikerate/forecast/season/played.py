"""One event of a season, as it went in every run."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.forecast.season.rules import SeasonEvent
from spikerate.forecast.tournament.event_plan import Plan
from spikerate.forecast.tournament.runs import Slots
from spikerate.forecast.tournament.state import State


class Played(NamedTuple):
    """`field` has the season's number for the team in each seat, by run. `slots` hold seats.
    The teams that are `present` have a seat in some run.

    An event has a `plan` once its teams are known, and then every run has the same field.
    """

    event: SeasonEvent
    plan: Plan | None
    state: State
    field: Ints
    slots: Slots
    present: Ints

    @property
    def runs(self) -> int:
        return int(self.field.shape[1])

    def teams_in(self, slot: int) -> Ints:
        """The team in that slot in each run."""
        if (seat := self.state.known.get(slot)) is not None:
            return np.asarray(self.field[seat])
        return np.asarray(np.take_along_axis(self.field, self.slots[slot][None], axis=0)[0])

    def award(self, worth: Iterable[tuple[int, float]], totals: Floats) -> None:
        """Add to each team's total in each run, if being in each of these slots is worth that much."""
        runs = np.arange(self.runs)
        for slot, amount in worth:
            if self.plan and slot in self.state.known:
                totals[self.teams_in(slot)[0]] += amount
            else:
                np.add.at(
                    totals.ravel(),
                    self.teams_in(slot) * np.int32(self.runs) + runs,
                    np.float32(amount),
                )
