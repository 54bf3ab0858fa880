"""What a user says about how to read a sheet, and how much of it carries over to the next one."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from spikerate.common.tables.table import Table

SHAPES = {
    "map": "one row per map",
    "series": "one row per series",
    "team": "one row per team and map",
    "player": "one row per player and map",
    "round": "one row per round",
}


class Choices(NamedTuple):
    """Whatever is left out is worked out from the sheet.

    `columns` maps a field to its header, or to "" to leave it unused. `team` is team 1 of a sheet
    that names only opponents. `headers` are those of the sheet that the choices were made for.
    """

    columns: Mapping[str, str] = {}
    date_order: str | None = None
    team: str | None = None
    shape: str | None = None
    headers: Sequence[str] = ()

    def over(self, remembered: Mapping[str, Any], table: Table) -> "Choices":
        """These choices, then those `remembered` (from `_asdict`) that suit this table."""
        kept = remembered.get("columns", {}).items()
        return Choices(
            {**{field: h for field, h in kept if h in ("", *table.headers)}, **self.columns},
            self.date_order or remembered.get("date_order"),
            self.team or remembered.get("team"),
            self.shape or remembered.get("shape"),
            table.headers,
        )
