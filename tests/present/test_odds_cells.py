"""A goal's chance in a table: written, shaded and downloaded."""

import pandas as pd
import pytest

from spikerate.present.html import macros
from spikerate.present.table import Column, Odds, Table


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        (Odds(1.0), ">99%"),
        (Odds(0.0), "<1%"),
        (Odds(1.0, "Through"), "Through"),
        (Odds(0.0, "Out", -0.12), "Out ▼12"),
        (Odds(0.62, change=0.041), "62% ▲4"),
        (Odds(0.001, change=-0.007), "<1%"),
        (Odds(0.62, change=-0.004), "62%"),
        (Odds(0.62, change=float("nan")), "62%"),
        (Odds(0.62, before=Odds(0.0)), "<1% → 62%"),
    ],
)
def test_only_a_settled_goal_is_written_as_certain(cell, text):
    assert str(cell) == text


def test_odds_are_shaded_in_html_and_numbers_in_a_download():
    cells = [Odds(0.25, change=0.1), Odds(1.0, "<i>")]
    rows = pd.DataFrame({"team": ["A", "B"], "cup": cells}, index=[7, 3])
    table = Table(rows, {"team": "Team", "cup": Column("Cup", "odds")}, "Odds")
    html = macros().table(table)
    assert "--chance:0.250" in html
    assert "<i>" not in html
    assert table.cells[0] == ["A", "25% ▲10"]
    saved = table.unrounded()
    assert list(saved) == ["Team", "Cup", "Cup change", "Cup settled"]
    assert saved["Cup"].tolist() == [0.25, 1.0]
