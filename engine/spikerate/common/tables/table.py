"""Reading a user's file, however it was saved, as a table of text."""

import csv
import io
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from spikerate.common.arrays import Ints
from spikerate.common.errors import SpikerateError
from spikerate.common.tables import json_file, packed, workbook
from spikerate.common.tables.cells import ERRORS, NO_VALUE
from spikerate.common.tables.columns import Fields, simplified
from spikerate.common.tables.encoding import as_utf8
from spikerate.common.tables.spreadsheet import GUARD
from spikerate.common.tables.upload import LONGEST_CELL, MOST_COLUMNS, Limits, Upload, unpacked
from spikerate.common.words import counted

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_MOST_EMPTY_ROWS = 1000
_SPACES = "\0 \t\r\n\u00a0\u2007\u202f\u3000\u200b\ufeff"


class Tab(NamedTuple):
    """A workbook's tab: what was read from it, or else why it was `left_out`."""

    name: str
    read: str | None = None
    left_out: str | None = None


def tab_sentences(tabs: Sequence[Tab]) -> list[str]:
    """Nothing needs saying of a workbook with one tab."""
    read = ", ".join(f"{tab.name} ({tab.read})" for tab in tabs if tab.read)
    left = [
        f"Not read: {', '.join(tab.name for tab in tabs if tab.left_out == cause)} ({cause})."
        for cause in dict.fromkeys(tab.left_out for tab in tabs if tab.left_out)
    ]
    return [f"Tabs read: {read}.", *left] if len(tabs) > 1 else []


@dataclass(frozen=True)
class Table:
    """Columns of Arrow strings by header. `first_row` is the file's number for the first of them.

    In a `guarded` one, as in any CSV, an apostrophe may stand before text that looks like a formula.
    `encoding` is the one that a text file was read in, and `separator` what parts its cells.

    Of a workbook, this is the `sheet` whose header fits best. `tabs` has every tab by name: its
    table, or why it has none. `tabs_chosen` says that the user named those that have one.
    """

    columns: dict[str, Any]
    first_row: int
    guarded: bool = False
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    tabs: Mapping[str, "Table | str"] = field(default_factory=dict)
    tabs_chosen: bool = False
    parts: Sequence["Table"] = ()
    """The tabs of a table that was made of several, from the top."""
    _encoded: dict[str, tuple[Ints, Any]] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @property
    def headers(self) -> list[str]:
        return list(self.columns)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def tab_list(self) -> tuple[Tab, ...]:
        return tuple(
            Tab(name, left_out=tab) if isinstance(tab, str) else Tab(name, counted(len(tab), "row"))
            for name, tab in self.tabs.items()
        )

    def where(self, position: int) -> str:
        """A row as its file numbers it."""
        for part in self.parts:
            if position < len(part):
                return f"{part.sheet}, row {part.first_row + position}"
            position -= len(part)
        return f"Row {self.first_row + position}"

    def encoded(self, header: str) -> tuple[Ints, Any]:
        """A code per row, and the Arrow array of distinct tidied cells that the codes point into."""
        if header not in self._encoded:
            raw = self.columns[header].combine_chunks().dictionary_encode()
            tidy = self._tidied(raw.dictionary).dictionary_encode()
            self._encoded[header] = tidy.indices.take(raw.indices).to_numpy(), tidy.dictionary
        return self._encoded[header]

    def cells(self, header: str, most: int | None = None) -> list[str]:
        return list(self._tidied(self.columns[header][:most]).to_pylist())

    def faults(self, header: str, *, but: str = "") -> dict[int, str]:
        """The cause and the fix for each error cell, by position. Such cells read as empty."""
        column = self.columns[header]
        faulty = pc.is_in(column, pa.array([error for error in ERRORS if error != but]))
        positions = np.flatnonzero(faulty.to_numpy()).tolist()
        return {
            position: f"{header[:40]} is a formula with no stored value. Open the workbook in a "
            "spreadsheet and save it."
            if cell == NO_VALUE
            else f"{header[:40]} shows the error {cell}. Mend its formula."
            for position, cell in zip(positions, column.filter(faulty).to_pylist(), strict=True)
        }

    def without(self, positions: Iterable[int]) -> "Table":
        """With these rows emptied, so that the others keep their numbers."""
        gone = pa.array(np.isin(np.arange(len(self)), list(positions)))
        return replace(self, columns={h: pc.if_else(gone, "", c) for h, c in self.columns.items()})

    def _tidied(self, cells: Any) -> Any:
        cells = pc.utf8_trim(cells, _SPACES)
        if pc.any(pc.starts_with(cells, "#")).as_py():
            cells = pc.if_else(pc.is_in(cells, pa.array(ERRORS)), "", cells)
        return pc.replace_substring_regex(cells, GUARD, r"\1") if self.guarded else cells


