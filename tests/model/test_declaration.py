"""A layer is declared once, and the rest of the product follows from its record."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from spikerate import SpikerateError
from spikerate.common.scoring.search import Knob
from spikerate.evaluate.ablation import ablation, removed_singly
from spikerate.forecast.match.reasons import reasons
from spikerate.inference.filter import run_filter
from spikerate.inference.knots import knots_of
from spikerate.inference.tuning import tuned_hierarchy
from spikerate.model.design import design_of
from spikerate.model.effects import Kind, Sums
from spikerate.model.layers import LAYERS, Feature, can_give, giving, in_use, kinds, switched_off
from spikerate.model.layers.record import Columns, Layer
from spikerate.model.layers.teams import TEAM
from spikerate.model.settings import model_key, settings_with
from spikerate.results.build import panel_of

GIANT = Kind("giant", number=99, per=("team",), reason="Size", sd=Knob(0.3, 0.5))
TOY = Layer(
    "toy",
    "Each team has a second strength.",
    Columns("series", ("event",), "the results name no events"),
    effects=(GIANT,),
    strength=lambda squads, layers: Sums.of(GIANT.key(squads.team)),
    default=False,
)


def test_a_layer_added_in_one_place_is_switched_tuned_explained_and_scored(small, monkeypatch):
    monkeypatch.setitem(LAYERS, "toy", TOY)
    panel, forecaster = small.panel, small.forecaster("time,toy")
    assert forecaster.layers == ("time", "toy")
    assert forecaster.draws.settings["giant.sd"] != 0.3
    why = reasons(forecaster, 0, 1, [0], np.full(forecaster.draws.count, 0.6))
    assert why["reason"].tolist() == ["Team", "Size"]
    design = design_of(panel, ("toy",))
    assert "giant.sd" in knots_of(design, settings_with()).scales
    start = date(panel.last_day.year, 1, 1)
    assert ablation(panel, start, removed_singly(panel, ("toy",)))["layer"].tolist() == ["toy"]
    eventless = replace(panel, series=panel.series.assign(event=None))
    assert switched_off(eventless, ("toy",)) == {"toy": "the results name no events"}


def test_a_change_to_a_layer_renames_its_cached_results_and_no_others(monkeypatch):
    monkeypatch.setitem(LAYERS, "toy", TOY)
    before = model_key(("toy",)), model_key(("time",))
    monkeypatch.setitem(LAYERS, "toy", TOY._replace(effects=(GIANT._replace(sd=Knob(1, 0)),)))
    assert model_key(("toy",)) != before[0]
    assert model_key(("time",)) == before[1]


def test_no_two_kinds_of_effect_share_a_number_or_a_name():
    declared = [kind for layer in in_use(LAYERS) for kind in layer.effects]
    assert len(kinds()) == len({kind.name for kind in declared}) == len(declared)


@pytest.mark.parametrize(
    ("table", "column"), [("series", "event"), ("series", "patch"), ("box_scores", "agent")]
)
def test_panels_that_differ_in_any_text_share_no_cached_result(league, table, column):
    panel = panel_of(league[:5])
    changed = getattr(panel, table).astype({column: object})
    changed.loc[0, column] = "another"
    assert replace(panel, **{table: changed}).fingerprint != panel.fingerprint
    assert panel_of(league[:5]).fingerprint == panel.fingerprint


def test_a_mistyped_setting_is_refused(league):
    panel = panel_of(league[:5])
    with pytest.raises(SpikerateError, match=r"Unknown setting 'team\.sdd'"):
        run_filter(design_of(panel, ()), {"team.sdd": 0.5})
    with pytest.raises(SpikerateError, match="Unknown setting"):
        tuned_hierarchy(panel, (), zeroed=("teams.drift",))


def test_a_per_map_term_may_use_an_effect_that_holds_a_slot(league, monkeypatch):
    """Adding a team's own effect once more on each map is the same as doubling its deviation."""
    again = TOY._replace(
        effects=(), strength=None, on_map=lambda teams, *_: Sums.of(TEAM.key(teams))
    )
    monkeypatch.setitem(LAYERS, "toy", again)
    panel = panel_of(league[:60])
    twice = run_filter(design_of(panel, ("toy",)), settings_with())
    doubled = run_filter(design_of(panel, ()), settings_with({"team.sd": 1, "team.newcomer": -0.6}))
    assert twice.rows == pytest.approx(doubled.rows, abs=1e-5)


def test_what_a_layer_gives_is_read_from_its_record_and_not_from_its_name(small, monkeypatch):
    monkeypatch.setitem(LAYERS, "toy", TOY._replace(gives=(Feature.MAP_RATINGS,)))
    with_toy, without = small.forecaster("time,toy"), small.forecaster("time")
    assert (with_toy.rates_maps, with_toy.rates_sides, without.rates_maps) == (True, False, False)
    assert giving(Feature.MAP_RATINGS) == ("map", "side", "toy")
    bare = replace(small.panel, box_scores=small.panel.box_scores[:0])
    assert can_give(small.panel, Feature.PLAYER_RATINGS)
    assert not can_give(bare, Feature.PLAYER_RATINGS)
