import subprocess
import sys

import pandas as pd
import pytest


def test_the_library_and_the_command_agree(small, cli):
    a, b = small.panel.teams[:2]
    printed = cli("predict", a.upper(), b, "--map", "bind", "--dataset", "small", "--json").json
    assert printed["models"] == small.predict(a, b, map_name="Bind").as_json()["models"]
    bayes = printed["models"]["bayes"]
    assert 0 < bayes["low"] < bayes["p"] < bayes["high"] < 1
    assert f"{bayes['p']:.1%}" in cli("predict", a, b, "--map", "Bind", "--dataset", "small").out


def test_ratings_are_best_first_and_centred(small, cli):
    teams = pd.DataFrame(cli("ratings", "--dataset", "small", "--json").json["teams"])
    assert teams["mean"].is_monotonic_decreasing
    assert teams.loc[teams["active"], "mean"].mean() == pytest.approx(0, abs=1e-5)
    assert teams["maps"].sum() == 2 * len(small.panel.maps)
    assert "inactive" in cli("ratings", "--dataset", "small").out


def test_backtest_writes_its_forecasts(small, cli, tmp_path):
    file = tmp_path / "out.csv"
    options = ["--from", "2025-01-01", "--models", "bayes,elo", "--dataset", "small"]
    printed = cli("backtest", *options, "--out", file, "--json").json
    table = pd.read_csv(file)
    assert list(table) == [
        "series_id",
        "date",
        "team1",
        "team2",
        "model",
        "p_series",
        "p_map",
        "event",
        "won",
    ]
    assert table["model"].value_counts().to_dict() == dict.fromkeys(
        ["bayes", "elo"], printed["series"]
    )
    assert "Elo, tuned" in cli("backtest", *options).out


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["predict", "{a}x", "{b}"], "Nearest names: {a}"),
        (["predict", "{a}", "{b}", "--map", "Bnd"], "Nearest names: Bind"),
        (["predict", "{a}", "{a}"], "cannot play itself"),
        (["predict", "{a}", "{b}", "--best-of", "2"], "odd number"),
        (["predict", "{a}", "{b}", "--best-of", "0"], "odd number"),
        (["ratings", "--layers", "regoin"], "Choose from region"),
        (["ratings", "--as-of", "yesterday"], "YYYY-MM-DD"),
        (["ratings", "--as-of", "2001-01-01"], "later date"),
        (["ratings", "--method", "magic"], "Choose from quick"),
        (["fit", "--method", "quick"], "Choose from nuts"),
        (["backtest", "--from", "2099-01-01"], "earlier"),
        (["backtest", "--models", "oracle"], "Choose from bayes"),
        (["import", "no-such-file.csv"], "Check the path"),
        (["export", "results.doc"], ".csv or .parquet"),
    ],
)
def test_bad_input_exits_2_with_the_fix(small, cli, arguments, message):
    names = dict(zip("ab", small.panel.teams, strict=False))
    ran = cli(*(argument.format(**names) for argument in arguments), "--dataset", "small", "--json")
    assert (ran.status, ran.out) == (2, "")
    assert message.format(**names) in ran.err


def test_with_no_network_the_error_points_to_the_demo(cli):
    ran = cli("info")
    assert ran.status == 2
    assert "--dataset demo" in ran.err


def test_help_imports_nothing_heavy():
    code = (
        "import sys, spikerate.cli.main; print(*sorted({'numpy', 'streamlit'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
