"""Putting names to box scores that were published without them, one team at a time."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from spikerate.results.records import BoxScore
from spikerate.results.sources.publisher_files import Duel, Total

_RECENT_MAPS = 20
_TIE_BREAK = 0.1
"""Times five players, still less than the cost of a single kill."""

Agents = dict[str, list[str | None]]
"""The agents that each name has played so far, in order."""


def by_totals(maps: Sequence[Sequence[BoxScore]], totals: Iterable[Total]) -> list[list[BoxScore]]:
    """Name a team's lines in a series from its players' totals.

    A player gets the one ordered set of lines that has their agents and sums to their kills, deaths
    and assists. A line that two players would get stays unnamed.
    """
    claims: dict[tuple[int, int], set[str]] = defaultdict(set)
    places: dict[tuple[int, str | None], tuple[int, int]] = {
        (number, line.agent): (number, row)
        for number, lines in enumerate(maps)
        for row, line in enumerate(lines)
    }
    for total in totals:
        fitting = []
        for numbers in itertools.combinations(range(len(maps)), len(total.ag)):
            chosen = [places[key] for key in zip(numbers, total.ag, strict=True) if key in places]
            figures = (maps[number][row][-3:] for number, row in chosen)
            sums = tuple(map(sum, zip(*figures, strict=True)))
            if len(chosen) == len(numbers) and sums == (total.k, total.d, total.a):
                fitting.append(chosen)
        for place in fitting[0] if len(fitting) == 1 else ():
            claims[place].add(total.p)
    named = [list(lines) for lines in maps]
    for (number, row), (name, *rivals) in claims.items():
        if not rivals:
            named[number][row] = named[number][row]._replace(player=name)
    return named


def by_duels(
    lines: Sequence[BoxScore], duels: Iterable[Duel], team: int, agents: Agents
) -> list[BoxScore]:
    """Name a team's remaining lines on a map from the kills between each pair of players.

    Duels leave out deaths to the spike, falls and team-mates, so the sums are only close: names go
    to lines by least squares, and a tie goes to who has lately played that agent.
    """
    named = list(lines)
    free = [row for row, line in enumerate(lines) if line.player is None]
    if not free:
        return named
    kills, deaths = Counter[str](), Counter[str]()
    for duel in duels:
        name, won, lost = (duel.p1, duel.k1, duel.k2) if team == 1 else (duel.p2, duel.k2, duel.k1)
        kills[name] += won or 0
        deaths[name] += lost or 0
    names = sorted(kills.keys() - {line.player for line in lines})
    if len(names) != len(free) or not kills.total():
        return named

    def cost(line: BoxScore, name: str) -> float:
        habit = agents.get(name, [])[-_RECENT_MAPS:].count(line.agent) / _RECENT_MAPS
        apart = ((line.kills or 0) - kills[name]) ** 2 + ((line.deaths or 0) - deaths[name]) ** 2
        return apart - _TIE_BREAK * habit

    from scipy.optimize import linear_sum_assignment  # slow to import, and only a refresh needs it

    costs = np.array([[cost(lines[row], name) for name in names] for row in free])
    for row, column in zip(free, linear_sum_assignment(costs)[1], strict=True):
        named[row] = named[row]._replace(player=names[column])
    return named
