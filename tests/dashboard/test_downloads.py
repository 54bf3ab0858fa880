"""What each table's Download CSV button gives."""

import codecs
import io

import pandas as pd
import pytest
import streamlit as st

from visiting import opened


@pytest.fixture
def downloads(monkeypatch):
    files = {}

    def offer(label, data, file_name, *args, **kwargs):
        files[file_name] = data() if callable(data) else data

    monkeypatch.setattr(st, "download_button", offer)
    return files


@pytest.mark.parametrize(
    ("page", "query"),
    [("rankings", {}), ("regions", {}), ("calibration", {}), ("team", {"part": "Maps and sides"})],
)
def test_intervals_download_as_numbers(small, downloads, page, query):
    shown = pd.concat(table.value for table in opened(page, **query).dataframe)
    assert shown["interval"].dropna().str.fullmatch(r"\S+ to \S+").all()
    images = [downloads.pop(name) for name in list(downloads) if name.endswith(".png")]
    assert [image[:4] for image in images] == ([b"\x89PNG"] if page == "rankings" else [])
    assert downloads
    for content in downloads.values():
        assert content.startswith(codecs.BOM_UTF8)
        assert b" to " not in content.partition(b"\n")[2]
        table = pd.read_csv(io.BytesIO(content))
        low, high = (table.filter(regex=f" {end}$").dropna().to_numpy() for end in ("low", "high"))
        assert low.size
        assert low.dtype == high.dtype == float
        assert (low <= high).all()


def test_the_ends_are_those_of_the_library(small, downloads):
    opened("rankings", inactive="true")
    table, ratings = pd.read_csv(io.BytesIO(downloads["team-ratings.csv"])), small.ratings()
    ratings = ratings.set_index("team").loc[table["Team"]]
    assert table["90% interval low"].tolist() == pytest.approx(ratings["chance_low"].tolist())
    assert (
        table["Rank range high"].dropna().tolist() == ratings["active_rank_high"].dropna().tolist()
    )
