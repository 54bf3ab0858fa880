"""The tabs of an .xlsx, .xls or .ods workbook, as rows of text."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from python_calamine import CellError, SheetTypeEnum, SheetVisibleEnum, load_workbook

from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables import workbook_xml
from spikerate.common.tables.cells import ERRORS
from spikerate.common.tables.packed import cell_text
from spikerate.common.tables.upload import OLD_EXCEL, Limits, Upload, unpacked
from spikerate.common.tables.workbook_xml import Span, Survey

Rows = list[list[str]]


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", OLD_EXCEL))


def tab_names(upload: Upload, limits: Limits) -> list[str]:
    """Hidden ones too. A file that is no workbook has none."""
    if not is_workbook(content := unpacked(upload, limits)):
        return []
    with _opened(upload._replace(content=content), limits) as (book, _):
        return list(_shown(book))


def tabs(upload: Upload, limits: Limits) -> dict[str, Rows | None]:
    """The rows of the upload's `sheets`, or else of each visible tab. The others have None."""
    with _opened(upload, limits) as (book, surveys):
        shown = _shown(book)
        chosen = {_named(name, list(shown)) for name in upload.sheets}
        wanted = chosen or {name for name, visible in shown.items() if visible}
        found: dict[str, Rows | None] = dict.fromkeys(shown)
        size = 0
        for name in filter(wanted.__contains__, shown):
            survey = surveys.get(name, Survey())
            size = survey.checked_size(upload.name, name, limits, size)
            sheet = book.get_sheet_by_name(name, load_merged_cells=not surveys)
            merged = survey.merged if surveys else sheet.merged_cell_ranges
            found[name] = rows = _rows(sheet, survey)
            _fill(rows, merged)
        return found


@contextmanager
def _opened(upload: Upload, limits: Limits) -> Iterator[tuple[Any, dict[str, Survey]]]:
    try:
        surveys = {}
        if not upload.content.startswith(OLD_EXCEL):
            archive = zipfile.ZipFile(io.BytesIO(upload.content))
            if "content.xml" in archive.namelist():
                surveys, size = workbook_xml.of_ods(archive), 0
                for name, survey in surveys.items():  # opening it loads every tab
                    size = survey.checked_size(upload.name, name, limits, size)
            else:
                surveys = workbook_xml.of_xlsx(archive)
        with load_workbook(io.BytesIO(upload.content)) as book:
            yield book, surveys
    except (SpikerateError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine's Rust is no Exception
        raise SpikerateError(
            f"{upload.name} is not a readable workbook ({error}). Save it as .xlsx or CSV, with no "
            "password."
        ) from None


def _named(typed: str, names: list[str]) -> str:
    for name in (typed, *names):
        if name in names and fold(name) == fold(typed):
            return name
    raise SpikerateError(f"The workbook has no tab {typed!r}. Choose from {', '.join(names)}.")


def _shown(book: Any) -> dict[str, bool]:
    return {
        tab.name: tab.visible == SheetVisibleEnum.Visible
        for tab in book.sheets_metadata
        if tab.typ == SheetTypeEnum.WorkSheet
    }


def _rows(sheet: Any, survey: Survey) -> Rows:
    def text(cell: Any) -> str:
        if isinstance(cell, CellError):
            return cell.value if cell.value in ERRORS else "#ERROR!"
        return cell_text(cell)

    cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[text(cell) for cell in row] if row.count("") < len(row) else [] for row in cells]
    for (row, column), fault in survey.faults.items():
        rows += [[] for _ in range(row + 1 - len(rows))]
        _put(rows[row], column, fault)
    for own in rows:
        while own and not own[-1]:
            own.pop()
    return rows


def _fill(rows: Rows, merged: list[Span]) -> None:
    """A merged cell's value stands in each of its rows, and above each column that it heads.

    One that is alone in its row is a title, and stays as it is.
    """
    for (top, left), (bottom, right) in sorted(merged):
        if top >= len(rows) or left >= len(rows[top]) or sum(map(bool, rows[top])) < 2:
            continue
        value, below = rows[top][left], rows[top + 1] if top + 1 < len(rows) else []
        for row in filter(any, rows[top + 1 : bottom + 1]):
            _put(row, left, value)
        for column in range(left + 1, min(right + 1, len(below))):
            if below[column]:
                _put(rows[top], column, value)


def _put(row: list[str], column: int, value: str) -> None:
    row += [""] * (column + 1 - len(row))
    row[column] = value
