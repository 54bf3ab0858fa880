"""Writing workbooks from rows by tab. `merged` has the top, left, bottom and right of each merge."""

import io
import zipfile
from datetime import date
from html import escape

import openpyxl
import xlwt

FORMULA = "=1+1"
"""Written with no stored value."""


def xlsx(tabs, merged=(), hidden=None):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in tabs.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == hidden else "visible"
        for row in rows:
            sheet.append(row)
        for span in merged:
            sheet.merge_cells(None, *(at + 1 for at in span))
    book.save(content)
    return content.getvalue()


def xls(tabs, merged=()):
    book, content = xlwt.Workbook(), io.BytesIO()
    dated = xlwt.easyxf(num_format_str="yyyy-mm-dd")
    for name, rows in tabs.items():
        sheet = book.add_sheet(name, cell_overwrite_ok=True)
        for top, left, bottom, right in merged:
            sheet.merge(top, bottom, left, right)
        for at, row in enumerate(rows):
            for column, cell in enumerate(row):
                if cell == "#REF!":
                    sheet.row(at).set_cell_error(column, cell)
                else:
                    sheet.write(at, column, cell, *([dated] if isinstance(cell, date) else []))
    book.save(content)
    return content.getvalue()


def ods(tabs, merged=(), repeated=1):
    spans = {
        (top, left): f' table:number-rows-spanned="{bottom - top + 1}"'
        f' table:number-columns-spanned="{right - left + 1}"'
        for top, left, bottom, right in merged
    }
    body = ""
    for name, rows in tabs.items():
        body += f'<table:table table:name="{name}">'
        for at, row in enumerate(rows):
            cells = (
                f"<table:table-cell{spans.get((at, column), '')}{_ods_value(cell)}</table:table-cell>"
                for column, cell in enumerate(row)
            )
            body += f'<table:table-row table:number-rows-repeated="{repeated}">{"".join(cells)}'
            body += '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
        body += '<table:table-row table:number-rows-repeated="1000000"><table:table-cell/>'
        body += "</table:table-row></table:table>"
    spaces = " ".join(
        f'xmlns:{space}="urn:oasis:names:tc:opendocument:xmlns:{space}:1.0"'
        for space in ("office", "table", "text", "manifest")
    )
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest:manifest {spaces}/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>{body}"
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


def _ods_value(cell):
    if cell is None:
        return ">"
    if cell == FORMULA:
        return f' table:formula="of:{cell}">'
    if cell == "#REF!":
        kind = 'table:formula="of:=#REF!" office:value-type="string" office:string-value=""'
    elif isinstance(cell, str):
        kind = 'office:value-type="string"'
    elif isinstance(cell, date):
        kind = f'office:value-type="date" office:date-value="{cell}"'
    else:
        kind = f'office:value-type="float" office:value="{cell}"'
    return f" {kind}><text:p>{escape(str(cell))}</text:p>"


WRITERS = (xlsx, xls, ods)
