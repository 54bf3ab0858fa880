"""The meta, against a count of the records."""

from collections import Counter

import pytest


def test_pick_rates_are_counted_and_effects_are_measured_from_the_average_pick(pros, cli):
    table = pros.agents(patch="12.05", layers="none", map_name="lotus").set_index("agent")
    panel = pros.panel
    lines = panel.box_scores.dropna(subset="agent")
    lines = lines[panel.series["patch"].to_numpy()[lines["series"]] == "12.05"]
    lines = lines[panel.maps["map"].to_numpy()[lines["map"]] == panel.find_map("Lotus")]
    fives = [list(five) for _, five in lines.groupby(["map", "team"])["agent"] if len(five) == 5]
    counts = Counter(agent for five in fives for agent in five)
    assert len(fives) > 10
    assert table["pick_rate"].to_dict() == {agent: n / len(fives) for agent, n in counts.items()}
    assert table["mean"] @ table["picks"] == pytest.approx(0, abs=1e-4)
    assert (table["low"] < table["high"]).all()
    printed = cli("agents", "--patch", "12.05", "--map", "Lotus", "--layers", "none", "--json")
    assert [row["agent"] for row in printed.json["agents"]] == list(table.index)
    assert "is not a patch" in cli("agents", "--patch", "1.0").err
