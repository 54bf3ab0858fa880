"""Reading a user's file, however it was saved, as a table of text."""

import csv
import io
import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from spikerate.common.arrays import Ints
from spikerate.common.errors import SpikerateError
from spikerate.common.tables import json_file, packed
from spikerate.common.tables.columns import Fields, simplified
from spikerate.common.tables.encoding import as_utf8
from spikerate.common.tables.spreadsheet import GUARD
from spikerate.common.tables.upload import LONGEST_CELL, MOST_COLUMNS, Limits, Upload, unpacked

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_SPACES = "\0 \t\r\n\u00a0\u2007\u202f\u3000\u200b\ufeff"


@dataclass(frozen=True)
class Table:
    """Columns of Arrow strings by header. `first_row` is the file's number for the first of them.

    `decimal_comma` says that the file came from a place where 1,5 is a number. In a `guarded`
    one, as in any CSV, an apostrophe may have been put before text that looks like a formula.
    `encoding` is the one that a text file was read in, and `separator` what parts its cells.
    """

    columns: dict[str, Any]
    first_row: int
    decimal_comma: bool = False
    guarded: bool = False
    encoding: str | None = None
    separator: str | None = None

    @property
    def headers(self) -> list[str]:
        return list(self.columns)

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def encoded(self, header: str) -> tuple[Ints, Any]:
        """A code per row, and the Arrow array of distinct tidied cells that the codes point into."""
        encoded = self._tidied(header).combine_chunks().dictionary_encode()
        return encoded.indices.to_numpy(), encoded.dictionary

    def cells(self, header: str, most: int | None = None) -> list[str]:
        return list(self._tidied(header, most).to_pylist())

    def _tidied(self, header: str, most: int | None = None) -> Any:
        cells = pc.utf8_trim(self.columns[header][:most], _SPACES)
        return pc.replace_substring_regex(cells, GUARD, r"\1") if self.guarded else cells


def read_table(
    upload: Upload,
    fields: Fields,
    limits: Limits,
    chosen: Mapping[str, str] | None = None,
    flatten: Callable[[list[Any]], list[Any]] = list,
) -> Table:
    """CSV or TSV, XLSX, Parquet or JSON, told apart by content, and perhaps compressed.

    The header is the row that names most of the `fields` and `chosen` headers. `flatten` may
    turn a JSON file's nested records into rows.
    """
    known = {simplified(name) for field, others in fields.items() for name in (field, *others)}
    known |= {simplified(header) for header in (chosen or {}).values()}
    name, content = upload.name, unpacked(upload, limits)
    if content.startswith(b"PAR1"):
        table = Table(packed.parquet_columns(name, content, limits), 1)
    elif content.startswith(b"PK"):
        sheets = packed.sheets(name, content)
        table = _from_rows(name, _best([_peek(rows) for rows in sheets], known), known, limits)
    else:
        content, encoding = as_utf8(upload._replace(content=content))
        if (records := json_file.records_in(name, content, limits)) is not None:
            table = _from_records(name, flatten(records), limits)
        else:
            table = replace(_from_text(name, content, known, limits), guarded=True)
        table = replace(table, encoding=encoding)
    limits.check_rows(name, len(table))
    for header, column in table.columns.items():
        if (pc.max(pc.binary_length(column)).as_py() or 0) > LONGEST_CELL:
            row = pc.index(pc.greater(pc.binary_length(column), LONGEST_CELL), True).as_py()
            raise SpikerateError(
                f"Row {table.first_row + row} has over {LONGEST_CELL:,} bytes in {header[:40]!r}. "
                "Shorten that cell, or close the quotation mark that opens it."
            )
    return table


def _from_records(name: str, records: Sequence[Any], limits: Limits) -> Table:
    """From objects, or from lists of which the first is the header."""
    rows: Iterable[Any] = records
    if all(isinstance(record, dict) for record in records):
        keys = list(dict.fromkeys(key for record in records for key in record))
        rows = itertools.chain([keys], ([record.get(key) for key in keys] for record in records))
    elif not all(isinstance(record, list) for record in records):
        raise SpikerateError(f"{name} must be a list of objects, one for each row.")
    texts = ([packed.cell_text(cell) for cell in row] for row in rows)
    return Table(_from_rows(name, texts, set(), limits, header=0).columns, 1)


_Peeked = tuple[list[list[str]], Iterator[list[str]]]


def _peek(rows: Iterator[list[str]]) -> _Peeked:
    return list(itertools.islice(rows, _ROWS_ABOVE_HEADER)), rows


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
    return position, (max(named, default=0), usual[0][1])


def _best(candidates: list[_Peeked], known: set[str]) -> Iterator[list[str]]:
    top, rest = max(
        candidates, key=lambda peeked: _header(peeked[0], known)[1], default=([], iter([]))
    )
    return itertools.chain(top, rest)


def _from_text(name: str, content: bytes, known: set[str], limits: Limits) -> Table:
    limits.check_rows(name, max(content.count(b"\n"), 0) - _ROWS_ABOVE_HEADER)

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
    tops = {delimiter: _peek(rows(delimiter, sample))[0] for delimiter in _DELIMITERS}
    delimiter = max(tops, key=lambda each: _header(tops[each], known)[1])
    top = tops[delimiter]
    header = _header(top, known)[0]
    if top and f'{delimiter} "'.encode() not in content[:1_000_000]:
        headers = _unique(name, top[header])
        try:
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
        except pa.ArrowInvalid:
            pass  # ragged rows, which the slower reader below accepts
        else:
            if not any("\n" in cell for row in top[: header + 1] for cell in row):
                return Table(
                    dict(zip(headers, parsed.columns, strict=True)),
                    header + 2,
                    delimiter == ";",
                    separator=delimiter,
                )
    return Table(
        _from_rows(name, rows(delimiter), known, limits, header).columns,
        header + 2,
        delimiter == ";",
        separator=delimiter,
    )


def _from_rows(
    name: str, rows: Iterator[list[str]], known: set[str], limits: Limits, header: int | None = None
) -> Table:
    top, rest = _peek(rows)
    if not any(cell.strip() for row in top for cell in row):
        raise SpikerateError(f"{name} is empty. It needs a header and at least one row.")
    header = _header(top, known)[0] if header is None else header
    headers = _unique(name, top[header])
    chunks: list[list[Any]] = [[] for _ in headers]
    body, count, size = itertools.chain(top[header + 1 :], rest), 0, 0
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
    columns = (pa.chunked_array(column, pa.string()) for column in chunks)
    return Table(dict(zip(headers, columns, strict=True)), header + 2)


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
