"""How far a tournament has got: which slots the results so far have filled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.errors import SpikerateError
from spikerate.forecast.tournament.bracket import Bracket, Draw, Match, Standings

Entry = tuple[int, int, bool]
"""A winner and a loser by position in the list, and whether they have played or only been drawn."""

_LOTS_TRIED = 200


@dataclass(frozen=True)
class State:
    """`known` maps a slot to the position of the team in it."""

    bracket: Bracket
    known: dict[int, int]

    def candidates(self, slot: int) -> list[int]:
        """Who could be put in a slot now: its team, or those still in the pot of a ready draw."""
        if slot in self.known:
            return [self.known[slot]]
        for step in self.bracket.steps:
            if isinstance(step, Draw) and slot in step.places and set(step.pot) <= set(self.known):
                placed = {self.known.get(place) for place in step.places}
                return [self.known[s] for s in step.pot if self.known[s] not in placed]
        return []

    def playable(self) -> list[tuple[Match, int, int]]:
        """Every match and pair of teams for which a result could be entered now."""
        found: dict[frozenset[int], tuple[Match, int, int]] = {}
        waiting = [match for match in self.bracket.matches if match.winner not in self.known]
        for match in sorted(waiting, key=lambda match: not self.is_set(match)):
            for one in self.candidates(match.sides[0]):
                for other in set(self.candidates(match.sides[1])) - {one}:
                    found.setdefault(frozenset((one, other)), (match, one, other))
        return list(found.values())

    def is_set(self, match: Match) -> bool:
        return set(match.sides) <= set(self.known)


def settle(bracket: Bracket, entries: Sequence[Entry], names: Sequence[str]) -> State:
    """Apply results in any order. One that fits no match is refused by name."""
    state, stuck = _applied(bracket, entries, None)
    # A round robin's tie goes by lot, unless later results show how it was really broken.
    for seed in range(_LOTS_TRIED * any(isinstance(step, Standings) for step in bracket.steps)):
        if stuck:
            tried = _applied(
                bracket, entries, np.random.default_rng(seed).random((bracket.teams, 1))
            )
            state, stuck = tried if len(tried[1]) < len(stuck) else (state, stuck)
    if stuck:
        one, other = (names[team] for team in stuck[0][:2])
        raise SpikerateError(
            f"{one} cannot {'beat' if stuck[0][2] else 'meet'} {other}: they have no match left to "
            "play against each other. Check the order of the teams, and enter earlier results too."
        )
    return state


def _applied(
    bracket: Bracket, entries: Sequence[Entry], lots: Floats | None
) -> tuple[State, list[Entry]]:
    state = State(bracket, {team: team for team in range(bracket.teams)})
    known, waiting = state.known, sorted(entries, key=lambda entry: entry[2])
    while True:
        _fill_in(state, lots)
        pairs = {frozenset(teams): (match, teams) for match, *teams in state.playable()}
        entry = next((entry for entry in waiting if frozenset(entry[:2]) in pairs), None)
        if entry is None:
            return state, waiting
        match, teams = pairs[frozenset(entry[:2])]
        known.update(zip(match.sides, teams, strict=True))
        if entry[2]:
            known[match.winner], known[match.loser] = entry[:2]
        waiting.remove(entry)


def _fill_in(state: State, lots: Floats | None) -> None:
    """Place whoever has only one place left, and rank each finished round robin."""
    known = state.known
    paired = {frozenset(match.sides) for match in state.bracket.matches}
    for step in state.bracket.steps:
        if isinstance(step, Draw) and (free := [s for s in step.places if s not in known]):
            left = state.candidates(free[0])
            if left and (len(free) == 1 or frozenset(free) in paired):
                known.update(zip(free, left, strict=True))
        elif isinstance(step, Standings) and all(m.winner in known for m in step.matches):
            slots = {slot: np.array([team]) for slot, team in known.items()}
            teams = np.array([slots[slot] for slot in step.pot])
            merit = merits(step, slots, state.bracket.teams)
            order = np.argsort(-(merit + (0 if lots is None else lots[teams[:, 0]]))[:, 0])
            for place, member in zip(step.places, order, strict=True):
                if lots is not None or (merit == merit[member]).sum() == 1:
                    known[place] = int(teams[member, 0])


def merits(table: Standings, slots: dict[int, Ints], teams: int) -> Ints:
    """For each member, by row, and each run: a whole number that orders the round robin."""
    member = {slot: row for row, slot in enumerate(table.pot)}
    wins = np.zeros((len(member), len(slots[table.pot[0]])), dtype=np.int32)
    among_tied = np.zeros_like(wins)
    games = [
        (member[m.sides[0]], member[m.sides[1]], slots[m.winner] == slots[m.sides[0]])
        for m in table.matches
    ]
    for one, other, won in games:
        wins[one] += won
        wins[other] += ~won
    for one, other, won in games:
        among_tied[one] += won & (wins[one] == wins[other])
        among_tied[other] += ~won & (wins[one] == wins[other])
    return wins * teams + among_tied
