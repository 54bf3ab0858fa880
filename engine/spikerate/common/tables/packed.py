"""Cells that have types, as those of Parquet files do, as text."""

from datetime import date
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from spikerate.common.errors import SpikerateError
from spikerate.common.tables.upload import MOST_COLUMNS, Limits


def arrow_copy(content: bytes) -> Any:
    """The bytes in memory of Arrow's own, for its readers.

    Their threads let go of the input after the reading has returned. To let go of Python's bytes
    they need the interpreter, and if it is exiting by then, the process aborts.
    """
    buffer = pa.allocate_buffer(len(content))
    pa.FixedSizeBufferWriter(buffer).write(content)
    return buffer


def cell_text(cell: Any) -> str:
    if cell is None or cell != cell:
        return ""
    if isinstance(cell, list):
        return "|".join("" if isinstance(item, list) else cell_text(item) for item in cell)
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    text = cell.isoformat() if isinstance(cell, date) else str(cell)
    return text if text.isascii() else text.encode(errors="replace").decode()


def parquet_columns(name: str, content: bytes, limits: Limits) -> dict[str, Any]:
    import pyarrow.parquet

    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(arrow_copy(content)))
        facts = file.metadata
        limits.check_rows(name, facts.num_rows)
        groups = (facts.row_group(i).total_byte_size for i in range(facts.num_row_groups))
        limits.check_size(name, sum(groups))
        if not 0 < facts.num_columns <= MOST_COLUMNS:
            raise SpikerateError(f"{name} needs 1 to {MOST_COLUMNS} columns. Remove the rest.")
        chunks: dict[str, list[Any]] = {header: [] for header in file.schema_arrow.names}
        size = 0
        # In small batches, because one stored value can stand for millions of copies.
        for batch in file.iter_batches(2000):
            for header, column in zip(batch.schema.names, batch.columns, strict=True):
                chunks[header].append(_texts(column))
                limits.check_size(name, size := size + chunks[header][-1].nbytes, share=3)
    except (pa.ArrowException, OSError, ValueError) as error:
        raise SpikerateError(f"{name} is not readable Parquet ({error}). Save it again.") from None
    return {header: pa.chunked_array(column, pa.string()) for header, column in chunks.items()}


def _texts(column: Any) -> Any:
    if pa.types.is_nested(column.type) or pa.types.is_floating(column.type):
        return pa.array(map(cell_text, column.to_pylist()), pa.string())
    return pc.fill_null(column.cast(pa.string()), "")
