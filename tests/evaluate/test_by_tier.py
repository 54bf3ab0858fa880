"""Backtests of results in two tiers."""

from datetime import date, datetime, timedelta

import numpy as np
import pytest

import spikerate
from spikerate.common.errors import SpikerateError
from spikerate.evaluate.ablation import Contrast, ablation
from spikerate.evaluate.backtest import backtest, default_start
from spikerate.inference import tuning
from spikerate.ingest.imports import add_reading
from spikerate.results.build import panel_of
from spikerate.results.records import MapResult, Reading, Series
from visiting import lead_of, opened

START = date(2025, 1, 1)


def two_tiers():
    """At the top the later letter usually wins, and below it is luck. `b0` goes up in 2025."""
    rng, found = np.random.default_rng(0), []
    for week in range(80):
        when = datetime(2024, 1, 3) + timedelta(weeks=week)
        top, low = ([f"{letter}{n}" for n in range(6)] for letter in "ab")
        if when.year == 2025:
            top[0], low[0] = low[0], top[0]
        for tier, teams, skill in (("Tier 1", top, 0.9), ("Tier 2", low, 0.5)):
            for a, b in np.sort(rng.permutation(6).reshape(-1, 2)):
                maps = (MapResult(1 + int(rng.random() < skill)),)
                named = f"{week}{teams[a]}", when, teams[a], teams[b], f"{tier} cup"
                found.append(Series(*named, tier=tier, maps=maps))
    return found


@pytest.fixture(scope="module")
def panel():
    return panel_of(two_tiers())


def test_the_top_tier_is_scored_unless_another_is_named(panel):
    for typed, tiers in ((None, ["Tier 1"]), ("t2", ["Tier 2"]), ("All", ["Tier 1", "Tier 2"])):
        test = backtest(panel, START, (), "coin", tier=typed)
        assert panel.series["tier"][test.scored].value_counts().to_dict() == dict.fromkeys(
            tiers, 84
        )
    with pytest.raises(SpikerateError, match="Tier 2"):
        backtest(panel, START, (), "coin", tier="9")


def test_a_lower_tiers_long_past_does_not_move_the_default_start():
    old = [s._replace(played_at=s.played_at - timedelta(800)) for s in two_tiers()]
    old = [s._replace(series_id=f"old{s.series_id}", tier="Tier 2") for s in old]
    panel = panel_of([*old, *two_tiers()])
    assert default_start(panel) == START != default_start(panel, "all")
    with pytest.raises(SpikerateError, match="Nothing was played in Tier 2"):
        backtest(panel_of([*old, *two_tiers()[:3]]), date(2024, 1, 1), (), "coin", tier="2")


@pytest.mark.parametrize("model", ["elo", "margin_elo", "glicko2", "article"])
def test_a_rival_is_tuned_on_the_tier_that_is_scored(panel, model):
    def boldness(tier):
        test = backtest(panel, START, (), model, tier=tier)
        return abs(test.forecasts[model].p_series[-168:] - 0.5).mean()

    assert boldness("1") > boldness("all") > boldness("2")


def test_the_elo_beside_forecasts_is_tuned_on_the_top_tier(panel):
    past = panel.before(START)
    assert tuning.tuned_elo(past) == pytest.approx(tuning.tuned_elo(past.of_tier(0)))


def test_between_tiers_are_the_series_of_those_who_crossed(panel):
    test = backtest(panel, START, ("tier", "time"), "bayes")
    rows = test.table().query("team1 == 'b0'")
    [pair] = test.between_tiers().to_dict("records")
    assert (pair["higher"], pair["lower"], pair["n"]) == ("Tier 1", "Tier 2", 28)
    assert pair["forecast"] == pytest.approx(1 - rows["p_series"].mean())
    assert pair["observed"] == pytest.approx(1 - rows["won"].mean())


def test_the_ablation_scores_the_same_tier(panel):
    table = ablation(panel, START, [Contrast("time", (), ("time",))], tier="2")
    test = backtest(panel, START, ("time",), "bayes", tier="2")
    assert table["with"].item() == pytest.approx(test.calls("bayes").losses.mean())


def test_the_command_and_an_event_choose_the_tier(cli):
    add_reading(Reading(two_tiers(), []), "two")
    asked = "backtest", "--dataset", "two", "--models", "bayes", "--layers", "none"
    found = cli(*asked, "--tier", "all", "--json").json
    assert (found["tier"], found["series"], found["between_tiers"][0]["n"]) == ("all", 168, 56)
    said = cli(*asked).out
    assert "in Tier 1 since" in said
    assert "Between tiers" in said
    data = spikerate.load("two")
    assert data.backtest(event="Tier 2 cup", models="coin").tier == "Tier 2"
    with pytest.raises(SpikerateError, match="no series of Tier 1"):
        data.backtest(event="Tier 2 cup", models="coin", tier="1")


def test_the_page_scores_the_chosen_tier():
    add_reading(Reading(two_tiers(), []), "two")
    shown = {"dataset": "two", "layers": "none", "part": "Between tiers"}
    assert "84 series</b> in Tier 1" in lead_of(opened("calibration", **shown))
    page = opened("calibration", **shown, scored_tier="2", between_tiers="true")
    assert "28 series</b> in Tier 2" in lead_of(page)
