import numpy as np
import pytest

from spikerate.forecast.match.prediction import predict_match
from spikerate.forecast.match.reasons import reasons


def test_predict_takes_a_finished_veto(small, cli):
    a, b = small.panel.teams[:2]
    maps = small.panel.map_names[:3]
    p = [small.predict(a, b, map_name=name).draws for name in maps]
    expected = (p[0] * p[1] + p[0] * p[2] + p[1] * p[2] - 2 * p[0] * p[1] * p[2]).mean()
    printed = cli("predict", a, b, "--maps", ",".join(maps), "--dataset", "small", "--json").json
    assert printed["models"]["bayes"]["p"] == pytest.approx(expected)
    assert printed["scores"]["2-0"] == pytest.approx((p[0] * p[1]).mean())
    for bad in (maps[:2], [maps[0]] * 3):
        assert cli("predict", a, b, "--maps", ",".join(bad), "--dataset", "small").status == 2


@pytest.mark.parametrize("options", [{"best_of": 5}, {"map_name": "Bind"}, {"layers": "none"}])
def test_swapping_the_teams_gives_the_complement(small, options):
    a, b = small.panel.teams[:2]
    one, other = small.predict(a, b, **options), small.predict(b, a, **options)
    for model in ("bayes", "elo", "win_rate"):
        assert getattr(one, model).p + getattr(other, model).p == pytest.approx(1, abs=1e-6)
    assert one.bayes.low == pytest.approx(1 - other.bayes.high, abs=1e-6)


def test_a_series_is_worked_out_per_draw(small):
    a, b = small.ratings()["team"].iloc[[0, -1]]
    p = small.predict(a, b, best_of=1).draws
    assert small.predict(a, b).bayes.p == pytest.approx(np.mean(p**2 * (3 - 2 * p)))


@pytest.mark.parametrize("maps", [[], [0]])
def test_the_reasons_add_up_to_the_forecast(small, maps):
    forecaster = small.forecaster()
    found = predict_match(forecaster, 0, 5, maps)
    table = reasons(forecaster, 0, 5, maps, found.draws)
    named = [reason for reason in table["reason"] if reason != "Played abroad"]
    assert named == ["Region", "Team", "Players", "Map"][: 3 + len(maps)]
    assert table["mean"].sum() == pytest.approx(found.bayes.p - 0.5, abs=0.001)
