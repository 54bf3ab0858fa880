"""Calibration opens with how often we were right."""

import numpy as np
import pytest

from spikerate.common.scoring.metrics import Calls
from spikerate.present.charts.frame import BLUE
from spikerate.present.charts.scores import reliability_diagram
from visiting import lead_of, opened


def test_the_lead_counts_the_favourites_that_won(small):
    p, won, _ = small.backtest().calls("bayes")
    right, called = (np.where(won, p, 1 - p) > 0.5).sum(), (p != 0.5).sum()
    test = opened("calibration")
    assert f"<b>{right} of {called} series</b>" in lead_of(test)
    assert "Favourite won" in test.get("plotly_chart")[0].proto.spec


@pytest.mark.parametrize("won", [True, False])
def test_no_dot_of_a_reliability_diagram_is_cut_off(won):
    calls = Calls(np.array([0.5, 0.75, 0.999]), np.full(3, won), np.arange(3))
    chart = reliability_diagram("Ours", calls, BLUE)
    dots = chart.traces[1]
    radius = max(dots["marker"]["size"]) / 2
    for axis, pixels in (("x", 180), ("y", chart.height)):
        low, high = getattr(chart, axis)["range"]
        places = (np.array(dots[axis]) - low) / (high - low) * pixels
        assert radius <= places.min() <= places.max() <= pixels - radius
