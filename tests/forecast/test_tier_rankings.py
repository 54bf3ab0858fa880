"""Rankings, regions and pages of results that hold two tiers, and of those that hold one."""

from datetime import datetime, timedelta
from itertools import combinations

import pytest

import spikerate
from spikerate.evaluate.history import histories
from spikerate.ingest.imports import add_reading
from spikerate.results.records import MapResult, Reading, Series
from visiting import lead_of, opened

TOP, SECOND = {"A", "B", "C", "Up"}, {"W", "X", "Y", "Z", "Down"}


@pytest.fixture
def tiered():
    """Two seasons in which the team listed first always wins. Up and Down then swap tiers."""
    seasons = [("A B C Down", "Up W X Y Z"), ("A B C Up", "Down W X Y Z")]
    series = [
        Series(
            f"{season}-{tier}-{day}",
            datetime(2024, 1, 1) + timedelta(days=31 * season + day),
            *pair,
            tier=str(tier),
            maps=(MapResult(1), MapResult(1)),
        )
        for season, tiers in enumerate(seasons)
        for tier, teams in enumerate(tiers, 1)
        for day, pair in enumerate([*combinations(teams.split(), 2)] * 2)
    ]
    add_reading(Reading(series, []), "tiered")
    return spikerate.load("tiered")


def test_each_tier_is_ranked_apart_on_the_top_tiers_scale(tiered):
    top, second, everyone = (tiered.ratings(tier=tier) for tier in (None, "challengers", "all"))
    assert (set(top["team"]), set(second["team"])) == (TOP, SECOND)
    assert top["mean"].mean() == pytest.approx(0, abs=1e-4)
    assert second["mean"].mean() < -0.5
    for table in (top, second, everyone):
        assert table["rank"].tolist() == sorted(table["active_rank"]) == [*range(1, len(table) + 1)]
        assert table["active_rank_high"].max() == table["rank_high"].max() == len(table)
    chances = everyone.set_index("team")["chance"]
    assert chances[second["team"]].tolist() == pytest.approx(second["chance"].tolist())
    with pytest.raises(spikerate.SpikerateError, match="Choose from Tier 1, Tier 2, or all"):
        tiered.ratings(tier="3")


def test_a_promoted_team_is_new_to_its_tier(tiered):
    table = tiered.ratings(since="2024-01-31").set_index("team")
    for column in ("rank_before", "chance_change"):
        assert table.index[table[column].isna()].tolist() == ["Up"]


def test_a_history_is_measured_from_the_top_tier(tiered):
    history = histories(tiered.panel, tiered.forecaster().layers)
    last = history.groupby("team").last().groupby("tier")["mean"].mean()
    assert abs(last[0]) < 0.25 < -last[1]


def test_the_gap_between_tiers_counts_who_crossed(tiered, cli):
    found = cli("regions", "--dataset", "tiered", "--json").json
    (gap,) = found["tier_gaps"]
    assert (gap["first"], gap["second"], gap["teams"], gap["maps"]) == ("Tier 1", "Tier 2", 2, 0)
    rated = tiered.ratings(tier="all").set_index("team")["mean"]
    top = (2 * rated[[*TOP]].sum() - rated["Up"]) / 7  # who crossed has half the maps in the tier
    second = (2 * rated[[*SECOND]].sum() - rated["Down"]) / 9
    assert gap["mean"] == pytest.approx(top - second, abs=1e-4)
    assert "Teams in both" in cli("regions", "--dataset", "tiered", "--markdown").out
    assert "Tiers" in [each.value for each in opened("regions", dataset="tiered").subheader]


def test_the_pages_and_the_site_show_any_tier(tiered, tmp_path):
    assert "Tier 2" not in lead_of(opened("rankings", dataset="tiered"))
    assert "Tier 2" in lead_of(opened("rankings", dataset="tiered", tier="2"))
    assert "of 5 active teams" in lead_of(opened("team", dataset="tiered", team="W"))
    tiered.publish(tmp_path / "site")
    pages = [path.read_text(encoding="utf-8") for path in tmp_path.glob("site/rankings*.html")]
    listed = {frozenset(t for t in TOP | SECOND if f">{t}</bdi>" in page) for page in pages}
    assert listed == {frozenset(each) for each in (TOP, SECOND, TOP | SECOND)}


def test_one_tier_is_never_mentioned(small, cli):
    assert small.regions().tiers is None
    for command in ("ratings", "regions"):
        assert "tier" not in cli(command, "--dataset", "small").out.lower()
    assert "tier" not in cli("ratings", "--dataset", "small", "--layers", "all").err
    page = opened("rankings", dataset="small")
    words = [each.label for each in (*page.toggle, *page.selectbox)]
    assert "tier" not in " ".join([*words, *page.caption.values, lead_of(page)]).lower()
