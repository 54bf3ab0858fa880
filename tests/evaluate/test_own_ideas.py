"""A user's own priors and models, their wrong arguments, and the example script."""

import re
import runpy
from pathlib import Path

import duckdb
import numpy as np
import pytest

import spikerate
from spikerate import SpikerateError

ROOT = Path(__file__).resolve().parents[2]


def test_a_function_sees_all_of_the_past_and_nothing_else(small):
    series = small.panel.series
    began = series["played_at"].to_numpy()[small.panel.maps["series"]]

    def mine(past, matches):
        [start] = matches["played_at"].unique()
        day = start.normalize()
        assert len(past) == (began < day).sum() and (past["played_at"] < day).all()
        assert not {"won", "score1", "wins1", "map"} & set(matches)
        past["played_at"] = start  # what it does to its copy must not show in the next call
        return [0.648] * len(matches)

    test = small.backtest(models={"mine": mine}, layers="none")
    rows = test.table().query("model == 'mine'")
    expected = -np.log(np.where(rows["won"] == 1, 0.648, 0.352)).mean()
    assert test.scoreboard().loc["mine", "log_loss"] == pytest.approx(expected)
    bo3 = series["best_of"][test.scored].to_numpy() == 3
    assert rows["p_map"][bo3].to_numpy() == pytest.approx(0.6, abs=1e-4)
    assert {"bayes", "mine"} <= set(test.as_json()["models"])


@pytest.mark.parametrize("answer", [None, "likely", [0.5] * 99, 1.5])
def test_an_answer_that_is_no_chance_is_refused(small, answer):
    with pytest.raises(SpikerateError, match="one chance from 0 to 1"):
        small.backtest(models={"mine": lambda past, matches: answer}, layers="none")


def test_a_tight_prior_pulls_teams_together_in_python_and_the_command(small, cli):
    tight = small.with_priors({"Team.SD": 0.01, "team.newcomer": 0})
    ratings = tight.ratings(layers="none")["mean"]
    assert ratings.abs().max() < 0.01 < small.ratings(layers="none")["mean"].abs().max()
    given = ["ratings", "--dataset", "small", "--layers", "none", "--json", "--set"]
    printed = cli(*given, "team.sd=0.01", "--set", "team.newcomer=0").json
    assert [team["mean"] for team in printed["teams"]] == pytest.approx(list(ratings), abs=1e-4)
    assert printed["priors"] == {"team.sd": 0.01, "team.newcomer": 0}
    assert tight.backtest(models="bayes", layers="none").calls("bayes").p == pytest.approx(
        0.5, abs=0.01
    )
    assert "Choose from" in cli(*given, "team.size=1").err
    assert "from 0.001 to 20" in cli(*given, "team.sd=-1").err
    assert "its layer is off" in cli(*given, "player.sd=1").err


def test_a_fit_uses_the_priors_and_is_kept_apart(small):
    fit = small.with_priors({"team.sd": 0.05}).fit(layers="none", method="svi")
    assert fit.scales["team.sd"]["mean"] < 0.15
    again = spikerate.load("small")
    assert again.forecaster("none").draws.method == "quick"
    assert again.with_priors({"team.sd": 0.05}).forecaster("none").draws.method == "svi"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d, a, b: d.ratings(layers=[3]), "Unknown layer"),
        (lambda d, a, b: d.backtest(models={"mine": 3}), "needs a function"),
    ],
)
def test_a_wrong_argument_is_named(small, call, message):
    with pytest.raises(SpikerateError, match=message):
        call(small, *small.panel.teams[:2])


def test_the_docs_list_every_table_and_column(small):
    text = (ROOT / "docs" / "own-ideas.md").read_text(encoding="utf-8").split("## The tables")[1]
    rows = {
        name: set(re.findall(r"\w+", rest))
        for name, rest in re.findall(r"(?m)^\| `(\w+)`(.*)", text)
    }
    rows["fixtures"] = rows["series"]
    with duckdb.connect(small.path, read_only=True) as connection:
        stored = connection.sql(
            "SELECT table_name, column_name FROM information_schema.columns"
        ).fetchall()
    assert [pair for pair in stored if pair[1] not in rows.get(pair[0], ())] == []


def test_the_example_runs(pros, capsys):
    runpy.run_path(str(ROOT / "examples" / "own_model.py"))
    *tables, tuned, steadier = capsys.readouterr().out.splitlines()
    assert any(line.startswith("recent form") for line in tables)
    assert tuned != steadier
