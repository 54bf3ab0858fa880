"""What programs rely on. Add to these lists freely; removing from them breaks someone's script."""

import inspect
import shlex
import subprocess
import sys

import pytest

import app
import spikerate
import spikerate.games

ASKING = "layers as_of method progress"
SIGNATURES = {
    "load": "dataset progress",
    "import_results": "file dataset columns date_order team copy_of dry_run",
    "compare": "games systems protocols progress",
    "Dataset.info": "",
    "Dataset.events": "",
    "Dataset.event": "name tiebreakers layers",
    "Dataset.predict": f"team1 team2 map_name maps first_pick best_of {ASKING}",
    "Dataset.predict_list": f"text {ASKING}",
    "Dataset.ratings": ASKING,
    "Dataset.simulate": f"file runs seed {ASKING}",
    "Dataset.fit": ASKING,
    "Dataset.backtest": "start models layers progress",
    "Prediction": "team1 team2 maps best_of as_of layers method bayes elo win_rate draws scores",
    "Chance": "p low high",
    "games.rate": "games system settings",
    "games.read_games": "file columns date_order",
    "games.simulate_ladder": "seed players games",
    "games.Games.of": "results players",
    "games.Ratings.of": "system known settings",
    "games.Ratings.add_game": "teams ranks",
    "games.Ratings.add_games": "games",
    "games.Ratings.win_probabilities": "teams",
    "games.Ratings.table": "",
}


def test_the_public_names():
    assert set(spikerate.__all__) == {
        "Pickem",
        "Chance",
        "Dataset",
        "Prediction",
        "SpikerateError",
        "compare",
        "import_results",
        "load",
        "set_scrim_weight",
    }
    assert set(spikerate.games.__all__) == {
        "SYSTEMS",
        "Games",
        "Ratings",
        "rate",
        "read_games",
        "simulate_ladder",
    }
    assert {address for *_, address in app.PAGES} >= {
        "", "rankings", "team", "tournament", "regions", "calibration", "layers", "study", "rating-systems", "data",
        "matches", "events",
    }  # fmt: skip


@pytest.mark.parametrize("name", SIGNATURES)
def test_the_public_signatures(name):
    found = spikerate
    for part in name.split("."):
        found = getattr(found, part)
    parameters, released = inspect.signature(found).parameters, SIGNATURES[name].split()
    assert [p for p in parameters if p in released] == released
    for added in set(parameters) - {"self", *released}:
        assert parameters[added].default is not inspect.Parameter.empty
        last = list(parameters).index(added) > max(map(list(parameters).index, released), default=0)
        assert last or parameters[added].kind is inspect.Parameter.KEYWORD_ONLY


def paths(document, prefix=""):
    if isinstance(document, list):
        return {path for item in document[:1] for path in paths(item, prefix)}
    items = document.items() if isinstance(document, dict) else ()
    return {
        path for key, value in items for path in {prefix + key} | paths(value, f"{prefix}{key}.")
    }


@pytest.mark.parametrize(
    ("command", "keys"),
    [
        ("info", "dataset source simulated maps maps_with_line_ups fixtures series teams last_played changes"),
        ("import {results}", "dataset added skipped repeated problems lookalikes"),
        ("events", "events.event events.first events.last events.series"),
        ("event", "called_right log_loss standings.team standings.group standings.wins standings.losses standings.map_diff standings.round_diff"),
        ("undo", "number made_at name merged_into maps"),
        ("ratings", "method layers as_of teams.team teams.region teams.mean teams.low teams.high teams.maps teams.rank_low teams.rank_high teams.active"),
        ("predict '{a}' '{b}'", "scores.2-0 models.bayes.p models.bayes.low models.bayes.high models.bayes.method models.elo.p models.win_rate.p"),
        ("predict --file {matches}", "matches.team1 matches.team2 matches.models.bayes.p problems"),
        ("simulate {cup} --pickem", "teams.p_win picks.round picks.winner expected_points"),
        ("simulate {cup}", "teams.team teams.p_win teams.low teams.high teams.reach"),
        ("backtest", "from series maps models.bayes.series_log_loss models.win_rate.map_log_loss models.elo.gap_low models.elo_48 models.margin_elo models.article models.glicko2 models.trueskill models.weng_lin"),
        ("fit --method svi --layers none", "method layers seconds rhat_max ess_min divergences converged scales error_against_nuts.points"),
        ("games rate {games} --system glicko2", "players.player players.mu players.sigma players.games converged warnings problems"),
        ("games compare {games} --systems elo,wl-pl", "recommendation notes protocols.forecast.elo.log_loss protocols.cv.wl-pl.error"),
    ],
)  # fmt: skip
def test_the_json_keys(small, cli, write, command, keys):
    a, b = small.panel.teams[:2]
    files = {
        "results": write("r.csv", "date,team1,team2,winner\n2026-01-01,x,y,x"),
        "matches": write("m.txt", f"{a} vs {b}"),
        "cup": write("t.toml", f'format = "single-elimination"\nteams = ["{a}", "{b}"]'),
        "games": write(
            "g.csv", "game,player,rank\n" + "".join(f"{g},a,{g % 3}\n{g},b,1\n" for g in range(30))
        ),
    }
    arguments = [word.format(a=a, b=b, **files) for word in shlex.split(command)]
    assert set(keys.split()) <= paths(cli(*arguments, "--dataset", "small", "--json").json)


def test_nothing_depends_on_a_utf8_locale(write, monkeypatch):
    sheet = write("s.csv", "team1,team2,winner\nKRÜ ∞,B,1\n")
    for variable, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(variable, value)
    for arguments in (
        ["import", sheet],
        ["ratings", "--dataset", "s"],
        ["export", sheet, "--dataset", "s"],
    ):
        subprocess.run(
            [sys.executable, "-m", "spikerate", *arguments], check=True, capture_output=True
        )
    assert "KRÜ ∞" in sheet.read_text(encoding="utf-8")
