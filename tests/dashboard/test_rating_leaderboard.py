"""The Leaderboard tab of the Rating systems page."""

import pytest

from spikerate.games.comparison.compare import Comparison
from spikerate.games.comparison.entrants import ENTRANTS
from visiting import opened


@pytest.mark.parametrize("name", ["elo", "pl-mm"])
def test_it_opens_on_the_recommended_system_and_offers_all(small, monkeypatch, name):
    monkeypatch.setattr(Comparison, "recommended", lambda _: name)
    test = opened("rating_systems", part="Leaderboard")
    menu = test.selectbox(key="system")
    assert menu.value == ENTRANTS[name].label
    assert set(menu.options) == {entrant.label for entrant in ENTRANTS.values()}
    assert len(test.dataframe[0].value)
