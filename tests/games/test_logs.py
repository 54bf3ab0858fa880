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
        ("2026-01-01,p,q,2,1 / 2026-01-02,q,r,0,3 / 2026-01-03,r,p,1,2", {}, "Put a header"),
        ("Date,Opponent,Side,Result / 2026-01-01,u,Attack,W / 2026-01-02,v,Attack,L", {}, "'Side' holds"),
        ("Score_Us,Score_Enemy / 13,9 / 7,13", {}, "may not be the names of players"),
        ("a,b / x,y", {"victor": "a"}, "no field 'victor'"),
    ],
)  # fmt: skip
def test_what_cannot_be_settled_is_refused(text, columns, message):
    with pytest.raises(SpikerateError, match=message):
        read(text, columns)


BY_THE_CELLS = {
    "a ladder, dated once a night": ("Date,Challenger,Defender,Games / 14/03/2026,Ann,Bo,3-1 / ,Cy,Dee,2-3 / 21/03/2026,Dee,Ann,0-3 / ,Ann,Cy,3-2", "Ann>Bo; Dee>Cy; Ann>Dee; Ann>Cy"),
    "kick-off times": ("Datum;Uhrzeit;Heim;Gast;Tore H;Tore G;Zuschauer / 21.03.2026;17:00;n;s;1;2;120 / 21.03.2026;15:00;o;v;0;0;80 / 14.03.2026;13:00;s;o;3;1;200 / 14.03.2026;15:00;v;n;2;4;95", "s>o; n>v; o=v; s>n"),
    "tables of a round": ("Round,Table,Name,Place / 1,1,p,1 / 1,1,q,2 / 1,2,r,2 / 1,2,s,1", "p>q; s>r"),
    "a coach's bouts": ("Date,Athlete,Opponent,W/L / 2026-01-10,p,u,W / 2026-01-10,q,v,L / 2026-01-17,p,v,L", "p>u; v>q; v>p"),
    "a form": ("Timestamp,Your name,Who did you play?,Your score,Their score / 3/14/2026 18:02,p,q,11,7 / 3/14/2026 18:30,r,p,11,9 / 3/15/2026 10:00,q,r,4,11", "p>q; r>p; r>q"),
    "a column per set": ("Player 1,Player 2,Set 1,Set 2,Set 3 / p,q,6-2,3-6,4-6 / q,r,6-1,6-0,", "q>p; q>r"),
    "sets in one cell": ("Player 1,Player 2,Score / p,q,6-2 3-6 6-7(4) / q,r,6-1 6-0", "q>p; q>r"),
    "only the loser": ("Player 1,Player 2,Loser / p,q,p / q,r,r / r,p,p", "q>p; q>r; r>p"),
    "a race named once": ("Race,Runner,Time / 1,p,20:44 / ,q,19:50 / ,r,22:01 / 2,p,19:44 / ,q,19:55 / ,r,DNS", "q>p>r; p>q"),
    "ordinals": ("試合,選手,着順,得点 / 1,あ,2着,20 / 1,い,1着,40 / 1,う,3着,10 / 2,あ,1着,35 / 2,う,2着,25 / 2,い,3着,5", "い>あ>う; あ>う>い"),
    "a role as position": ("game,position,player,team,result / 1,top,p,u,0 / 1,mid,q,u,0 / 1,team,,u,0 / 1,top,r,v,1 / 1,mid,s,v,1 / 1,team,,v,1", "r+s>p+q"),
    "a seat as position": ("game,position,player,result / 1,1,p,L / 1,2,q,W / 2,1,q,W / 2,2,p,L", "q>p; q>p"),
    "players with the opposing team": ("date,team,opponent,player,result / 2026-01-01,u,v,p,W / 2026-01-01,u,v,q,W / 2026-01-01,v,u,r,L / 2026-01-01,v,u,s,L", "p+q>r+s"),
    "each team numbers its matches": ("team,match no,date,result,opponent / u,1,2026-03-02,W,v / u,2,2026-03-09,L,z / v,1,2026-03-02,L,u / v,2,2026-03-04,W,e / z,1,2026-03-09,W,u", "u>v; v>e; z>u"),
    "each side's own score": ("date,player,opponent,score / 2026-01-01,p,q,11 / 2026-01-01,q,p,7 / 2026-01-01,p,r,5 / 2026-01-01,r,p,11", "p>q; r>p"),
    "a row per round": ("match_id,game_no,map_winner,map_loser,map_round / 7,1,u,v,1 / 7,1,u,v,2 / 7,2,u,v,1 / 7,3,draw,draw,1", "u>v; u>v; u=v"),
    "a rematch is no repeat": ("White,Black,Result / p,q,1-0 / q,p,0-1 / p,q,1-0 / q,p,½-½", "p>q; p>q; p>q; q=p"),
    "a flag for the second side": ("match id,team1,team2,map,team2_win / 1,u,v,Nuke,1 / 1,u,v,Dust,1 / 2,v,z,Dust,0", "v>u; v>u; v>z"),
    "initials of the sides": ("White,Black,Winner / p,q,B / p,q,W", "q>p; p>q"),
    "scores under the sides' names": ("Home Team,Home,Away,Away Team / n,2,1,s / s,0,3,e / e,1,1,n", "n>s; e>s; e=n"),
    "line-ups beside teams": ('teamA,teamB,winner,teamA_players,teamB_players / u,v,v,"p,q,r","a,b,c" / v,z,v,"a,b,c","e,f,g"', "a+b+c>p+q+r; a+b+c>e+f+g"),
    "a row per line-up": ('Match,Team,Players,Points / 1,Red,"p, q",21 / 1,Blue,"r, s",15 / 2,Red,"p, r",12 / 2,Blue,"q, s",21', "p+q>r+s; q+s>p+r"),
    "surnames first": ('White,Black,Result / "Vale, Ann","Reed, Bo",0-1', "Reed, Bo>Vale, Ann"),
    "newest first": ("date,winner,loser / 2026-01-02,r,s / 2026-01-02,q,r / 2026-01-01,p,q", "p>q; q>r; r>s"),
    "newest day first": ("date,game no,winner,loser / 2026-01-02,2,q,r / 2026-01-02,3,r,s / 2026-01-01,1,p,q", "p>q; q>r; r>s"),
    "falling numbers": ("game,player,rank / 3,p,1 / 3,q,2 / 2,q,1 / 2,r,2 / 1,r,1 / 1,p,2", "r>p; q>r; p>q"),
    "a second header": ("winner,loser / p,q / winner,loser / q,r", "p>q; q>r"),
    "a point among semicolons": ("game;player;score / 1;p;59.875 / 1;q;60.1", "q>p"),
    "scores below zero": ("home,away,score1,score2 / p,q,-1,-3", "p>q"),
}  # fmt: skip


