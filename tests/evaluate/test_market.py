import math

import pytest

import spikerate


@pytest.fixture
def own(write):
    """A beats B on odd days and loses on even ones. The last ten of thirty days are scored."""
    rows = "".join(f"{day},2026-01-{day:02} 23:00,A,B,{'BA'[day % 2]}\n" for day in range(1, 31))
    spikerate.import_results(write("s.csv", "series_id,date,team1,team2,winner\n" + rows))
    return spikerate.load("s")


@pytest.mark.parametrize(
    "text",
    [
        "series_id,p\n21,0.6\n24,0.3\n",
        "series_id,team1,team2,p\n21,B,A,0.4\n24,A,B,0.3\n",
        "Match ID,date,team1,team2,chance\n901,2026-01-21,a,b,60%\n902,2026-01-24,B,A,70%\n",
        "date;team1;team2;probability\n21.01.2026;A;B;60\n24.01.2026;A;B;30,0\n",
        "series_id,odds1,odds2\n21,1.6,2.4\n24,3.15,1.35\n",
    ],
)
def test_each_way_of_writing_the_same_chances_scores_the_same(own, write, text):
    found = own.backtest(
        "2026-01-21", models="bayes", against=write("m.csv", text)
    ).against.as_json()
    assert (found["series"], found["problems"]) == (2, [])
    assert found["log_loss"] == pytest.approx(-(math.log(0.6) + math.log(0.7)) / 2)


def test_our_own_forecasts_score_what_the_backtest_does(own, cli, tmp_path):
    options = "--dataset", "s", "--from", "2026-01-11", "--models", "bayes"
    cli("backtest", *options, "--out", tmp_path / "ours.csv")
    found = cli("backtest", *options, "--against", tmp_path / "ours.csv", "--json").json
    compared = found["against"]
    assert compared["log_loss"] == pytest.approx(found["models"]["bayes"]["series_log_loss"])
    assert (compared["series"], compared["gap_low"], compared["gap_high"]) == pytest.approx(
        (20, 0, 0)
    )
    assert "within noise" in cli("backtest", *options, "--against", tmp_path / "ours.csv").out


@pytest.mark.parametrize(
    ("row", "cause"),
    [("21,0.7,,", "earlier row"), ("2,0.5,,", "not among those scored"), ("77,0.5,,", "no stored series"),
     ("22,1,,", "below 1"), ("22,,-150,+130", "decimal odds")],
)  # fmt: skip
def test_a_row_that_cannot_be_scored_is_listed(own, write, row, cause):
    [problem] = own.backtest(
        "2026-01-21",
        models="bayes",
        against=write("m.csv", f"series_id,p,odds1,odds2\n21,0.6,,\n{row}\n"),
    ).against.problems
    assert problem.where == "Row 3"
    assert cause in problem.message


def test_odds_in_the_column_of_chances_are_refused(own, write):
    with pytest.raises(spikerate.SpikerateError, match="odds1=HEADER"):
        own.backtest(
            "2026-01-21", models="bayes", against=write("m.csv", "series_id,p\n21,1.6\n22,2.1\n")
        )


def test_the_bookmakers_score_what_is_published_for_them(vct, shared):
    found = vct.backtest(
        "2025-01-01", models="bayes", against=shared / "samples" / "bookmakers-2026.csv"
    ).against.as_json()
    assert (found["series"], found["log_loss"]) == (548, pytest.approx(0.643, abs=0.001))
