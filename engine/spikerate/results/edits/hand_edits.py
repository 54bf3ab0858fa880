"""Rows of a sheet that still say what the user has since edited or deleted by hand."""

from collections.abc import Sequence
from typing import NamedTuple

from spikerate.results.edits.corrections import described
from spikerate.results.identity.same_map import Row, repeats, rows_of
from spikerate.results.identity.same_match import Teams
from spikerate.results.records import Series

Edits = Sequence[Sequence[Series]]
"""In the order made: a series of one map and, unless it was deleted, what took its place."""


class Edited(NamedTuple):
    """`maps` are the stored maps that were edited and that the sheet does not repeat.

    `stale` maps a row that repeats an earlier state to its stored map, or to None if it was deleted.
    """

    maps: set[int]
    stale: dict[int, int | None]


def edited(
    edits: Edits, rows: Sequence[Row], stored: Sequence[Row], held: dict[int, int], teams: Teams
) -> Edited:
    if not edits:
        return Edited(set(), {})
    states: list[Row] = []
    became: dict[int, int | None] = {}  # each earlier state's latest one
    for old, *new in edits:
        latest = len(states) + 1 if new else None
        for state, later in became.items():
            if later is not None and described(states[later].series) == described(old):
                became[state] = latest
        became[len(states)] = latest
        states += [rows_of(series, teams)[0] for series in (old, *new)]
    taken = set(held.values())
    free = [i for i in range(len(stored)) if i not in taken]
    outdated = {state: -1 for state in range(len(states)) if state not in became.values()}
    now = repeats(states, stored, outdated, free)
    maps = {i for state, i in now.items() if state not in outdated}
    earlier = [state for state, later in became.items() if later is None or later in now]
    stale: dict[int, int | None] = {}
    for position, state in repeats(rows, states, dict.fromkeys(held, -1), earlier).items():
        if position not in held:
            later = became[state]
            if later is None or now[later] not in stale.values():
                stale[position] = None if later is None else now[later]
    return Edited(maps, stale)
