"""The groups of teams that chains of results join, and the doubt that lies between two of them.

Results within a group cannot say how strong the whole of it is. The model's prior would pin each
group's mean near zero, since it draws every team on its own. So a forecast between groups adds a
level for each, which no result informs and which cancels within a group.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.cache.memory import kept
from spikerate.results.panel import NONE, Panel

NEVER_MET = (
    "These teams come from groups that have never met: no chain of results joins them. "
    "So the chance is a guess, and its range is wide."
)

LEVEL_SD = 1.25
"""How far a group may lie from the main one, in map logits."""

_CLOSED = 3
"""The loops of results at which a league counts as closed, and the doubt applies in full.

A loop is a series between teams that a chain already joined. A knockout or a season's first week
has none: its teams are apart only because of the draw.
"""


class Groups(NamedTuple):
    """`of_team` numbers each team's group by one of its teams, and is NONE until it has played.

    The `main` group has the most loops, and each other one lies `sd` from it. `doubt` is the
    variance that this added to each series' gap when its day began.
    """

    of_team: Ints
    main: int
    sd: float
    doubt: Floats


@kept(8)
def groups(panel: Panel) -> Groups:
    group, loops = np.full(len(panel.teams), NONE), np.zeros(len(panel.teams), int)
    pairs, doubt = panel.series[["team1", "team2"]].to_numpy().tolist(), np.zeros(len(panel.series))
    main, variance, days = 0, 0.0, [*np.unique(panel.turns).tolist(), len(pairs)]
    for start, end in pairwise(days):
        for row, (one, two) in enumerate(pairs[start:end], start):
            if NONE != group[one] != group[two] != NONE:
                doubt[row] = variance * (2 - (main in (group[one], group[two])))
        for pair in pairs[start:end]:
            for team in pair:
                if group[team] == NONE:
                    group[team] = team
            first, second = sorted(int(group[team]) for team in pair)
            loops[first] += 1 if first == second else loops[second]
            if first != second:
                group[group == second] = first
            if main == second or loops[first] > loops[main]:
                main = first
        variance = LEVEL_SD**2 * min(loops[main] / _CLOSED, 1)
    return Groups(group, main, float(np.sqrt(variance)), doubt)
