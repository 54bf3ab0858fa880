import pytest

from spikerate.evaluate.history import histories


def test_a_teams_history_agrees_with_the_other_pages(pros):
    history = histories(pros.panel, pros.forecaster().layers)
    test = pros.backtest(models="bayes")
    assert history["forecast"][::2][test.scored].to_numpy() == pytest.approx(test.calls("bayes").p)
    ratings, last = pros.ratings(as_of="2026-08-23").set_index("team"), history.tail(2)
    for row in last.to_dict("records"):
        now = ratings.loc[pros.panel.teams[row["team"]]]
        assert (row["mean"], row["low"]) == pytest.approx((now["mean"], now["low"]), abs=0.12)
    swept = history[history["wins"] == history["maps"]]
    assert (swept["moved"] > 0).mean() > 0.9
