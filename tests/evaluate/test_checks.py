import pytest

from spikerate.evaluate import finer_forecasts


def test_scores_and_vetoes_hold_up_on_real_results(vct):
    test = vct.backtest("2025-01-01", models="bayes")
    for table in (finer_forecasts.series_scores(test).head(4), finer_forecasts.round_scores(test)):
        assert table["forecast"].to_numpy() == pytest.approx(table["observed"], abs=0.035)
    vetoes = finer_forecasts.veto_score(test)
    assert vetoes.gain.low > 0.1
    assert vetoes.named > vetoes.named_by_chance + 0.1
