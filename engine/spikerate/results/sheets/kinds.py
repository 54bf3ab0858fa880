"""What a column holds, by its cells alone."""

from collections.abc import Callable, Sequence
from typing import Literal

from spikerate.common.names import core, fold
from spikerate.common.tables.cells import flag, number
from spikerate.common.tables.checks import (
    filled,
    holds_dates,
    holds_small_numbers,
    holds_times,
    mostly,
)
from spikerate.common.tables.outcomes import UNPLAYED, forfeits, outcome, score_line
from spikerate.results import scores
from spikerate.results.identity.pro_scene import MAPS
from spikerate.results.line_ups.roles import KNOWN_ROLES
from spikerate.results.sheets.rows import VERSUS

Kind = Literal[
    "empty", "count", "number", "time", "score", "date", "map", "agent", "flag", "verdict",
    "versus", "side", "name",
]  # fmt: skip
"""A `score` is both teams' in one cell, a `verdict` a word such as Won, and a `name` other text."""

Scale = Literal["rounds", "maps"]

_MAPS = {core(name): name for name in MAPS}
_SIDES = {"attack", "atk", "defence", "defense", "def", "home", "away", "red", "blue"}


def known_map(cell: str) -> str | None:
    """The usual spelling, whatever the case and the punctuation."""
    return _MAPS.get(core(cell))


def kind_of(cells: Sequence[str]) -> Kind:
    cells = [c for c in filled(cells) if c.lower() not in UNPLAYED and not any(forfeits(c))]
    if not cells:
        return "empty"
    if holds_small_numbers(cells):
        return "count"
    if mostly(cells, number):
        return "number"
    if holds_times(cells) and (not scale_of_cells(cells) or all(":00" in c for c in cells)):
        return "time"
    if mostly(cells, score_line):
        return "score"
    if holds_dates(cells):
        return "date"
    tests: tuple[tuple[Kind, Callable[[str], object]], ...] = (
        ("map", known_map),
        ("agent", lambda cell: KNOWN_ROLES.get(fold(cell))),
        ("flag", lambda cell: flag(cell) is not None),
        ("verdict", outcome),
        ("versus", VERSUS.fullmatch),
        ("side", lambda cell: fold(cell) in _SIDES),
    )
    for kind, test in tests:
        if mostly(cells, test, 0.5 if kind in ("map", "versus") else 0.8):
            return kind
    return "name"


def scale_of(pairs: Sequence[tuple[float, float]], share: float = 0.75) -> Scale | None:
    """What the pairs count, if that `share` of them could end a map or a series."""
    pairs = [pair for pair in pairs if any(pair)]
    rounds = sum(scores.is_possible(*pair, scrim=True) for pair in pairs)
    maps = sum(one != other and max(one, other) < scores.MOST_MAPS_WON for one, other in pairs)
    if not pairs or rounds + maps < share * len(pairs):
        return None
    if rounds >= share * len(pairs):
        return "rounds"
    return "maps" if maps >= share * len(pairs) or rounds + maps == len(pairs) else None


def scale_of_cells(cells: Sequence[str]) -> Scale | None:
    return scale_of([line[:2] for line in map(score_line, cells) if line])
