"""The shapes of log that people keep, and the account of how each was read."""

import random

import numpy as np
import pytest

from spikerate import SpikerateError
from spikerate.common.tables.upload import Upload
from spikerate.games import Games, rate, read_games
from spikerate.games.logs.shapes import SHAPES


def read(text, columns=None, **options):
    """Rows are parted by ` / `."""
    return read_games(Upload("log.csv", text.replace(" / ", "\n").encode()), columns, **options)


def told(games):
    """Such as `a+b>c=d; c>a`."""
    at, results = games.layout, []
    for first, end in zip(at.games, at.games[1:], strict=False):
        text = ""
        for team in range(first, end):
            text += "" if team == first else "=" if at.rank[team] == at.rank[team - 1] else ">"
            text += "+".join(
                games.players[p] for p in at.player[at.teams[team] : at.teams[team + 1]]
            )
        results.append(text)
    return "; ".join(results)


LOGS = {
    "duels": [
        ("date,home_team,away_team,home_score,away_score / 2024-05-02,n,s,0,2 / 2024-05-01,s,e,1,1", "s=e; s>n"),
        ("Div,HomeTeam,AwayTeam,FTHG,FTAG,FTR,HTHG,HTAG / E0,n,s,1,2,A,1,0 / E0,s,n,0,0,D,0,0", "s>n; s=n"),
        ("Player 1,Player 2,Score 1,Score 2 / x,y,11,9 / x,y,2,11", "x>y; y>x"),
        ("Team A,Score A,Team B,Score B / x,1,y,3", "y>x"),
        ("p1,p1_team,p2,p2_team,p1_goals,p2_goals / x,Ajax,y,Roma,1,3", "y>x"),
        ("White,Black,Result,WhiteElo,BlackElo / x,y,0-1,9,8 / x,y,1/2-1/2,9,8 / y,x,1-0,9,8", "y>x; x=y; y>x"),
        ("white_id,black_id,winner / x,y,black / x,y,draw / x,y,white", "y>x; x=y; x>y"),
        ("player1,player2,winner / x,y,Y / x,w,w / x,l,x / x,y,draw", "y>x; w>x; x>l; x=y"),
        ("player1,player2,winner / 2,1,1 / 7,2,2 / 7,1,7", "1>2; 2>7; 7>1"),
        ("player1,player2,winner / x,y,2 / x,y,1 / x,y,0", "y>x; x>y; x=y"),
        ("player1,player2,result / x,y,0 / x,y,1 / x,y,0.5", "y>x; x>y; x=y"),
        ("team_a,team_b,winner / x,y,A / x,y,B", "x>y; y>x"),
        ("home,away,score / x,y,1-3 / x,y,2:0", "y>x; x>y"),
        ("home,away,home_goals,away_goals,winner / x,y,1,1,y / x,y,2,0,", "y>x; x>y"),
        ("player,opponent,result / x,y,L / x,z,W", "y>x; x>z"),
        ("player,opponent,score,opponent_score / x,y,3,5", "y>x"),
    ],
    "teams": [
        ("red_attack,red_defence,blue_attack,blue_defence,red_score,blue_score / p,q,r,s,4,10 / p,,r,s,10,9", "r+s>p+q; p>r+s"),
        ("player1_team1,player2_team1,player1_team2,player2_team2,score_team1,score_team2 / p,q,r,s,1,2", "r+s>p+q"),
        ("A1,A2,B1,B2,ScoreA,ScoreB / p,q,r,s,1,2", "r+s>p+q"),
        ("Player 1a,Player 1b,Player 2a,Player 2b,Score 1,Score 2 / p,q,r,s,1,2", "r+s>p+q"),
    ],
    "winner-loser": [
        ("tourney_date,winner_id,winner_name,winner_rank,loser_id,loser_name,loser_rank,score / 20240502,1,x,90,2,y,1,6-2 6-3 / 20240501,2,y,1,1,x,90,6-0 6-0", "y>x; x>y"),
        ("win_front,win_back,lose_front,lose_back,loser_goals / p,q,r,s,9", "p+q>r+s"),
        ("Winner,Loser,Draw / x,y,yes / x,y,", "x=y; x>y"),
    ],
    "column-per-player": [
        ("Track,Kim Placement,Lu Placement,Mo Placement / Bay,2,DNR,1 / Bay,DNF,1,2", "Mo>Kim; Lu>Mo>Kim"),
        ("Date,Game,Kim,Lu,Mo / 2024-01-01,Dice,40,55, / 2024-01-02,Dice,7,-,3", "Lu>Kim; Kim>Mo"),
        ("Race,Kim,Lu,Mo / 1,3,1,2 / 2,1,,2", "Lu>Mo>Kim; Kim>Mo"),
        ("Kim's score,Lu's score / 1,2", "Lu>Kim"),
    ],
    "column-per-seat": [
        ("Player 1,Score 1,Player 2,Score 2,Player 3,Score 3 / x,1,y,3,z,2 / x,5,y,4,,", "y>z>x; x>y"),
        ("1st,2nd,3rd / x,y,z / z,x,", "x>y>z; z>x"),
    ],
    "row-per-player": [
        ("game,player,result / 1,x,L / 1,y,W / 2,x,D / 2,y,d", "y>x; x=y"),
        ("game,player,score,won / 1,x,9,0 / 1,y,3,1", "y>x"),
        ("match,team,goals / 1,x,0 / 1,y,1", "y>x"),
        ("race,driver,position,team / 1,p,1,u / 1,q,2,v / 1,r,3,v / 1,s,4,u", "p>q>r>s"),
        ("game,player,rank,team / 1,p,1,u / 1,q,2,v / 1,r,2,v / 1,s,1,u", "p+s>q+r"),
        ("game,player,team,score / 1,p,u,5 / 1,q,u,5 / 1,r,v,6", "r>p+q"),
        ("game,player,team,score / 1,p,u,5 / 1,q,u,4 / 1,r,v,6", "p+q>r"),
        ("game,KickOff,player,rank / 2,1 Feb 2024,x,1 / 2,1 Feb 2024,y,2 / 1,1 Jan 2024,y,1 / 1,1 Jan 2024,x,2", "y>x; x>y"),
        ("game,date_of_birth,player,rank / 1,2001-01-01,x,1 / 1,2002-01-01,y,2 / 2,1990-01-01,z,1 / 2,2001-01-01,x,2", "x>y; z>x"),
        ("date,game,player,score / 2024-01-01,Go,x,2 / 2024-01-01,Go,y,1 / 2024-01-02,Go,x,0 / 2024-01-02,Go,y,1", "x>y; y>x"),
        ("date,game,player,score / 2024-01-01 10:00,Go,x,2 / 2024-01-01 10:00,Go,y,1 / 2024-01-01 11:00,Go,x,0 / 2024-01-01 11:00,Go,y,1", "x>y; y>x"),
        ("race,driver,pos / 1,x,1 / 1,y,2 / 2,y,1 / 2,z,2 / 1,z,1 / 1,x,2", "x>y; y>z; z>x"),
        ("game,player,rank / 1,x,1 / 2,x,2 / 1,y,2 / 2,y,1", "x>y; y>x"),
        ("date,player,score / 2024-01-01,x,1 / 2024-01-01,y,2", "y>x"),
        ("race,name,place,time / 1,x,2,21:10 / 1,y,1,20:44", "y>x"),
        ("race,name,place,time / 1,x,1,61234 / 1,y,2,62000 / 2,y,1,51234 / 2,x,2,52000", "x>y; y>x"),
        ("race,name,time / 1,x,1:01:10 / 1,y,59:44.5 / 1,z,DNF", "y>x>z"),
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("shape", "text", "results"), [(shape, *log) for shape, own in LOGS.items() for log in own]
)
def test_ordinary_headers_need_no_options(shape, text, results):
    games = read(text)
    assert (games.reading.shape, told(games), games.problems) == (shape, results, ())


@pytest.mark.parametrize("shape", SHAPES)
def test_each_template_is_read_as_its_shape(shape):
    games = read(SHAPES[shape].template)
    assert (games.reading.shape, len(games), games.reading.unused) == (shape, 2, ())


def test_every_shape_of_the_same_duels_gives_the_same_ratings():
    rng, names = random.Random(1), ["Kim", "Lu", "Mo", "Nia"]
    duels = [(*rng.sample(names, 2), *rng.sample(range(9), 2)) for _ in range(60)]
    logs = {
        "home,away,home_score,away_score": [f"{a},{b},{x},{y}" for a, b, x, y in duels],
        "winner,loser": [f"{a},{b}" if x > y else f"{b},{a}" for a, b, x, y in duels],
        "game,player,score": [f"{n},{a},{x}\n{n},{b},{y}" for n, (a, b, x, y) in enumerate(duels)],
        ",".join(names): [
            ",".join(str({a: x, b: y}.get(name, "")) for name in names) for a, b, x, y in duels
        ],
    }
    truth = rate(Games.of([([a, b], [-x, -y]) for a, b, x, y in duels]), "trueskill")
    for header, rows in logs.items():
        games = read("\n".join([header, *rows]))
        assert [rate(games, "trueskill")[name] for name in names] == [truth[n] for n in names]
        if header != "winner,loser":
            assert games.scores.tolist() == [s for d in duels for s in sorted(d[2:], reverse=True)]


@pytest.mark.parametrize(
    ("text", "scores", "first"),
    [
        ("home,away,home_score,away_score / x,y,1,3 / x,y,2,2", [3, 1, 2, 2], [False, True, True, False]),
        ("winner,loser,winner_score,loser_score / x,y,10,4 / x,y,,", [10, 4, np.nan, np.nan], None),
        ("game,player,team,rank,score / 1,p,u,2,1 / 1,q,u,2,2 / 1,r,v,1,7", [7, 3], None),
        ("winner,loser / x,y", None, None),
    ],
)  # fmt: skip
def test_scores_and_the_first_side_are_kept(text, scores, first):
    games = read(text)
    np.testing.assert_equal(games.scores, scores)
    np.testing.assert_equal(games.listed_first, first)


@pytest.mark.parametrize(
    ("text", "message", "results"),
    [
        ("home,away,score1,score2 / x,y,1,0 / x,y,, / ,,,", "the score is ''", "x>y"),
        ("winner,loser / x,y / x,X", "on two teams", "x>y"),
        ("winner,loser / x,y / x,", "fewer than two sides", "x>y"),
        ("player1,player2,winner / x,y,x / x,y,zed", "the winner is 'zed'", "x>y"),
        ("Kim place,Lu place / 1,2 / 1,last / 2,1", "the rank is 'last'", "Kim>Lu; Lu>Kim"),
    ],
)
def test_a_faulty_game_is_listed_by_its_row(text, message, results):
    games = read(text)
    [problem] = games.problems
    assert (problem.where, told(games)) == ("Row 3", results)
    assert message in problem.message


def test_one_team_with_two_results_parts_only_its_game():
    rows = "game,player,team,rank / 1,p,u,1 / 1,q,u,1 / 1,r,v,2 / 2,p,u,1 / 2,q,u,3 / 2,r,v,2"
    games = read(rows)
    assert (told(games), [p.where for p in games.problems]) == ("p+q>r; p>r>q", ["Row 6"])


@pytest.mark.parametrize(
    ("text", "columns", "message"),
    [
        ("player1,player2,player3,player4,score1,score2 / p,q,r,s,1,2", {}, "name player1 and player2"),
        ("who,what / x,1 / y,3", {}, "player1, player2, score1 and score2"),
        ("date,player,rank / 2024-01-01,x,1 / 2024-01-01,y,2 / 2024-01-01,x,2", {}, "--column game="),
        ("home,away / x,y", {}, "--column score1=HEADER"),
        ("date,winner,loser / 3 May,x,y", {}, "--column date="),
        ("a,b / x,y", {"winner": "a", "team": "b"}, "No shape"),
        ("a,b / x,y", {"victor": "a"}, "no field 'victor'"),
    ],
)  # fmt: skip
def test_what_cannot_be_settled_is_refused(text, columns, message):
    with pytest.raises(SpikerateError, match=message):
        read(text, columns)


def test_several_columns_can_name_a_game_or_a_player_each():
    rows = "year,no,player,rank / 1,1,x,1 / 1,1,y,2 / 2,1,y,1 / 2,1,x,2"
    assert "2 rows repeat a player" in read(rows, {"game": "no"}).reading.notes[0]
    assert told(read(rows, {"game": ["year", "no"]})) == "x>y; y>x"
    assert told(read("Kim,Lu,Par / 3,4,5", {"score": ["Kim", "Lu"]}, low_wins=True)) == "Kim>Lu"


def test_a_field_is_repeated_for_a_team(write, cli):
    file = write("log.csv", "n,e,s,w,ns,ew,note\np,q,r,t,1,2,hi\n")
    choices = ["player1=n", "player1=s", "player2=e", "player2=w", "score1=ns", "score2=ew"]
    options = [part for choice in choices for part in ("--column", choice)]
    found = cli("games", "rate", file, "--system", "elo", "--json", *options).json
    assert (found["games"], found["shape"], found["unused"]) == (1, "teams", ["note"])
    assert found["columns"]["player1"] == ["n", "s"]
    assert [player["player"] for player in found["players"]] == ["q", "t", "p", "r"]


def test_the_summary_names_the_option_that_lets_low_scores_win(write, cli):
    command = "games", "rate", write("golf.csv", "Round,Player,Score,Tee\n1,x,54,a\n1,y,66,a\n")
    said = cli(*command, "--system", "elo").out
    for fact in ("1 game from a row per player", "Unused: Tee", "file's order", "--low-wins"):
        assert fact in said
    found = cli(*command, "--system", "elo", "--low-wins", "--json").json
    assert (found["wins"], found["players"][0]["player"]) == ("low", "x")
