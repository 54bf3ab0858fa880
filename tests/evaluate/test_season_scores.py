"""Weekly season odds and their scores, against chances and losses worked out another way."""

from datetime import date, datetime, timedelta

import numpy as np
import pandas as pd
import pytest

from spikerate.common.logits import logistic
from spikerate.evaluate.seasons import RUNS, SeasonRecord, season_record
from spikerate.forecast.season.file import parse_season
from spikerate.forecast.season.odds import SeasonOdds
from spikerate.present.answers.season_record import season_scores
from spikerate.results.events.catalogue import Event
from spikerate.results.events.phases import Meeting

GOALS = """goals = [
    { id = "final", label = "Final", event = "cup", top = 2 },
    { id = "title", label = "Title", event = "cup", top = 1 },
]"""


def cup_of(small, series):
    """A cup of four with one series each Wednesday: a beats b, d beats c, and d beats a."""
    a, b, c, d = teams = list(small.panel.teams[:4])
    last = small.panel.last_day
    mondays = [last - timedelta(days=last.weekday(), weeks=n) for n in (3, 2, 1)]
    meetings = tuple(
        Meeting(*pair, datetime(*day.timetuple()[:3]) + timedelta(days=2), maps=(2, 0))
        for pair, day in zip([(a, b), (d, c), (d, a)], mondays, strict=True)
    )
    season = parse_season(
        f'name = "Cup"\n{GOALS}\n[[events]]\nid = "cup"\nname = "Cup"\nteams = {teams}\n'
        'format = "single-elimination"'
    )
    return SeasonOdds(small.forecaster(), season, (Event("Cup", meetings[:series]),), 200), mondays


def record_of(small, series, asked=None):
    def forecaster_on(day):
        if asked is not None:
            asked.append(day)
        return small.forecaster(as_of=day)

    final, mondays = cup_of(small, series)
    return season_record([final], forecaster_on), mondays


def test_only_what_was_open_is_scored_and_each_rival_has_its_own_chances(small):
    record, (first, second, third) = record_of(small, 3)
    a, b, c, d = small.panel.teams[:4]
    rows = record.forecasts.set_index(["as_of", "goal", "team"]).sort_index()
    expected = {
        (first, "final"): {a: 1 / 2, b: 1 / 2, c: 1 / 2, d: 1 / 2},
        (first, "title"): {a: 1 / 4, b: 1 / 4, c: 1 / 4, d: 1 / 4},
        (second, "final"): {c: 1 / 2, d: 1 / 2},
        (second, "title"): {a: 1 / 2, c: 1 / 4, d: 1 / 4},
        (third, "title"): {a: 1 / 2, d: 1 / 2},
    }
    coin = {(*key, team): p for key, own in expected.items() for team, p in own.items()}
    assert rows["coin"].to_dict() == pytest.approx(coin, abs=0.035)
    assert {key[1:] for key in rows.index[rows["reached"]]} == {
        ("final", a),
        ("final", d),
        ("title", d),
    }
    then = small.forecaster(as_of=first)
    for model, gap in (
        ("elo", then.elo[0] - then.elo[1]),
        ("bayes", np.subtract(*then.strengths([0, 1]))),
    ):
        p = logistic(gap)
        assert rows[model][first, "final", a] == pytest.approx(
            np.mean(p**2 * (3 - 2 * p)), abs=0.035
        )
    runs = rows[["bayes", "elo", "coin"]].to_numpy() * (RUNS + 1) - 0.5
    assert runs == pytest.approx(runs.round())


def test_a_goal_waits_until_it_is_decided_for_all_and_old_weeks_are_not_played_again(small):
    asked = []
    nothing, mondays = record_of(small, 1, asked)
    assert nothing.undecided == ("Final in Cup", "Title in Cup")
    assert "No season can be scored" in str(season_scores(nothing).lead)
    assert nothing.as_json()["forecasts"] == 0
    early, _ = record_of(small, 2, asked)
    assert (set(early.forecasts["goal"]), early.undecided) == ({"final"}, ("Title in Cup",))
    whole, _ = record_of(small, 3, asked)
    assert asked == mondays
    assert whole.only(goals=["final"]).forecasts.reset_index(drop=True).equals(early.forecasts)


def weeks_of(count):
    rng = np.random.default_rng(0)
    p = rng.uniform(0.05, 0.95, 40)
    week = pd.DataFrame({"team": range(40), "reached": rng.random(40) < p, "bayes": p})
    week = week.assign(season="S", goal="g", label="G", elo=(p + 0.5) / 2, coin=0.5)
    days = (date(2026, 1, 5) + timedelta(weeks=n) for n in range(count))
    return SeasonRecord(pd.concat([week.assign(as_of=day) for day in days], ignore_index=True))


def test_the_same_forecast_every_week_is_no_more_evidence():
    once, often = weeks_of(1), weeks_of(30)
    pd.testing.assert_frame_equal(once.scoreboard(), often.scoreboard())
    pd.testing.assert_frame_equal(*(r.reliability().drop(columns="n") for r in (once, often)))
    board, rows = often.scoreboard(), once.forecasts
    loss = -np.log(abs(1 - rows["reached"] - rows["bayes"])).mean()
    assert board["log_loss"].tolist()[::2] == pytest.approx([loss, np.log(2)])
    assert board["gap"]["coin"] == pytest.approx(np.log(2) - loss)
    assert board["brier"]["coin"] == 0.25
    assert board["gap_low"]["coin"] < board["gap"]["coin"] < board["gap_high"]["coin"]
    assert often.by_week()["bayes"].tolist() == pytest.approx([loss] * 30)


def test_the_command_scores_a_season_file(small, cli, tmp_path):
    assert "No season can be scored" in cli("backtest-seasons", "--dataset", "small").out
    rows = ["date,event,team1,team2,score1,score2"]
    final, _ = cup_of(small, 3)
    for m in final.meetings[0]:
        day = (m.played_at + timedelta(weeks=5)).date()
        rows += [f"{day},Cup,{m.team1},{m.team2},2,0"]
    (tmp_path / "cup.csv").write_text("\n".join(rows), encoding="utf-8")
    (tmp_path / "cup.toml").write_text(final.season.text, encoding="utf-8")
    assert cli("import", tmp_path / "cup.csv", "--dataset", "small").status == 0
    asked = "backtest-seasons", tmp_path / "cup.toml", "--dataset", "small"
    found = cli(*asked, "--json", "--out", tmp_path / "all.csv").json
    assert [week["n"] for week in found["weeks"]] == [8, 5, 2]
    assert found["forecasts"] == len(pd.read_csv(tmp_path / "all.csv")) == 15
    assert "Over 3 weeks of **Cup**" in cli(*asked, "--markdown").out