def read_table(
    upload: Upload,
    fields: Fields,
    limits: Limits,
    chosen: Mapping[str, str] | None = None,
    flatten: Callable[[list[Any]], list[Any]] = list,
) -> Table:
    """CSV or TSV, a workbook, Parquet or JSON, told apart by content, and perhaps compressed.

    The header is the row that names most of the `fields` and `chosen` headers. `flatten` may
    turn a JSON file's nested records into rows.
    """
    known = {simplified(name) for own, others in fields.items() for name in (own, *others)}
    known |= {simplified(header) for header in (chosen or {}).values()}
    name, content = upload.name, unpacked(upload, limits)
    if workbook.is_workbook(content):
        return _from_workbook(upload._replace(content=content), known, limits)
    if upload.sheets:
        raise SpikerateError(f"{name} is not a workbook, so it has no tabs. Leave out --sheet.")
    if content.startswith(b"PAR1"):
        table = Table(packed.parquet_columns(name, content, limits), 1)
    else:
        content, encoding = as_utf8(upload._replace(content=content))
        if (records := json_file.records_in(name, content, limits)) is not None:
            table = Table(_from_records(name, flatten(records), limits), 1, encoding=encoding)
        else:
            table = replace(_from_text(name, content, known, limits), encoding=encoding)
    return _checked(name, table, limits)


def _checked(name: str, table: Table, limits: Limits) -> Table:
    limits.check_rows(name, len(table))
    for header, column in table.columns.items():
        if (pc.max(pc.binary_length(column)).as_py() or 0) > LONGEST_CELL:
            row = pc.index(pc.greater(pc.binary_length(column), LONGEST_CELL), True).as_py()
            raise SpikerateError(
                f"Row {table.first_row + row} has over {LONGEST_CELL:,} bytes in {header[:40]!r}. "
                "Shorten that cell, or close the quotation mark that opens it."
            )
    return table


def _from_workbook(upload: Upload, known: set[str], limits: Limits) -> Table:
    tabs: dict[str, Table | str] = {}
    fits, count, refusal = {}, 0, None
    for sheet, rows in workbook.tabs(upload, limits).items():
        if rows is None:
            tabs[sheet] = "not chosen" if upload.sheets else "hidden"
        elif not any(cell.strip() for row in rows for cell in row):
            tabs[sheet] = "empty"
        else:
            fit = _header(_top(filter(None, rows)), known)[1]
            try:
                table = _from_tab(f"The tab {sheet!r} of {upload.name}", rows, known, limits)
            except SpikerateError as error:
                if upload.sheets or fit[0] > 1:
                    raise
                tabs[sheet], refusal = "past a limit, and no header was recognised", error
                continue
            limits.check_rows(upload.name, count := count + len(table))
            tabs[sheet] = table = replace(table, sheet=sheet)
            fits[sheet] = table, (len(table) > 0, *fit)
    if not fits:
        raise refusal or SpikerateError(f"{upload.name} is empty. It needs a header and a row.")
    best = max(fits.values(), key=lambda pair: pair[1])[0]
    return replace(best, tabs=tabs, tabs_chosen=bool(upload.sheets))


def _from_tab(name: str, rows: list[list[str]], known: set[str], limits: Limits) -> Table:
    """Notes beside the table become columns with no header."""
    above = next(position for position, row in enumerate(rows) if row)
    runs = ((filled, list(run)) for filled, run in itertools.groupby(rows[above:], bool))
    rows = [row for filled, run in runs for row in run[: None if filled else _MOST_EMPTY_ROWS]]
    header = _header(_top(rows), known)[0]
    rows[header] = rows[header] + [""] * (max(map(len, rows)) - len(rows[header]))
    return _checked(
        name, Table(_columns(name, iter(rows), header, limits), above + header + 2), limits
    )


def _from_records(name: str, records: Sequence[Any], limits: Limits) -> dict[str, Any]:
    """From objects, or from lists of which the first is the header."""
    rows: Iterable[Any] = records
    if all(isinstance(record, dict) for record in records):
        keys = list(dict.fromkeys(key for record in records for key in record))
        rows = itertools.chain([keys], ([record.get(key) for key in keys] for record in records))
    elif not all(isinstance(record, list) for record in records):
        raise SpikerateError(f"{name} must be a list of objects, one for each row.")
    return _columns(name, ([packed.cell_text(cell) for cell in row] for row in rows), 0, limits)


def _top(rows: Iterable[list[str]]) -> list[list[str]]:
    return list(itertools.islice(rows, _ROWS_ABOVE_HEADER))


