"""The Season page's forms for a league's rules."""

from itertools import combinations

import pytest

import spikerate
from spikerate.dashboard import gate
from spikerate.forecast.season.file import parse_season
from visiting import lead_of, opened


@pytest.fixture(autouse=True)
def _fixtures(write):
    pairs = combinations(["Ants", "Bees", "Cats", "Dogs"], 2)
    rows = [f"2026-02-0{day},Cup,{a},{b},," for day, (a, b) in enumerate(pairs, 1)]
    text = "\n".join(["date,event,team1,team2,score1,score2", *rows])
    spikerate.import_results(write("cup.csv", text), "cup")


def labelled(widgets, label):
    return next(each for each in widgets if each.label == label)


def test_the_owner_sets_the_rules_and_docks_a_team_before_anything_is_played():
    test = opened("season", dataset="cup")
    labelled(test.number_input, "Playoff places, in all").set_value(9)
    assert "Choose 2 to 4" in labelled(test.button, "Save rules").click().run().error[0].value
    assert not spikerate.load("cup").rules
    labelled(test.number_input, "Playoff places, in all").set_value(2)
    labelled(test.button, "Save rules").click().run()
    assert "no favourite yet" in lead_of(test)
    next(box for box in test.selectbox if box.key.endswith("penalties_team")).set_value("Bees")
    labelled(test.button, "Dock points").click().run()
    (penalty,) = parse_season(spikerate.load("cup").rules).rulings
    assert (penalty.team, penalty.points) == ("Bees", 1)
    events = opened("events", dataset="cup")
    assert "no favourite yet" in lead_of(events)
    assert sum("Bees was docked" in each.value for each in events.caption) == 1
    assert not labelled(test.button, "Remove").click().run().exception
    assert not parse_season(spikerate.load("cup").rules).rulings


def test_a_visitor_has_no_form(monkeypatch):
    monkeypatch.setattr(gate, "is_owner", lambda: False)
    monkeypatch.setattr("spikerate.dashboard.access.served", lambda: ["cup"])
    assert "Save rules" not in [each.label for each in opened("season", dataset="cup").button]
