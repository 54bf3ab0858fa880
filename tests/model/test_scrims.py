"""Scrims count for their weight, and a draw is a win for no one."""

from datetime import date, datetime

import numpy as np
import pytest

import spikerate
from spikerate.baselines import elo, win_rate
from spikerate.baselines.maps import Maps
from spikerate.common.logits import LOGITS_PER_POINT
from spikerate.evaluate import finer_forecasts
from spikerate.evaluate.as_games import games_of
from spikerate.evaluate.backtest import backtest
from spikerate.forecast.match.prediction import results_of
from spikerate.inference import tuning
from spikerate.inference.filter import run_filter
from spikerate.ingest.changes import set_scrim_weight
from spikerate.ingest.imports import add_reading
from spikerate.model.design import design_of
from spikerate.model.layers import LAYERS
from spikerate.model.settings import settings_with
from spikerate.results.build import panel_of
from spikerate.results.records import SCRIM, MapResult, Reading, Series
from spikerate.study.protocol import protocol_for

ALL = tuple(LAYERS)
DRAW = MapResult(0, "Bind", 12, 12, attack1=8, defence1=4, attack2=8, defence2=4)
ROUT = MapResult(1, "Bind", 16, 8)


def scrim(day, *maps, kind=SCRIM):
    regions = {"region1": "EMEA", "region2": "Pacific"}
    return Series(str(day), datetime(2025, 1, day), "A", "B", kind=kind, maps=maps, **regions)


@pytest.fixture(scope="module")
def mixed(league):
    return [s._replace(kind=SCRIM) if n % 3 == 1 else s for n, s in enumerate(league)]


def forecasts(panel):
    state = run_filter(design_of(panel, ALL), tuning.tuned_hierarchy(panel, ALL))
    maps = Maps.of(panel)
    gaps = elo.run_elo(maps, tuning.tuned_elo(panel)).gaps
    return np.concatenate([*state.rows, gaps, win_rate.forecasts(maps)])


def test_at_weight_one_scrims_are_official_matches(league, mixed):
    official = forecasts(panel_of(league[:60]))
    assert forecasts(panel_of(mixed[:60], scrim_weight=1)) == pytest.approx(official)
    assert forecasts(panel_of(mixed[:60])) != pytest.approx(official, abs=0.01)


def test_at_weight_zero_scrims_were_never_played(mixed):
    without = forecasts(panel_of(s for s in mixed[:60] if not s.kind))
    assert forecasts(panel_of(mixed[:60], scrim_weight=0)) == pytest.approx(without, abs=1e-3)


@pytest.mark.parametrize("layers", [(), ("rounds",), ALL])
def test_the_weight_scales_every_observation(league, layers):
    full = design_of(panel_of(league[:20]), layers)
    scrims = [series._replace(kind=SCRIM) for series in league[:20]]
    light = design_of(panel_of(scrims, scrim_weight=0.25), layers)
    observed = full.observed.repeat(np.diff(full.starts))
    assert light.total[observed] == pytest.approx(full.total[observed] / 4)
    assert light.trials[observed] == pytest.approx(full.trials[observed] / 4)


def test_24_rounds_are_kept_only_for_a_scrim():
    maps = panel_of([scrim(1, ROUT, DRAW), scrim(2, ROUT, kind=None)]).maps
    assert maps["score1"].fillna(-1).tolist() == [16, 12, -1]
    assert maps["weight"].tolist() == [0.5, 0.5, 1]


@pytest.mark.parametrize("layers", [(), ("rounds",), ("rounds", "side")])
def test_a_draw_favours_no_one_and_narrows_the_gap(layers):
    panel = panel_of([scrim(1, DRAW), scrim(2, DRAW)])
    mean, variance = run_filter(design_of(panel, layers), settings_with()).steps
    assert mean[1] == pytest.approx(0, abs=0.01)
    assert variance[1] < variance[0]


def test_a_draw_is_in_no_record_of_wins():
    panel = panel_of([scrim(1, DRAW), scrim(2, ROUT, DRAW)])
    assert panel.standing[["maps", "wins"]].to_numpy().tolist() == [[3, 1], [3, 0]]
    assert panel.series["best_of"].tolist() == [1, 1]
    assert panel.region_wins().tolist() == [[0, 1], [0, 0]]
    assert results_of(panel, 1)[["won", "lost"]].to_numpy().tolist() == [[0, 1], [0, 0]]
    assert games_of(panel, by_player=False).layout.rank.tolist() == [0, 0, 0, 1, 0, 0]
    with pytest.raises(spikerate.SpikerateError, match="official matches"):
        protocol_for(panel)


def test_elo_and_win_rate_by_hand():
    maps = Maps.of(panel_of([scrim(1, DRAW), scrim(2, ROUT), scrim(3, DRAW)]))
    # Half of K = 48, times a surprise of a half, moves each team 12 points.
    assert elo.run_elo(maps, elo.PLAIN_48).gaps / LOGITS_PER_POINT == pytest.approx([0, 0, 24])
    assert elo.run_elo(maps, elo.PLAIN_48, margin=True).gaps[1] == 0
    assert win_rate.forecasts(maps) == pytest.approx([0.5, 0.5, 3.25 / 6])
    assert win_rate.records(maps).tolist() == [[1, 0.5], [1.5, 1.5]]


def test_a_backtest_scores_only_what_had_a_winner():
    panel = panel_of(scrim(day, ROUT if day == 6 else DRAW) for day in range(1, 8))
    test = backtest(panel, date(2025, 1, 4), ALL)
    for model, found in test.forecasts.items():
        assert found.p_map[:6] == pytest.approx(0.5, abs=0.01), model
        assert found.p_map[6] > 0.5 or model == "coin"
    for target in ("series", "map", "played"):
        assert test.calls("bayes", target).won.tolist() == [True]
    assert test.as_json()["maps"] == 1
    assert finer_forecasts.round_scores(test).empty
    assert finer_forecasts.series_scores(test).empty


def test_the_weight_is_stored_and_forecasts_follow(cli):
    add_reading(
        Reading([scrim(1, MapResult(2, "Bind", 11, 13), kind=None), scrim(2, ROUT)], []), "x"
    )
    assert cli("info", "--dataset", "x", "--json").json["scrim_weight"] == 0.5
    chances = []
    for weight in (0, 0.5, 1):
        said = cli("scrims", "--weight", weight, "--dataset", "x", "--json").json
        assert said == {"scrim_maps": 1, "scrim_weight": weight}
        found = spikerate.load("x").predict("A", "B")
        chances.append([found.bayes.p, found.elo.p, found.win_rate.p])
    assert (np.diff(chances, axis=0) > 0).all()
    for weight in ("-1", "50", "nan"):
        assert "Choose from 0" in cli("scrims", "--weight", weight, "--dataset", "x").err
    assert spikerate.load("x").scrim_weight == 1


def test_a_weight_that_would_leave_nothing_is_refused():
    add_reading(Reading([scrim(1, ROUT)], []), "x")
    with pytest.raises(spikerate.SpikerateError, match="only scrims"):
        set_scrim_weight("x", 0)
