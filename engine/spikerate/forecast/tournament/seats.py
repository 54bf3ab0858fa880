"""Working out from an event's series how its bracket was laid out.

The series are `Result`s in playing order, with fixtures last.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from spikerate.forecast.tournament.bracket import Bracket, Pairing
from spikerate.forecast.tournament.file import Result

_MOST_TRIES = 20_000


class _Arrival(NamedTuple):
    """A team in a slot, with this many of its series behind it."""

    team: str
    played: int


_Slots = dict[int, _Arrival]


def seated(bracket: Bracket, series: Sequence[Result]) -> tuple[str, ...] | None:
    """The list of teams under which the series follow the bracket, as far as its first draw.

    Teams that join after a draw are listed by name, so their order says nothing of what was drawn.
    """
    paths: dict[str, list[int]] = defaultdict(list)
    for number, meeting in enumerate(series):
        for team in meeting[:2]:
            paths[team].append(number)
    openers = [n for n, s in enumerate(series) if paths[s.winner][0] == paths[s.loser][0]]
    matches, tries = _undrawn(bracket), count()

    def options(match: Pairing, slots: _Slots) -> Iterator[_Slots]:
        placed = {arrival.team for arrival in slots.values()}
        there = [slots[side] for side in match.sides if side in slots]
        empty = [side for side in match.sides if side < bracket.teams]
        due = {paths[team][played] for team, played in there if played < len(paths[team])}
        if len(empty) == 2:
            due = {n for n in openers if placed.isdisjoint(series[n][:2])}
        if not due:
            yield slots
        for number in sorted(due):
            meeting = series[number]
            both = [_Arrival(team, paths[team].index(number)) for team in meeting[:2]]
            new = sorted(set(both) - set(there))
            if len(new) == len(empty) == 2 - len(there) and not any(a.played for a in new):
                after = [_Arrival(team, played + 1) for team, played in both]
                ends = zip((match.winner, match.loser), after, strict=True)
                yield (
                    slots
                    | dict(zip(empty, new, strict=True))
                    | dict(ends if meeting.played else ())
                )

    def search(step: int, slots: _Slots) -> _Slots | None:
        if step == len(matches):
            return slots
        for option in options(matches[step], slots) if next(tries) < _MOST_TRIES else ():
            if (found := search(step + 1, option)) is not None:
                return found
        return None

    if (slots := search(0, {})) is None:
        return None
    rest = iter(sorted(paths.keys() - {arrival.team for arrival in slots.values()}))
    return tuple(slots[s].team if s in slots else next(rest) for s in range(bracket.teams))


def _undrawn(bracket: Bracket) -> list[Pairing]:
    """The matches that no draw leads to, each as soon as can be after those that feed it."""
    source: dict[int, Pairing] = {}
    for match in bracket.matches:
        if all(side < bracket.teams or side in source for side in match.sides):
            source |= {match.winner: match, match.loser: match}
    order: dict[Pairing, None] = {}

    def visit(match: Pairing) -> None:
        if match not in order:
            for side in filter(source.__contains__, match.sides):
                visit(source[side])
            order[match] = None

    for match in reversed(source.values()):
        visit(match)
    return list(order)
