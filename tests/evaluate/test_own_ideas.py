"""A user's own priors and models, their wrong arguments, and the example script."""

import re
import runpy
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pytest

import spikerate
from spikerate import SpikerateError
from spikerate.evaluate.own import own_forecasts
from spikerate.results.build import panel_of
from spikerate.results.records import PatchNote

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


def detailed(series, agent="Jett"):
    """With an agent for each player, a patch and a tier."""
    maps = tuple(
        m._replace(
            box_scores=tuple(b._replace(agent=f"{agent}{n}") for n, b in enumerate(m.box_scores))
        )
        for m in series.maps
    )
    return series._replace(maps=maps, patch=f"9.{series.played_at.month:02}", tier="Division 2")


def shown_for(results, row, *, announced=False, patches=()):
    """The tables of the one call that forecasts that series."""
    calls = []

    def mine(past, matches, box_scores, patches, *, vetoes=None):
        calls.append((past, matches, box_scores, vetoes, patches))
        return [0.5] * len(matches)

    panel = replace(panel_of(results), patches=patches)
    own_forecasts("mine", mine, panel, np.arange(len(results)) == row, announced=announced)
    [tables] = calls
    return tables


def test_a_function_is_shown_what_the_results_hold(league):
    results = [detailed(series) for series in league[:40]]
    past, matches, box_scores, vetoes, _ = shown_for(results, 39)
    earlier = [s for s in results if s.played_at.date() < results[39].played_at.date()]
    maps = [(series, played) for series in earlier for played in series.maps]
    for row, (series, played) in zip(past.itertuples(), maps, strict=True):
        teams = {1: series.team1, 2: series.team2}
        assert (row.patch, row.tier, row.tier1) == (series.patch, "Division 2", "Division 2")
        assert (row.attack1, row.defence2) == (played.attack1, played.defence2)
        assert (row.picked_by if pd.notna(row.picked_by) else None) == teams.get(played.picked_by)
        second = [(b.player, b.agent) for b in played.box_scores if b.team == 2]
        assert list(zip(row.players2, row.agents2, strict=True)) == second
        lines = box_scores[box_scores["past_row"] == row.Index]
        assert lines[["team", "player", "map", "acs"]].to_numpy().tolist() == [
            [teams[b.team], b.player, played.map_name, b.acs] for b in played.box_scores
        ]
    assert vetoes[["series_id", "team", "action", "map"]].fillna("").to_numpy().tolist() == [
        [s.series_id, ["", s.team1, s.team2][step.team or 0], step.action, step.map_name]
        for s in earlier
        for step in s.veto
    ]
    assert matches[["patch", "tier"]].to_numpy().tolist() == [[results[39].patch, "Division 2"]]


def test_no_table_changes_with_the_days_results_or_anything_later(league):
    results = [detailed(series) for series in league[:60]]
    row = next(
        n for n in range(30, 60) if results[n].played_at.date() == results[n - 1].played_at.date()
    )
    day = results[row].played_at.date()

    def rewritten(series):
        maps = (m.swapped() for m in detailed(series, "Sova").maps)
        maps = tuple(
            m._replace(
                box_scores=tuple(
                    b._replace(player=f"new {b.player}", player_id=None) for b in m.box_scores
                )
            )
            for m in maps
        )
        return series._replace(maps=maps, veto=series.veto[::-1])

    other = [rewritten(s) if s.played_at.date() >= day else s for s in results[: row + 1]]
    notes = (PatchNote("9.01", day, ("Jett",)), PatchNote("9.02", day + timedelta(days=1)))
    tables = shown_for(results, row, patches=notes)
    for ours, theirs in zip(tables, shown_for(other, row, patches=notes[:1]), strict=True):
        assert len(ours)
        pd.testing.assert_frame_equal(ours, theirs)
    assert len(tables[1]["players1"][0]) == 5
    started = sorted(b.player for b in other[row].maps[0].box_scores if b.team == 1)
    assert list(shown_for(other, row, announced=True)[1]["players1"][0]) == started


def test_a_function_keeps_a_table_of_its_own_and_needs_no_details(write):
    rows = "".join(f"2025-01-{n + 1:02},A,B,{'AB'[n % 3 == 0]}\n" for n in range(30))
    spikerate.import_results(write("bare.csv", "date,team1,team2,winner\n" + rows))

    def mine(past, matches, box_scores, patches, vetoes=0.7):
        assert box_scores.empty and patches.empty
        assert set(past["players1"]) | set(matches["players2"]) == {()}
        return [vetoes] * len(matches)

    table = spikerate.load("bare").backtest("2025-01-25", models={"mine": mine}).table()
    assert set(table.query("model == 'mine'")["p_series"]) == {0.7}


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
