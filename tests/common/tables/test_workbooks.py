"""Workbooks as .xlsx, .xls and .ods, each written by another program than the one that reads it."""

import io
import zipfile
from datetime import date

import pytest

from spikerate import SpikerateError
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Limits, Upload
from tests.support.workbooks import FORMULA, WRITERS, ods, xlsx

FIELDS = {"day": (), "who": (), "score": ()}


def read(content, limits=RESULTS, sheets=()):
    return read_table(Upload("book", content, sheets=sheets), FIELDS, limits)


@pytest.mark.parametrize("write", WRITERS)
def test_merged_cells_are_filled_but_a_title_is_not(write):
    rows = [
        ["Spring"],
        ["Day", "Who", "Score"],
        [date(2026, 3, 1), "Ana", 13, 2.5],
        [None, "Bo", 1, 2],
    ]
    merged = [(0, 0, 0, 3), (1, 2, 1, 3), (2, 0, 3, 0)]
    table = read(write({"A": rows}, merged))
    assert {header: table.cells(header) for header in table.headers} == {
        "Day": ["2026-03-01", "2026-03-01"],
        "Who": ["Ana", "Bo"],
        "Score": ["13", "1"],
        "Score 2": ["2.5", "2"],
    }
    assert table.where(0) == "Row 3"


@pytest.mark.parametrize("write", WRITERS)
def test_an_error_cell_is_empty_and_has_a_cause(write):
    table = read(write({"A": [["Who", "Score"], ["#REF!", 1], ["#1 Seeds", 2]]}))
    assert table.cells("Who") == ["", "#1 Seeds"]
    assert table.faults("Who") == {0: "Who shows the error #REF!. Mend its formula."}


@pytest.mark.parametrize("write", [xlsx, ods])
def test_a_formula_without_a_value_has_a_cause(write):
    table = read(write({"A": [["Who", "Score"], ["Ana", 1], ["Bo", FORMULA]]}))
    assert table.cells("Score") == ["1", ""]
    assert "no stored value" in table.faults("Score")[1]


def test_a_tab_of_long_notes_does_not_stop_the_others():
    table = read(xlsx({"Rules": [["Rules"], ["x" * 12_000]], "A": [["Who", "Score"], ["Ana", 1]]}))
    assert (table.sheet, table.cells("Who")) == ("A", ["Ana"])


def test_a_shared_text_counts_once_for_each_cell_that_shows_it():
    plain, content = zipfile.ZipFile(io.BytesIO(xlsx({"A": [[0] * 20] * 20}))), io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'x' * 9000}</t></si></sst>")
        for part in {*plain.namelist()} - {"xl/sharedStrings.xml"}:
            archive.writestr(part, plain.read(part).replace(b't="n"', b't="s"'))
    with pytest.raises(SpikerateError, match="limit of 1 MB once it is opened"):
        read(content.getvalue(), Limits(megabytes=1, rows=100))


def test_a_hidden_tab_is_read_only_by_name():
    rows = [["Who", "Score"], ["Ana", 1]]
    content = xlsx({"New": rows, "Old": rows, "Blank": []}, hidden="Old")
    assert [read(content).tabs[name] for name in ("Old", "Blank")] == ["hidden", "empty"]
    assert read(content, sheets=("old",)).sheet == "Old"
    with pytest.raises(SpikerateError, match="New, Old, Blank"):
        read(content, sheets=("Week 9",))
    with pytest.raises(SpikerateError, match="not a workbook"):
        read(b"who,score\nAna,1\n", sheets=("Old",))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            xlsx({"A": [["Who"], *[[]] * 999, [*[None] * 999, "stray"]]}),
            "row 1,001 and column 1,000",
        ),
        (ods({"A": [["x" * 5000]]}, repeated=1000), "limit of 1 MB"),
        (xlsx({name: [["Who", "Score"], *[["Ana", 1]] * 60] for name in "AB"}), "100 rows"),
        (xlsx({"A": [["Who"]]}).replace(b"xl/workbook.xml", b"xl/workbooq.xml"), "not a readable"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "not a readable workbook"),
    ],
    ids=["stray cell", "repeats", "rows of all tabs", "damaged", "damaged xls"],
)
def test_a_workbook_past_a_limit_or_damaged_is_refused(content, message):
    with pytest.raises(SpikerateError, match=message):
        read(content, Limits(megabytes=1, rows=100))
