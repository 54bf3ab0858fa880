"""Reading a sheet of results, whatever its shape."""

from typing import NamedTuple

from spikerate.common.tables.columns import match_columns
from spikerate.common.tables.table import Table
from spikerate.results.records import Reading
from spikerate.results.sheets.choices import Choices
from spikerate.results.sheets.fields import FIELDS
from spikerate.results.sheets.reading import read_results


class Sheet(NamedTuple):
    """What was read, as which of `SHAPES`, each field's header, and the headers left unused."""

    reading: Reading
    shape: str
    columns: dict[str, str]
    unused: list[str]


def read_sheet(table: Table, choices: Choices) -> Sheet:
    columns = match_columns(table.headers, FIELDS, choices.columns)
    reading = read_results(table, columns, choices.date_order, choices.team)
    return Sheet(reading, "map", columns, [h for h in table.headers if h not in columns.values()])
