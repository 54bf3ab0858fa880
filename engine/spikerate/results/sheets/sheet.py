"""Reading a sheet of results, whatever its shape."""

from collections.abc import Sequence
from typing import NamedTuple

from spikerate.common.errors import ChoiceError, Problem
from spikerate.common.names import choose_one
from spikerate.common.tables.table import Tab, Table
from spikerate.results.records import SCRIM, Reading
from spikerate.results.sheets.choices import Choices
from spikerate.results.sheets.fields import PER_PLAYER
from spikerate.results.sheets.forfeits import from_remarks, set_apart
from spikerate.results.sheets.layout import laid_out
from spikerate.results.sheets.map_rows import from_members, from_series
from spikerate.results.sheets.rounds import from_rounds
from spikerate.results.sheets.rows import Row
from spikerate.results.sheets.series_rows import read_maps, unread_row
from spikerate.results.sheets.shapes import SHAPES, is_of_series, likely_shapes

_ONLY_IN = {
    **dict.fromkeys(PER_PLAYER.values(), ("player",)),
    **dict.fromkeys(("round", "side", "attacker"), ("round",)),
    "map_number": ("team", "player", "round"),
}


class Sheet(NamedTuple):
    """What was read, as which of `SHAPES`, each field's header, and the headers left unused."""

    reading: Reading
    shape: str
    columns: dict[str, str]
    unused: list[str]
    tabs: Sequence[Tab] = ()


def read_sheet(table: Table, choices: Choices) -> Sheet:
    """Every shape is first brought to one row per map. A `ChoiceError` says what is left open."""
    columns, rows = laid_out(table, choices.columns, choices.team, choices.date_order)
    problems, skipped = list[Problem](), list[Row]()
    if "forfeit" not in {*columns, *choices.columns}:
        columns |= from_remarks(table, rows, columns)
    rows = set_apart(rows, columns, problems, skipped)
    if choices.scrims:
        rows = [row.but(kind=SCRIM) for row in rows]
    if choices.shape:
        shape = choose_one(choices.shape, "shape", list(SHAPES))
    else:
        shape, *others = likely_shapes(rows, columns)
        if others:
            raise ChoiceError(
                f"The file can be read as {SHAPES[shape]} or as {SHAPES[others[0]]}.",
                f"Settle it with --shape {shape} or --shape {others[0]}.",
            )
    if shape == "player" and not {"player", "agent"} & set(columns):
        raise ChoiceError(
            "No column names the player of each row.", "Name it with --column player=HEADER."
        )
    if shape == "round":
        rows = from_rounds(rows, problems, skipped)
    elif shape in ("team", "player"):
        if shape == "team":
            rows = [row.but(**dict.fromkeys(PER_PLAYER.values(), "")) for row in rows]
        rows = from_members(rows, problems, skipped)
    if shape == "series" or (shape in ("team", "player") and is_of_series(rows)):
        rows = from_series(rows)
    reading = read_maps(rows)
    unread = [*map(unread_row, skipped), *reading.unread]
    used = {f: header for f, header in columns.items() if shape in _ONLY_IN.get(f, SHAPES)}
    return Sheet(
        Reading(reading.series, problems + reading.problems, unread),
        shape,
        dict(sorted(used.items(), key=lambda pair: table.headers.index(pair[1]))),
        [h for h in table.headers if h not in used.values() and not _is_padding(table, h)],
    )


def _is_padding(table: Table, header: str) -> bool:
    return header.startswith("column ") and not any(table.cells(header))
