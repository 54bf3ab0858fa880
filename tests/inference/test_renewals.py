from datetime import date, datetime, timedelta
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from spikerate.inference.filter import run_filter
from spikerate.inference.renewals import stretches, tuning_past
from spikerate.model.design import design_of
from spikerate.model.layers import LAYERS, usable
from spikerate.model.settings import settings_with
from spikerate.results.build import panel_of
from spikerate.results.records import MapResult


def spaced(league, waits):
    """The league's first series, with these many days between them, and winners alone."""
    days = np.cumsum(waits).tolist()
    start = datetime(2024, 10, 1, 18)
    bare = (s._replace(veto=(), maps=tuple(MapResult(m.winner) for m in s.maps)) for s in league)
    return [s._replace(played_at=start + timedelta(d)) for s, d in zip(bare, days, strict=False)]


@given(waits=st.lists(st.sampled_from([0, 0, 0, 1, 1, 7, 400]), min_size=60, max_size=120))
def test_the_schedule_is_the_documented_one_and_knows_only_the_past(league, waits):
    records = spaced(league, waits)
    panel, tuned_on, played, yesterday = panel_of(records), 0, 0, date.max
    expected = {}
    for day, series in groupby(records, lambda each: each.played_at.date()):
        if played >= max(50, 2 * tuned_on):
            tuned_on = played
        if day.year > yesterday.year:
            tuned_on = played
        expected[day] = tuned_on
        played, yesterday = played + sum(len(each.maps) for each in series), day
    assert {day: len(tuning_past(panel, day).maps) for day in expected} == expected
    # Between renewals the answer stands still, so the days on each side of one are the test.
    edges = {
        day for pair in pairwise(expected) if len({*map(expected.get, pair)}) > 1 for day in pair
    }
    for day in {*edges, yesterday}:
        assert len(tuning_past(panel.before(day), day).maps) == expected[day]


def test_a_layer_counts_from_the_day_after_its_data_begin(league):
    bare = [s._replace(maps=tuple(m._replace(box_scores=()) for m in s.maps)) for s in league[:70]]
    panel, layers = panel_of([*bare, *league[70:]]), tuple(LAYERS)
    found = stretches(panel, layers)
    assert [each.first for each in found[1:]] == [len(each.known.series) for each in found[:-1]]
    assert {"players" in each.layers for each in found} == {True, False}
    for each in found:
        for row in {max(each.first, panel.turns[panel.turns > 0][0]), len(each.known.series) - 1}:
            assert each.layers == usable(panel.before(panel.day_of(row)), layers)
            assert each.past == tuning_past(panel, panel.day_of(row))


def test_a_day_from_the_saved_states_is_the_day_from_its_own_results(league):
    patched = [s._replace(patch=f"9.{number // 30:02}") for number, s in enumerate(league)]
    panel, layers, saved = panel_of(patched), tuple(LAYERS), {}
    design = design_of(panel, layers)
    for row in (150, 3, 200, 90, 91, 149):
        known = panel.before(panel.day_of(row) + timedelta(days=1))
        alone = run_filter(design_of(known, layers), settings_with())
        resumed = run_filter(design, settings_with(), series=len(known.series), saved=saved)
        for found, expected in zip(resumed, alone, strict=True):
            assert found == pytest.approx(expected, abs=1e-9)
    assert len(saved) > 4
