"""Rows in any order, against the rules written out with lists."""

import numpy as np
import pytest

from spikerate.games import assembly


def _game(rows, player, team, value, *, summed):
    """Its fate, and its sides as `(value, players)` from the best."""
    own = {}
    for row in rows:
        own.setdefault(player[row], []).append(row)
    if any(len(set(team[listed])) > 1 for listed in own.values()):
        return assembly.ON_TWO_TEAMS, []
    sides = {}
    for who, listed in own.items():
        label = team[listed[0]]
        sides.setdefault(label if label >= 0 else ("alone", who), {})[who] = value[listed].min()
    if len(sides) < 2:
        return assembly.ALONE, []
    totals = [((sum if summed else min)(side.values()), list(side)) for side in sides.values()]
    fate = assembly.KEPT if len(own) == len(rows) else assembly.KEPT_THE_BETTER
    return fate, sorted(totals, key=lambda side: side[0])


@pytest.mark.parametrize("summed", [False, True])
def test_scattered_rows_become_ranked_sides(summed):
    rng, games, rows = np.random.default_rng(0), 300, 1500
    game, player, team = (rng.integers(*span, rows) for span in ((0, games), (0, 15), (-1, 3)))
    value, order = rng.choice([0, 1, 2, 3, np.nan], rows), rng.permutation(games)[:250]

    found = assembly.assemble(game, player, team, value, order, games, summed=summed)

    known = ~np.isnan(value)
    expected = [
        _game(np.flatnonzero(known & (game == at)), player, team, value, summed=summed)
        for at in order
    ]
    assert found.fate[order].tolist() == [fate for fate, _ in expected]
    assert len(set(found.fate)) == 4
    layout = found.layout
    seated = np.split(layout.player, layout.teams[1:-1])
    assert [
        [(layout.rank[side], seated[side].tolist()) for side in range(first, end)]
        for first, end in zip(layout.games, layout.games[1:], strict=False)
    ] == [sides for _, sides in expected if sides]