def _header(top: list[list[str]], known: set[str]) -> tuple[int, tuple[int, int]]:
    """The header's position among the first rows, and how much it looks like one."""
    widths = [sum(bool(cell.strip()) for cell in row) for row in top]
    named = [
        len({simplified(cell[:80]) for cell in row[:MOST_COLUMNS]} & known - {""}) for row in top
    ]
    usual = Counter(width for width in widths if width > 1).most_common(1) or [(1, 0)]
    if max(named, default=0) > 1:
        position = named.index(max(named))
    else:
        position = next((i for i, width in enumerate(widths) if width >= usual[0][0]), 0)
        if position and 3 * widths[position - 1] > 2 * usual[0][0]:  # it may have a blank cell
            above, below = (sum(cell[:1].isdigit() for cell in top[position - up]) for up in (1, 0))
            position -= above == 0 < below
    return position, (max(named, default=0), usual[0][1])


def _from_text(name: str, content: bytes, known: set[str], limits: Limits) -> Table:
    limits.check_rows(name, content.count(b"\n") - _ROWS_ABOVE_HEADER)

    def rows(delimiter: str, text: bytes = content) -> Iterator[list[str]]:
        lines = io.TextIOWrapper(io.BytesIO(text), "utf-8", newline="")
        try:
            yield from csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        except csv.Error as error:
            raise SpikerateError(
                f"{name} has a cell far over {LONGEST_CELL:,} bytes ({error}). "
                "Shorten it, or close the quotation mark that opens it."
            ) from None

    sample = content[:120_000].decode(errors="ignore").encode()
    tops = {delimiter: _top(rows(delimiter, sample)) for delimiter in _DELIMITERS}
    delimiter = max(tops, key=lambda each: _header(tops[each], known)[1])
    top, columns = tops[delimiter], None
    header = _header(top, known)[0]
    a_line_each = not any("\n" in cell for row in top[: header + 1] for cell in row)
    if top and a_line_each and f'{delimiter} "'.encode() not in content[:1_000_000]:
        headers = _unique(name, top[header])
        with suppress(pa.ArrowInvalid):  # ragged rows, which the slower reader accepts
            parsed = pyarrow.csv.read_csv(
                packed.arrow_copy(content),
                pyarrow.csv.ReadOptions(column_names=headers, skip_rows=header + 1),
                pyarrow.csv.ParseOptions(
                    delimiter=delimiter,
                    newlines_in_values=b'"' in content,
                    ignore_empty_lines=False,
                ),
                pyarrow.csv.ConvertOptions(
                    check_utf8=False, column_types=dict.fromkeys(headers, pa.string())
                ),
            )
            columns = dict(zip(headers, parsed.columns, strict=True))
    columns = columns or _columns(name, rows(delimiter), header, limits)
    return Table(columns, header + 2, guarded=True, separator=delimiter)


def _columns(name: str, rows: Iterator[list[str]], header: int, limits: Limits) -> dict[str, Any]:
    """The cells below the row at the position `header`."""
    top = _top(rows)
    if not any(cell.strip() for row in top for cell in row):
        raise SpikerateError(f"{name} is empty. It needs a header and at least one row.")
    headers = _unique(name, top[header])
    chunks: list[list[Any]] = [[] for _ in headers]
    body, count, size = itertools.chain(top[header + 1 :], rows), 0, 0
    while batch := list(itertools.islice(body, 1 + 500_000 // max(len(headers), 25))):
        for offset, row in enumerate(batch):
            if any(cell.strip() for cell in row[len(headers) :]):
                raise SpikerateError(
                    f"Row {header + 2 + count + offset} of {name} has more cells than the header. "
                    "Put quotation marks round any text that holds the separator, or name the column."
                )
        limits.check_rows(name, count := count + len(batch))
        for position, column in enumerate(chunks):
            cells = [row[position] if position < len(row) else "" for row in batch]
            column.append(pa.array(cells, pa.string()))
            limits.check_size(name, size := size + column[-1].nbytes, share=3)
    return {h: pa.chunked_array(own, pa.string()) for h, own in zip(headers, chunks, strict=True)}


def _unique(name: str, headers: Sequence[str]) -> list[str]:
    """Blank and repeated headers get names of their own."""
    if not 0 < len(headers) <= MOST_COLUMNS:
        raise SpikerateError(
            f"{name} needs a header of 1 to {MOST_COLUMNS} columns. Remove the rest."
        )
    unique: list[str] = []
    for position, header in enumerate(headers, 1):
        header = base = " ".join(header.strip(_SPACES).split()) or f"column {position}"
        for repeat in itertools.count(2):
            if header not in unique:
                break
            header = f"{base} {repeat}"
        unique.append(header)
    return unique
