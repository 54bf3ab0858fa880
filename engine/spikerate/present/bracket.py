"""A bracket laid out in columns and rows, which `bracket.html` draws."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

_BANDS = {"upper": 0, "middle": 1, "lower": 2, "losers": 2}
_BETWEEN_BANDS = 0.25


class Side(NamedTuple):
    """A team with its score or its chance to win. `kind` is `won`, `lost`, `set` or `open`.

    An open side says where its team will come from, and has the `likeliest` with their chances.
    """

    name: str
    kind: str
    figure: str = ""
    likeliest: tuple[tuple[str, str], ...] = ()


class Box(NamedTuple):
    """A match. It follows the earlier boxes `after`, and takes the winners of those it is `fed` by."""

    round: str
    sides: tuple[Side, ...]
    after: frozenset[int]
    fed: tuple[int, ...]
    remark: str = ""


class Spot(NamedTuple):
    """The top box of a round is `headed` with its name."""

    column: int
    row: float
    headed: bool


@dataclass(frozen=True)
class Drawing:
    """`boxes` are in playing order, and are numbered from 1."""

    name: str
    boxes: Sequence[Box]

    @cached_property
    def spots(self) -> list[Spot]:
        """A box is level with the middle of those that feed it. Lower bands stand below."""
        bands, columns = self._bands, self._columns
        rows: dict[int, float] = {}
        free: dict[int, float] = defaultdict(float)

        def place(number: int, top: float) -> float:
            fed = [place(n, top) for n in self.boxes[number].fed if bands[n] == bands[number]]
            rows[number] = max(sum(fed) / len(fed) if fed else top, free[columns[number]])
            free[columns[number]] = rows[number] + 1
            return rows[number]

        inner = {n for m, box in enumerate(self.boxes) for n in box.fed if bands[n] == bands[m]}
        last = [number for number in range(len(self.boxes)) if number not in inner]
        for band in sorted(set(bands)):
            top = max(rows.values()) + 1 + _BETWEEN_BANDS if rows else 0
            for number in sorted(last, key=lambda n: not self.boxes[n].fed):
                if bands[number] == band:
                    place(number, top)
        heads = {(self.boxes[n].round, columns[n]): n for n in sorted(rows, key=lambda n: -rows[n])}
        return [Spot(column, rows[n], n in heads.values()) for n, column in enumerate(columns)]

    @property
    def links(self) -> list[tuple[Spot, Spot]]:
        """From each match to the one that its winner goes to."""
        pairs = zip(self.boxes, self.spots, strict=True)
        found = ((self.spots[number], spot) for box, spot in pairs for number in box.fed)
        return [(start, end) for start, end in found if start.column < end.column]

    @property
    def is_open(self) -> bool:
        return any(side.kind in ("set", "open") for box in self.boxes for side in box.sides)

    @cached_property
    def _bands(self) -> list[int]:
        bands: list[int] = []
        for box in self.boxes:
            highest = min((bands[number] for number in box.fed), default=0)
            bands.append(_BANDS.get(box.round.partition(" ")[0].casefold(), highest))
        return bands

    @cached_property
    def _columns(self) -> list[int]:
        """A round has one column, unless its matches follow each other. No band skips a column."""
        depths: list[int] = []
        rounds = defaultdict(set)
        for number, box in enumerate(self.boxes):
            depths.append(max((depths[n] + 1 for n in box.after), default=0))
            rounds[box.round].add(number)
        for own in rounds.values():
            if not any(self.boxes[number].after & own for number in own):
                deepest = max(depths[number] for number in own)
                depths = [deepest if n in own else depth for n, depth in enumerate(depths)]
        used = defaultdict(set)
        for band, depth in zip(self._bands, depths, strict=True):
            used[band].add(depth)
        columns: list[int] = []
        for box, band, depth in zip(self.boxes, self._bands, depths, strict=True):
            own_column = sorted(used[band]).index(depth)
            columns.append(max([own_column, *(columns[number] + 1 for number in box.fed)]))
        return columns
