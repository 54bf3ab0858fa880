"""Any tournament as numbered slots, and the steps that fill them.

Slots 0 to n - 1 hold the teams as listed. Every step reads earlier slots and fills new ones.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

BYE = -1


class Match(NamedTuple):
    """`section` is the stage or group that it is drawn in."""

    section: str
    round: str
    best_of: int
    sides: tuple[int, int]
    winner: int
    loser: int


class Draw(NamedTuple):
    """The teams in the slots of a `pot` go to the slots `places`, in a random order."""

    pot: tuple[int, ...]
    places: tuple[int, ...]


class Standings(NamedTuple):
    """The teams of a round robin go to `places` by wins, then by wins among the tied, then by lot."""

    pot: tuple[int, ...]
    matches: tuple[Match, ...]
    places: tuple[int, ...]


@dataclass
class Bracket:
    """`qualified` are the slots that leave the last stage, and `champion` the one that wins it."""

    teams: int
    steps: list[Match | Draw | Standings] = field(default_factory=list)
    slots: int = 0
    champion: int = 0
    qualified: Sequence[int] = ()

    @property
    def matches(self) -> list[Match]:
        return [step for step in self.steps if isinstance(step, Match)]

    def match(
        self, section: str, round_: str, best_of: int, one: int, other: int
    ) -> tuple[int, int]:
        """The slots of the winner and the loser. Against a bye nothing is played."""
        if BYE in (one, other):
            return max(one, other), BYE
        winner, loser = self._new(2)
        self.steps.append(Match(section, round_, best_of, (one, other), winner, loser))
        return winner, loser

    def round(
        self, section: str, name: str, best_of: int, slots: Sequence[int]
    ) -> tuple[list[int], list[int]]:
        """First meets second, third meets fourth. Returns the winners and the losers."""
        pairs = zip(slots[::2], slots[1::2], strict=True)
        played = [self.match(section, name, best_of, *pair) for pair in pairs]
        return [winner for winner, _ in played], [loser for _, loser in played]

    def draw(self, pot: Sequence[int]) -> list[int]:
        if len(pot) < 2:
            return list(pot)
        self.steps.append(Draw(tuple(pot), places := self._new(len(pot))))
        return list(places)

    def standings(self, pot: Sequence[int], matches: Sequence[Match]) -> list[int]:
        self.steps.append(Standings(tuple(pot), tuple(matches), places := self._new(len(pot))))
        return list(places)

    def _new(self, count: int) -> tuple[int, ...]:
        self.slots = max(self.slots, self.teams) + count
        return tuple(range(self.slots - count, self.slots))
