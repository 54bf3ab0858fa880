"""Rows of a sheet that still say what the user has since edited or deleted by hand."""

from collections.abc import Sequence

from spikerate.results.edits.corrections import described
from spikerate.results.identity.same_map import Row, repeats, rows_of
from spikerate.results.identity.same_match import Teams
from spikerate.results.records import Series

Edits = Sequence[Sequence[Series]]
"""In the order made: a series of one map and, unless it was deleted, what took its place."""


def edited(
    edits: Edits, rows: Sequence[Row], stored: Sequence[Row], held: dict[int, int], teams: Teams
) -> tuple[set[int], dict[int, int | None]]:
    """The stored maps that were edited and that the sheet does not repeat, and the stale rows.

    A stale row repeats an earlier state. It has its stored map, or None if that was deleted.
    """
    if not edits:
        return set(), {}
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
    if any(row.series.tier for row in rows):  # a tier is the whole series', whose maps are repeated
        moved = {new[0].series_id for old, *new in edits if new and new[0].tier != old.tier}
        maps |= {i for i, row in enumerate(stored) if row.series.series_id in moved}
    earlier = [state for state, later in became.items() if later is None or later in now]
    stale: dict[int, int | None] = {}
    for position, state in repeats(rows, states, dict.fromkeys(held, -1), earlier).items():
        if position not in held:
            later = became[state]
            if later is None or now[later] not in stale.values():
                stale[position] = None if later is None else now[later]
    return maps, stale
