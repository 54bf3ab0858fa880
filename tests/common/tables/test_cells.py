from datetime import datetime

import pytest

from spikerate.common.errors import ChoiceError
from spikerate.common.tables import checks, outcomes, vocabulary
from spikerate.common.tables.cells import name_separator, number, with_time
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Upload


def numbers(separator, cells, stated=None):
    text = f"who{separator}n\n" + "".join(f'x{separator}"{cell}"\n' for cell in cells)
    table = read_table(Upload("a.csv", text.encode()), {}, RESULTS)
    comma = checks.decimal_comma(table, ["n"], stated)
    return [number(cell, decimal_comma=comma) for cell in cells]


@pytest.mark.parametrize(
    ("separator", "cells", "values"),
    [
        (";", ["41.375", "42.5"], [41.375, 42.5]),
        ("\t", ["7,125", "7,5"], [7.125, 7.5]),
        (",", ["7,125", "0,125"], [7.125, 0.125]),
        (";", ["1,250", "1,250,000", "3"], [1250, 1_250_000, 3]),
        (",", ["1.250", "2.000,5"], [1250, 2000.5]),
        (",", ["1,250", "700"], [1250, 700]),
        (";", ["41.375", "40.125"], [41.375, 40.125]),
    ],
)
def test_the_column_settles_its_decimal_mark(separator, cells, values):
    assert numbers(separator, cells) == values


@pytest.mark.parametrize(
    ("separator", "cells"), [(";", ["3,400", "700"]), ("\t", ["3,400", "2.5", "2,5"])]
)
def test_an_open_decimal_mark_is_asked_for(separator, cells):
    with pytest.raises(ChoiceError, match=r"3,400 may be 3400, or lie between 3 and 4.*--decimal"):
        numbers(separator, cells)
    assert [numbers(separator, cells, mark)[0] for mark in ("point", "comma")] == [3400, 3.4]


def test_scores_in_one_cell():
    lines = {
        "13-9": (13, 9, ""), "W 13:11 (OT)": (13, 11, "w"), "7–13 L": (7, 13, "l"),
        "½-½": (0.5, 0.5, ""), "1/2-1/2": (0.5, 0.5, ""), "2½ - 1½": (2.5, 1.5, ""),
        "1/2": (1, 2, ""), "11/2": (11, 2, ""), '="2-0"': (2, 0, ""), "2026-03-01": None, "7": None,
    }  # fmt: skip
    assert {cell: outcomes.score_line(cell) for cell in lines} == lines


def test_forfeits_and_byes():
    second = [("W", "FF"), ("0", "-1"), ("2", "DQ"), ("W-FF", ""), ("w/o", ""), ("+/-", "")]
    assert {outcomes.forfeits(*cells) for cells in second} == {(False, True)}
    assert outcomes.forfeits("FF", "ff") == (True, True)
    assert outcomes.forfeits("2-1") == outcomes.forfeits("W", "L") == (False, False)
    assert [outcomes.is_bye(cell) for cell in ("BYE", "(bye)", "Byers")] == [True, True, False]


def test_what_joins_names():
    assert name_separator(["a,b,c", "d, e, f"]) == ","
    assert name_separator(["a & b", "a & c", "b & c"]) == " & "
    assert name_separator(["Tal, Mikhail", "Polgar, Judit"]) is None


def test_a_time_in_its_own_column():
    day = datetime(2026, 5, 1)
    found = [with_time(day, c) for c in ("19:40", "7:40 PM", "19h40", "21:40 CEST", "19:40:00")]
    assert set(found) == {datetime(2026, 5, 1, 19, 40)}
    assert with_time(day, "late") == with_time(day, "12am") == day


def test_columns_are_held_against_their_cells():
    assert checks.share_names(["a", "b"], ["B", "c"])
    assert not checks.share_names(["a", "b"], ["x", "y"])
    assert checks.one_per_game(["x", "", "y"], "aab")
    assert not checks.one_per_game("xyz", "aab")
    assert checks.runs_newest_first([3, 3, float("nan"), 2])
    assert not checks.runs_newest_first([1, 3, 2, 4])


def test_sides_are_found_by_their_words():
    assert vocabulary.two_sides(["T1", "Score T1", "Score T2", "T2"]) == (
        (("T1",), ("T2",)),
        (("Score T1",), ("Score T2",)),
    )