@pytest.mark.parametrize("log", BY_THE_CELLS)
def test_the_cells_settle_the_reading(log):
    text, results = BY_THE_CELLS[log]
    games = read(text)
    assert (told(games), games.problems) == (results, ())


@pytest.mark.parametrize(
    ("text", "doubt", "answer", "results"),
    [
        ("player1,player2,winner / p,q,B / q,r,W", "--results", {"results": ["W", "B"]}, "q>p; q>r"),
        ("game,player,result / 1,p,N / 1,q,S", "--results", {"results": ["S", "N"]}, "q>p"),
        ("game;player;score / 1;p;1,250 / 1;q;980", "--decimal", {"decimal": "point"}, "p>q"),
        ("Sieger,Verlierer / p,q / q,r", "winner=Sieger", {"columns": {"winner": "Sieger", "loser": "Verlierer"}}, "p>q; q>r"),
        ("Team 1,Team 2,Toss / p,q,p / q,r,r / r,p,p", "who won", {"columns": {"winner": "Toss"}}, "p>q; r>q; p>r"),
        ("Away,Home,Score / p,q,2-1", "player1=Away", {"columns": {"player1": "Away", "player2": "Home"}}, "p>q"),
        ("Gegner,Tore,Gegentore / u,2,1 / v,0,3", "names of players", {"columns": {"score": ["Tore", "Gegentore"]}}, "Tore>Gegentore; Gegentore>Tore"),
        ("game,date,player,rank / 1,2026-01-01,p,1 / 1,2026-02-01,q,2", "several dates", {"columns": {"game": "game"}}, "p>q"),
    ],
)  # fmt: skip
def test_a_doubt_is_named_and_its_answer_works(text, doubt, answer, results):
    with pytest.raises(SpikerateError, match=doubt):
        read(text)
    assert told(read(text, **answer)) == results


def test_a_chosen_column_decides_whatever_else_is_there():
    assert told(read("game,player,rank,kills / 1,p,1,2 / 1,q,2,9", {"score": "kills"})) == "q>p"
    scores = {"score1": "x", "score2": "y"}
    assert told(read("home,away,winner,x,y / p,q,p,0,1", scores)) == "q>p"


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"home,away,score1,score2 / p,q,1,0 / p,r,{s}"
            for s in ("W,FF", "FF,FF", "0,-1", "DQ,2")
        ),
        *(f"white,black,result / p,q,1-0 / p,r,{cell}" for cell in ("+/-", "w/o", "W-FF")),
        "home,away,score1,score2,forfeit / p,q,1,0,no / p,r,2,0,r",
        "home,away,score1,score2,notes / p,q,1,0,not a forfeit / p,r,2,0,R forfeited",
        "winner,loser,score / p,q,6-1 6-1 / p,r,W/O",
        "game,player,score / 1,p,2 / 2,r,FF / 2,p,W / 1,q,1",
        "winner,loser / p,q / r,BYE",
    ],
)
def test_a_forfeit_or_a_bye_is_listed_and_not_rated(text):
    games = read(text)
    [problem] = games.problems
    assert (told(games), games.players, problem.where) == ("p>q", ("p", "q"), "Row 3")
    assert "not rated" in problem.message


def test_a_winner_with_the_lower_score_is_listed():
    games = read("home,away,score1,score2,winner" + " / p,q,2,1,p" * 3 + " / p,q,2,1,q")
    assert [(problem.where, problem.skipped) for problem in games.problems] == [("Row 5", False)]
    assert told(games).endswith("q>p")


def test_a_column_is_used_only_if_its_cells_were():
    games = read("date,time,winner,loser,winner_score,loser_score,flag / ,,p,q,,,")
    assert set(games.reading.columns) == {"winner", "loser"}


def test_the_first_games_are_told_as_sentences(write, cli):
    file = write(
        "log.csv", "date,home,away,score\n2026-05-14,Owls,Elks,9-13\n2026-05-15,Owls,Bats,2-2\n"
    )
    said = cli("games", "rate", file, "--system", "elo").out
    for fact in (
        "2 games",
        "3 players",
        "Elks beat Owls 13-9, 14 May 2026.",
        "Owls drew with Bats",
    ):
        assert fact in said
    assert read("1st,2nd,3rd / p,q,r").reading.examples == ("p won ahead of q and r.",)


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
