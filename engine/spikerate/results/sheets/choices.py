"""What a user says about how to read a sheet, and how much of it carries over to the next one."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from spikerate.common.errors import ChoiceError
from spikerate.common.tables.cells import read_dates
from spikerate.common.tables.columns import match_columns, simplified
from spikerate.common.tables.table import Table
from spikerate.results.sheets.fields import FIELDS
from spikerate.results.sheets.layout import laid_out
from spikerate.results.sheets.shapes import likely_shapes


class Choices(NamedTuple):
    """Whatever is left out is worked out from the sheet.

    `columns` maps a field to its header, or to "" to leave it unused. `team` is team 1 of a sheet
    that names only opponents, and `scrims` marks every row as one.
    `over` fills in `headers` and `looked_like`, which describe the sheet
    that the choices were made for.
    """

    columns: Mapping[str, str] = {}
    date_order: str | None = None
    team: str | None = None
    shape: str | None = None
    headers: Sequence[str] = ()
    looked_like: Sequence[str] = ()
    scrims: bool | None = None

    def within(self, table: Table) -> "Choices":
        """Without the columns that this table lacks."""
        present = {"", *map(simplified, table.headers)}
        return self._replace(
            columns={f: h for f, h in self.columns.items() if simplified(h) in present}
        )

    def dates(self, table: Table) -> list[str]:
        header = match_columns(table.headers, FIELDS, self.columns).get("date")
        return table.cells(header) if header else []

    def over(self, remembered: Mapping[str, Any], table: Table) -> "Choices":
        """These choices, then those `remembered` (from `_asdict`) that suit this table.

        Only another version of the same sheet inherits any, and none that its cells contradict.
        """
        if not _same_sheet(remembered.get("headers") or table.headers, table.headers):
            remembered = {}
        taken = {simplified(header) for header in self.columns.values() if header}
        kept = Choices(remembered.get("columns", {})).within(table).columns
        columns = {f: h for f, h in kept.items() if simplified(h) not in taken} | {**self.columns}
        team, order = self.team or remembered.get("team"), self.date_order
        if not order and (last := remembered.get("date_order")):
            order = last if _fits(last, Choices(columns).dates(table)) else None
        shape, looks = self.shape or remembered.get("shape"), []
        if shape:
            with suppress(ChoiceError):  # reading the sheet reports it
                found, rows = laid_out(table, columns, team, order)
                looks = likely_shapes(rows, found)
            if shape not in looks and looks != list(remembered.get("looked_like", ())):
                shape = self.shape
        scrims = remembered.get("scrims") if self.scrims is None else self.scrims
        return Choices(columns, order, team, shape, table.headers, looks, scrims)


def _same_sheet(before: Sequence[str], headers: Sequence[str]) -> bool:
    """A sheet may gain or lose columns, and rename a few."""
    old, new = set(map(simplified, before)), set(map(simplified, headers))
    return len(old & new) >= 0.75 * min(len(old), len(new))


def _fits(order: str, cells: list[str]) -> bool:
    """Unless more than the odd date is impossible in that order."""
    with suppress(ChoiceError):
        return len(read_dates(cells, order)) >= 0.8 * len(read_dates(cells))
    return True
