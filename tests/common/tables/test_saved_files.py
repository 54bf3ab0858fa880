"""Files as people really save them, names that look like markup, and limits."""

import gzip
import io
import zipfile
from datetime import datetime

import openpyxl
import pandas as pd
import pytest

import spikerate
from spikerate import SpikerateError
from spikerate.common.tables.cells import read_dates
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Limits, Upload
from spikerate.results.build import panel_of
from spikerate.results.sheets import Choices, read_sheet
from spikerate.results.sheets.fields import FIELDS, TEMPLATE

CLEAN = "date,map,team1,team2,score1,score2\n2025-03-14,Bind,NA,007,13,7\n2025-03-15,Lotus,KRÜ B,NA,12,14\n"
FRAME = pd.read_csv(
    io.StringIO(CLEAN),
    dtype={"team1": str, "team2": str},
    keep_default_na=False,
    parse_dates=["date"],
)
NAMES = ["=1+1", "<b>x</b>", "![a](b)", "$x$", "O'Neil", "'=2", "[red]a", "+cmd", "{0}", "a,b"]


def read(content, limits=RESULTS, **options):
    table = read_table(
        Upload("file", content.encode() if isinstance(content, str) else content), FIELDS, limits
    )
    return read_sheet(table, Choices(**options)).reading


def workbook():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Notes", "on the scrims"])
    sheet = book.create_sheet()
    for row in [["Scrims"], [], list(FRAME), *FRAME.to_numpy().tolist()]:
        sheet.append([None, *row])
    book.save(content)
    return content.getvalue()


SAVED = {
    "semicolons": "sep=;\n" + CLEAN.replace(",", ";"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-be"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.encode("cp1252"),
    "carriage returns": CLEAN.replace("\n", "\r"),
    "a title and gaps": "My scrims\n\n" + CLEAN.replace("\n", "\n,,,,,\n\n").replace(",", " , "),
    "other headers": CLEAN.replace("team1,team2,score1,score2", "TEAM A,Opponent,Score,Score"),
    "one score cell": CLEAN.replace("score1,score2", "Result")
    .replace("13,7", "W 13-7")
    .replace("12,14", "12 – 14 (OT)"),
    "wide digits": CLEAN.replace("13,7", "\uff11\uff13\uff0e0,7"),
    "day first": CLEAN.replace("2025-03-14", "14/03/2025").replace("2025-03-15", "15/3/25"),
    "serial dates": CLEAN.replace("2025-03-14", "45730").replace("2025-03-15", "45731.0"),
    "dates in words": CLEAN.replace("2025-03-14", '"March 14th, 2025"').replace(
        "2025-03-15", "15-Mar-25"
    ),
    "gzip": gzip.compress(CLEAN.encode()),
    "a workbook": workbook(),
    "Parquet": FRAME.to_parquet(),
    **{
        f"JSON {o}": FRAME.to_json(orient=o, date_format="iso")
        for o in ("records", "columns", "table")
    },
    "JSON Lines": FRAME.to_json(orient="records", lines=True, date_format="iso"),
}


@pytest.mark.parametrize("form", SAVED)
def test_each_form_reads_as_the_clean_file_does(form):
    assert read(SAVED[form]) == read(CLEAN)
    assert panel_of(read(SAVED[form]).series).teams == ("NA", "007", "KRÜ B")


def test_a_header_of_unknown_words_may_have_a_blank_cell():
    text = "Liga\n\nTag,Heim,,Gast\n1,Elks,2-0,Pikes\n2,Pikes,2-1,Elks\n"
    table = read_table(Upload("file", text.encode()), {}, RESULTS)
    assert table.headers == ["Tag", "Heim", "column 3", "Gast"]


def test_an_ambiguous_date_names_the_flag_that_settles_it():
    with pytest.raises(SpikerateError, match=r"03/04/2025.*--date-order"):
        read_dates(["03/04/2025"])
    assert read_dates(["03/04/2025"], "mdy")["03/04/2025"].month == 3
    assert read_dates(["03/04/2025", "13/04/2025"])["03/04/2025"].month == 4
    assert read_dates(["March 2025", "7:00 PM", "12"]) == {}
    assert list(read_dates(["3 Apr 2025 7:00 PM UTC+2"]).values()) == [datetime(2025, 4, 3, 17)]


def test_a_sheet_of_opponents_and_the_template():
    [series] = read("Opponent,Map,Rounds won,Rounds lost\nB,Bind,9,13\n", team="Us").series
    assert (series.team1, series.maps[0].winner) == ("Us", 2)
    assert (len(read(TEMPLATE).series), read(TEMPLATE).problems) == (2, [])


def test_the_kaggle_sample_needs_no_flags(shared, cli):
    done = cli("import", shared / "samples" / "kaggle-maps-scores-2023.csv", "--json").json
    assert (done["added"], done["problems"]) == (830, [])
    assert spikerate.load(done["dataset"]).panel.maps["attack1"].isna().all()


def test_names_stay_text_in_the_terminal_and_through_an_export(write, cli, tmp_path):
    rows = pd.DataFrame({"team1": NAMES, "team2": "\x1b[2Jplain", "winner": 1, "event": "@x"})
    spikerate.import_results(write("odd.json", rows.to_json(orient="records")))
    names = spikerate.load("odd").panel.teams
    printed = cli("ratings", "--dataset", "odd").out
    assert all(name in printed for name in NAMES)
    assert "\x1b" not in printed
    cli("export", tmp_path / "again.csv", "--dataset", "odd")
    cells = pd.read_csv(tmp_path / "again.csv", dtype=str).to_numpy().ravel()
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)
    spikerate.import_results(tmp_path / "again.csv", encoding="utf-8")  # escapes look binary
    assert spikerate.load("again").panel.teams == names


@pytest.mark.parametrize(
    "name", ["../up", "a/b", "a\\b", "/tmp/x", "", ".", "C:x", "nul", "a" * 65, "a\n"]
)
def test_a_datasets_name_cannot_leave_the_data_folder(write, cli, name, home):
    assert cli("import", write("s.csv", CLEAN), "--dataset", name).status == 2
    assert not list(home.parent.rglob("*.duckdb"))


def zipped(content):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.xml", content), archive.writestr("b.xml", "")
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"x" * 1_000_001, "1 MB"),
        (gzip.compress(b"x" * 5_000_000), "1 MB"),
        (zipped(b"x" * 5_000_000), "1 MB"),
        (CLEAN + "2025-03-14,Bind,A,B,13,7\n" * 100, "100 rows"),
        (pd.concat([FRAME] * 51).to_parquet(), "100 rows"),
        (CLEAN + "2025-03-14,Bind,A," + "B" * 10_001 + ",13,7\n", "Row 4 has over 10,000"),
        ("[" * 100_000, "not valid JSON"),
    ],
    ids=lambda value: value if len(value) < 25 else "",
)
def test_past_a_limit_a_file_is_refused(content, message):
    with pytest.raises(SpikerateError, match=message):
        read(content, Limits(megabytes=1, rows=100))
