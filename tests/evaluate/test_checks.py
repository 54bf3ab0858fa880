import pytest

from spikerate.evaluate import checks


def test_scores_and_vetoes_hold_up_on_real_results(vct):
    test = vct.backtest("2025-01-01", models="bayes")
    for table in (checks.series_scores(test).head(4), checks.round_scores(test)):
        assert table["forecast"].to_numpy() == pytest.approx(table["observed"], abs=0.035)
    vetoes = checks.veto_score(test)
    assert vetoes.gain.low > 0.1
    assert vetoes.named > vetoes.named_by_chance + 0.1
