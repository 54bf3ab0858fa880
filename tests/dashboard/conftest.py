"""Pages only read their dataset, so tests share its home and whatever was computed from it."""

import pytest

import spikerate
from spikerate.results.records import Reading
from spikerate.workflows.storing import add_reading


@pytest.fixture
def kept(home, tmp_path_factory, monkeypatch):
    """Open the dataset of that name in a home of its own, calling `make` the first time."""

    def open_kept(name, make):
        folder = tmp_path_factory.getbasetemp() / f"kept-{name}"
        monkeypatch.setenv("SPIKERATE_HOME", str(folder))
        if not folder.exists():
            make()
        return spikerate.load(name)

    return open_kept


@pytest.fixture
def small(kept, league):
    return kept("small", lambda: add_reading(Reading(league, []), "small"))
