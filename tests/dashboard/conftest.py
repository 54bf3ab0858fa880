"""Pages only read their dataset, so tests share its home and whatever was computed from it."""

import pytest
from streamlit.components.v2.component_manager import BidiComponentManager

import spikerate
from spikerate.ingest.imports import add_reading
from spikerate.results.records import Reading


@pytest.fixture(autouse=True)
def home(home, share_cache):
    return share_cache(home)


@pytest.fixture
def kept(home, share_cache, tmp_path_factory, monkeypatch):
    """Open the dataset of that name in a home of its own, calling `make` the first time."""

    def open_kept(name, make):
        folder = tmp_path_factory.getbasetemp() / f"kept-{name}"
        monkeypatch.setenv("SPIKERATE_HOME", str(folder))
        if not folder.exists():
            share_cache(folder)
            make()
        return spikerate.load(name)

    return open_kept


@pytest.fixture
def small(kept, league):
    return kept("small", lambda: add_reading(Reading(league, []), "small"))


@pytest.fixture(autouse=True)
def no_search_for_components(monkeypatch):
    """Each AppTest would read every installed package's metadata, and the pages use no component."""
    monkeypatch.setattr(
        BidiComponentManager, "discover_and_register_components", lambda *_, **__: None
    )
