"""A draw that sends the two teams of each group to opposite halves of the bracket."""

from collections.abc import Mapping
from functools import cache
from itertools import permutations
from typing import NamedTuple

from spikerate.forecast.tournament.bracket import Bracket, Pairing


class Layout(NamedTuple):
    """One way for the draw to end.

    `sources` has the slot that each place of the draw is filled from. `moves` has the position, from
    the top of the bracket, to which each of the drawn matches then goes.
    """

    sources: dict[int, int]
    moves: tuple[int, ...]


def layouts(bracket: Bracket, known: Mapping[int, int], loose: set[Pairing]) -> list[Layout]:
    """Those that agree with what is `known`, all as likely. Only `loose` matches can move.

    There are none without such a draw, or if the entries break its rule.
    """
    if not (halves := bracket.halves):
        return []
    found = []
    for drawn in _draws(len(halves.groups)):
        pairs = [(halves.groups[first][0], halves.groups[second][1]) for first, second in drawn]
        teams = [tuple(map(known.get, pair)) for pair in pairs]
        moves: dict[int, int] = {}
        for position, match in enumerate(halves.matches):
            if None not in (seated := tuple(map(known.get, match.sides))):
                moves[position] = teams.index(seated) if seated in teams else -1
            elif match not in loose:
                moves[position] = position
        if all(
            new == old or (new >= 0 and {halves.matches[old], halves.matches[new]} <= loose)
            for old, new in moves.items()
        ):
            free = (position for position in range(len(pairs)) if position not in moves.values())
            moved = tuple(moves[old] if old in moves else next(free) for old in range(len(pairs)))
            sources = {
                side: source
                for match, new in zip(halves.matches, moved, strict=True)
                for side, source in zip(match.sides, pairs[new], strict=True)
            }
            found.append(Layout(sources, moved))
    return found


@cache
def _draws(groups: int) -> list[list[tuple[int, int]]]:
    """From the top of the bracket down: the group of each match's winner and of its runner-up."""
    orders, half = list(permutations(range(groups))), groups // 2
    return [
        list(zip(firsts, seconds, strict=True))
        for firsts in orders
        for seconds in orders
        if set(firsts[:half]).isdisjoint(seconds[:half])
    ]
