import codecs

import pandas as pd
import pytest

import spikerate
from spikerate.common.tables.spreadsheet import to_csv

SHEET = "date,team1,team2,score1,score2\n" + "".join(
    f"2025-01-0{day},KRÜ,=Nova,13,{day}\n" for day in range(1, 5)
)


def test_headers_may_repeat_and_numbers_stay_numbers():
    table = pd.DataFrame([["=KRÜ", -0.5, "+x"]], columns=["a", "a", "@b"])
    assert to_csv(table) == codecs.BOM_UTF8 + "a,a,'@b\n'=KRÜ,-0.5,'+x\n".encode()
    assert to_csv(table.iloc[:0]) == codecs.BOM_UTF8 + b"a,a,'@b\n"


@pytest.mark.parametrize(
    "command", [["export"], ["backtest", "--from", "2025-01-03", "--models", "coin", "--out"]]
)
def test_written_files_tell_excel_their_encoding(cli, write, tmp_path, command):
    spikerate.import_results(write("x.csv", SHEET))
    assert cli(*command, tmp_path / "out.csv", "--dataset", "x").status == 0
    assert (tmp_path / "out.csv").read_bytes().startswith(codecs.BOM_UTF8)
    assert set(pd.read_csv(tmp_path / "out.csv")["team1"]) == {"KRÜ"}


def test_an_export_reads_back(cli, write, tmp_path):
    spikerate.import_results(write("x.csv", SHEET))
    cli("export", tmp_path / "out.csv", "--dataset", "x")
    assert spikerate.import_results(tmp_path / "out.csv").added == 4
    assert spikerate.load("out").panel.teams == ("KRÜ", "=Nova")
