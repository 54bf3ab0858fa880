"""One contract for every model, and the published figures of the baselines."""

from datetime import date, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import circuit
import spikerate
from spikerate.evaluate.ablation import ablation, added_in_turn
from spikerate.evaluate.backtest import backtest
from spikerate.model.layers import DEFAULT, LAYERS
from spikerate.results.build import panel_of

START = date(2024, 6, 16)
ALL = tuple(LAYERS)


def forecasts(records):
    table = backtest(panel_of(records), START, ALL).table()
    return table.set_index(["series_id", "model"])[["p_series", "p_map"]]


def test_the_order_of_the_two_teams_teaches_nothing(league):
    flip = {s.series_id for s in league if s.maps[-1].winner == 2}
    winner_first = forecasts([s.swapped() if s.series_id in flip else s for s in league])
    flipped = winner_first.index.get_level_values(0).isin(flip)
    winner_first[flipped] = 1 - winner_first[flipped]
    assert winner_first.to_numpy() == pytest.approx(forecasts(league).to_numpy(), abs=1e-4)


@settings(max_examples=12)
@given(days=st.integers(7, 480), change=st.sampled_from(["cut", "results", "identities"]))
def test_nothing_later_changes_a_forecast(league, days, change):
    # With dates only, series of one day must not see each other either.
    daily = [s._replace(played_at=s.played_at.replace(hour=0, minute=0)) for s in league]
    cut = datetime(2024, 6, 16) + timedelta(days=days)
    cut = max(s.played_at for s in daily if s.played_at <= cut)

    def altered(series):
        if change == "results":
            return series._replace(
                maps=tuple(m.swapped() for m in series.maps), veto=()
            )  # line-ups too
        if series.played_at == cut:
            return series
        ids = {"team1_id": series.team1, "team2_id": series.team2}
        return series._replace(team1=series.team1.upper(), region1="Moon", **ids)

    kept = [s for s in daily if change != "cut" or s.played_at <= cut]
    after = forecasts([altered(s) if s.played_at >= cut else s for s in kept])
    earlier = [s.series_id for s in daily if datetime(2024, 6, 16) <= s.played_at <= cut]
    assert after.loc[earlier].to_numpy() == pytest.approx(
        forecasts(daily).loc[earlier].to_numpy(), abs=1e-12
    )


def test_published_scores_on_real_results(vct):
    found = vct.backtest("2025-01-01").as_json()
    assert (found["series"], found["maps"]) == (1222, 3092)
    losses = {
        name: (m["series_log_loss"], m["map_log_loss"]) for name, m in found["models"].items()
    }
    assert losses["elo_48"] == pytest.approx((0.699, 0.697), abs=0.001)
    assert losses["elo"] == pytest.approx((0.658, 0.678), abs=0.002)
    assert losses["margin_elo"] == pytest.approx((0.655, 0.676), abs=0.002)
    assert losses["weng_lin"][0] == pytest.approx(0.652, abs=0.002)
    assert min(losses, key=losses.get) == "bayes"
    assert losses["bayes"][0] <= 0.644
    assert losses["bayes"][1] <= 0.673
    assert 0.9 <= found["models"]["bayes"]["calibration_slope"] <= 1.1
    assert losses["bayes"][0] > 0.62, "a score this good means that the future has leaked in"


def test_on_an_open_circuit_ours_beats_both_tuned_elos(tmp_path):
    circuit.simulate_circuit(8000, 1000).to_csv(tmp_path / "open.csv", index=False)
    assert spikerate.import_results(tmp_path / "open.csv").added == 8000
    test = spikerate.load("open").backtest(circuit.TEST_DAY)
    assert test.calls("bayes").won.mean() > 0.8, "the winner is usually listed first"
    assert test.gap("elo", "bayes").low > 0
    assert test.gap("margin_elo", "bayes").low > 0


def test_the_ablation_matches_separate_backtests(small):
    table = ablation(small.panel, START, added_in_turn(small.panel)).set_index("layer")
    flat, regional = (
        small.backtest(START, models="bayes", layers=layers).scoreboard()["log_loss"].item()
        for layers in ("none", "region")
    )
    assert table["gain"]["region"] == pytest.approx(flat - regional)
    assert table["target"]["map"] == "played"
    assert set(DEFAULT) - set(table.index) == {"tier"}  # the league has one
