"""Files of games, and comparing systems on them."""

import json
import subprocess
import sys

import pytest

from spikerate.games import read_games

GOOD = "game,player,rank\n1,a,1\n1,b,2\n"


def listed(games):
    """Each game as its teams, best first."""
    at = games.layout
    teams = [
        "+".join(games.players[p] for p in at.player[a:b])
        for a, b in zip(at.teams, at.teams[1:], strict=False)
    ]
    return [teams[a:b] for a, b in zip(at.games, at.games[1:], strict=False)]


def test_rows_may_come_in_any_order_and_dates_decide_the_games(write):
    rows = (
        "Match,Name,Points,Team,Date\n1,a,5,x,2025-02-01\n2,a,1,,2025-01-01\n1,b,3,y,2025-02-01\n"
    )
    games = read_games(write("g.csv", rows + "2,B,9,,2025-01-01\n1,c,4,y,2025-02-01\n"))
    assert listed(games) == [["b", "a"], ["b+c", "a"]]


def test_a_game_with_a_player_on_two_teams_does_not_spoil_the_next(write):
    rows = "game,player,team,score\n1,a,x,1\n1,a,y,5\n2,b,y,1\n2,c,x,2\n2,d,z,3\n"
    games = read_games(write("g.csv", rows))
    assert listed(games) == [["d", "c", "b"]]
    assert [problem.where for problem in games.problems] == ["Row 3"]


@pytest.mark.parametrize(
    ("rows", "where", "message", "kept"),
    [
        ("2,a,1\n", "Row 4", "fewer than two sides", 1),
        ("2,a,first\n2,b,2\n", "Row 4", "the rank is 'first'", 1),
        ("\n2,a,1\n2,,2\n", "Row 6", "player is empty", 1),
        ("2,a,3\n2,b,2\n2,a,1\n", "Row 6", "a is in this game twice", 2),
    ],
)
def test_bad_rows_are_listed(write, rows, where, message, kept):
    games = read_games(write("g.csv", GOOD + rows))
    [problem] = games.problems
    assert (problem.where, listed(games)) == (where, [["a", "b"]] * kept)
    assert message in problem.message


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("game,who,rank\n1,a,1\n", [], "--column player=HEADER"),
        ("game,player\n1,a\n", [], "rank (or score)"),
        ("game,player,rank\n1,a,1\n", [], "Row 2"),
        (GOOD, ["--tau", "1"], "Elo has no tau"),
        (GOOD, ["--set", "k=-1"], "k is -1"),
    ],
)
def test_bad_input_exits_2_with_the_fix(write, cli, content, options, message):
    ran = cli("games", "rate", write("g.csv", content), "--system", "elo", *options)
    assert ran.status == 2
    assert message in ran.err


def test_rate_prints_null_where_there_is_no_sigma(write, cli):
    players = cli("games", "rate", write("g.csv", GOOD), "--system", "elo", "--json").json[
        "players"
    ]
    assert players[0] == {"player": "a", "mu": 1516, "sigma": None, "games": 1}


def test_halites_own_json(write):
    def game(number, worker, error, first="a"):
        users = [
            {"username": n, "userID": n, "rank": str(1 + (n != first)), "errorLogName": error}
            for n in "ab"
        ]
        return {"gameID": str(number), "workerID": worker, "users": users}

    records = [
        game(10, "161", "log"),
        game(9, None, None, "b"),
        game(10, "161", "log"),
        game(11, "5", "log"),
    ]
    games = read_games(write("halite.json", json.dumps(records)))
    assert listed(games) == [["b", "a"], ["a", "b"], ["a", "b"]]
    assert {k: v.tolist() for k, v in games.flags.items()} == {
        "error": [False, True, True],
        "suspect": [False, True, False],
    }


def test_the_library_needs_neither_the_dashboard_nor_jax():
    code = "import sys, spikerate.games, spikerate; spikerate.compare; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"streamlit", "jax", "numpyro"} & set(loaded)


@pytest.mark.parametrize("minus_one", ["-1", "-1.0", "−1"])
@pytest.mark.parametrize(
    "log",
    [
        "game,player,score\n1,a,{}\n1,b,2\n2,a,{}\n2,b,4\n",
        "player1,player2,score1,score2\na,b,{},2\na,b,{},4\n",
    ],
)
def test_minus_one_is_a_forfeit_unless_other_scores_are_below_zero(tmp_path, log, minus_one):
    for other, count in (("-3", 2), ("3", 1)):
        (file := tmp_path / "log.csv").write_text(log.format(minus_one, other), encoding="utf-8")
        assert listed(read_games(file)) == [["b", "a"]] * count
