import json
import random
import re

import pandas as pd
import pytest

from spikerate.common.errors import ChoiceError
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Upload
from spikerate.results import scores
from spikerate.results.sheets import Choices, fields, read_sheet

DAY = "2025-03-01"


def table(text):
    return read_table(Upload("file", text.encode()), fields.FIELDS, RESULTS)


def read(text, **choices):
    return read_sheet(table(text), Choices(**choices))


def maps(sheet):
    """Each map as its winner's name, or `draw`, and its score with the teams in order of name."""
    facing = (s if s.team1 < s.team2 else s.swapped() for s in sheet.reading.series)
    return [
        (("draw", s.team1, s.team2)[m.winner], m.score1, m.score2) for s in facing for m in s.maps
    ]


def season(rng):
    """Maps played round by round. The first is played twice, to the same score."""
    played = []
    for day in range(1, 7):
        teams = sorted(rng.sample("ABCD", 2))
        for name in rng.sample(["Bind", "Lotus", "Haven"], 2):
            won = []
            while not scores.is_possible(won.count(0), won.count(1)):
                won.append(rng.randrange(2))
            played.append(({"Date": f"2025-03-0{day}", "Map": name}, teams, won, rng.randrange(2)))
    return [played[0], *played]


def as_rows(shape, shared, teams, won, attacker):
    views = [
        shared
        | {"Team": teams[t], "Opponent": teams[1 - t]}
        | {"Rounds won": won.count(t), "Rounds lost": won.count(1 - t)}
        for t in (0, 1)
    ]
    if shape == "team":
        return views
    if shape == "player":
        return [v | {"Player": f"{v['Team']}{n}", "ACS": 200 + n} for v in views for n in range(5)]
    return [
        shared
        | {"Match": " vs ".join(teams), "Round": n + 1, "Winner": teams[winner]}
        | {"Side": ("Attack", "Defense")[attacker ^ (n >= 12 if n < 24 else n % 2)]}
        for n, winner in enumerate(won)
    ]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shape", ["team", "player", "round"])
def test_each_shape_gives_back_the_maps_that_were_played_in_any_order(shape, seed):
    rng = random.Random(seed)
    played = season(rng)
    rows = [row for each in played for row in as_rows(shape, *each)]
    rng.shuffle(rows)
    sheet = read(pd.DataFrame(rows).to_csv(index=False))
    assert (sheet.shape, sheet.unused, sheet.reading.problems) == (shape, [], [])
    truth = [(teams[won[-1]], won.count(0), won.count(1)) for _, teams, won, _ in played]
    assert sorted(maps(sheet)) == sorted(truth)
    found = [(s, m) for s in sheet.reading.series for m in s.maps]
    if shape == "player":
        lines = [((s.team1, s.team2)[b.team - 1], b) for s, m in found for b in m.box_scores]
        assert len(lines) == 10 * len(played)
        assert all(b.player == f"{team}{b.acs - 200:.0f}" for team, b in lines)
    if shape == "round":
        attack = [(won[12:24] if first else won[:12]).count(0) for *_, won, first in played]
        assert sorted(m.attack1 for _, m in found) == sorted(attack)


def test_a_series_has_maps_with_winners_only_and_a_rematch_is_another_series():
    sheet = read(f"date,team1,team2,score\n{DAY},A,B,1-2\n{DAY},A,B,2-0\n")
    assert (sheet.shape, sheet.reading.problems) == ("series", [])
    assert [[m.winner for m in s.maps] for s in sheet.reading.series] == [[2, 1, 2], [1, 1]]
    assert {score for _, *pair in maps(sheet) for score in pair} == {None}


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        ("Match,Score\nA vs. B,'13 : 7'\nB v A,“13-9”", {}, [("A", 13, 7), ("B", 9, 13)]),
        ("Match\nA 13-7 B", {}, [("A", 13, 7)]),
        ("Match,Result\nA vs B,W\nB vs A,W", {"team": "B"}, [("B", None, None)] * 2),
        ("team,opponent,team_won\nA,B,1\nA,B,0", {}, [("A", None, None), ("B", None, None)]),
        ("home,away,away_win\nA,B,TRUE", {"columns": {"winner": "away_win"}}, [("B", None, None)]),
        ("Team,Outcome\nB,Loss", {"team": "A"}, [("B", None, None)]),
        ("match id,team,score\n1,A,13\n1,B,4\n2,C,13\n2,A,9", {}, [("A", 13, 4), ("C", 9, 13)]),
        ("match id,team,score\n1,A,0\n1,B,2", {}, [("B", None, None)] * 2),
        ("Round,team1,team2,score\n1,A,B,13-4\n2,B,A,13-4", {}, [("A", 13, 4), ("B", 4, 13)]),
        (
            "Type,vs,score\nScrim,B,12-12\nprac,B,16-8",
            {"team": "A"},
            [("draw", 12, 12), ("A", 16, 8)],
        ),
    ],
)
def test_ways_of_writing_a_result(text, choices, expected):
    sheet = read(text, **choices)
    assert (maps(sheet), sheet.reading.problems) == (expected, [])


MIRRORED = f"date,map,team1,team2,score\n{DAY},Bind,A,B,13-7\n{DAY},Bind,B,A,7-13\n"
MIXED = f"date,team1,team2,score\n{DAY},A,B,2-1\n{DAY},A,C,13-4\n"
UNNUMBERED = "date,map,team1,team2,result\n" + f"{DAY},Bind,A,B,W\n" * 13
NAMELESS = "who,date,map,team1,team2,score\n" + "".join(
    f"{n},{DAY},Bind,A,B,13-7\n" for n in "vwxyz"
)
YEARLESS = "date,team1,team2,score\n,A,B,13-7\nJuly 10,A,B,13-2\n"


@pytest.mark.parametrize(
    ("text", "option", "choices", "count"),
    [
        (MIRRORED, "--shape team", {"shape": "team"}, 1),
        (MIRRORED, "--shape map", {"shape": "map"}, 2),
        (MIXED, "--shape series", {"shape": "series"}, 4),
        (UNNUMBERED, "--shape round", {"shape": "round"}, 1),
        (re.sub("(?m)^[v-z]", "", NAMELESS), "--shape player", {"shape": "player"}, 1),
        (YEARLESS, "--column date=", {"columns": {"date": ""}}, 2),
        (f"Date,Team,Outcome\n{DAY},B,Win\n{DAY},C,Loss", "--team", {"team": "A"}, 2),
    ],
)
def test_a_file_with_two_readings_names_the_option_that_settles_it(text, option, choices, count):
    with pytest.raises(ChoiceError, match=option):
        read(text)
    assert len(maps(read(text, **choices))) == count


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        ("team1,team2,outcome\nA,B,Draw", {}, "it is a draw"),
        ("team1,team2,score\nA,B,12-12", {}, "kind column"),
        (MIRRORED.replace("7-13", "8-13"), {"shape": "team"}, "results differ"),
        ("round,team1,team2,winner\n1,A,B,A\n3,A,B,A", {"shape": "round"}, "round 2 has no winner"),
        (
            "round,team1,team2,winner\n1,A,B,A\n2,A,B,A",
            {"shape": "round"},
            "2-0, which ends no map",
        ),
    ],
)
def test_what_makes_no_map_is_listed(text, choices, message):
    series, [problem], _ = read(text, **choices).reading
    assert (series, problem.skipped) == ([], True)
    assert message in problem.message


def test_a_figure_that_no_one_could_have_is_listed_and_left_out():
    text = "team1,team2,score,players1,acs1,ratings1\nA,B,13-7,ana|bo,2150|215,1.2|112"
    [series], problems, _ = read(text).reading
    assert [(b.acs, b.rating) for b in series.maps[0].box_scores] == [(None, 1.2), (215, None)]
    assert ["for bo" in problems[0].message, "2150" in problems[1].message] == [True, True]


@pytest.mark.parametrize("times", [("", "", ""), (" 18:00", " 19:00", " 20:00")])
def test_an_unplayed_meeting_is_one_fixture_and_an_unplayed_third_map_is_none(times):
    rows = [
        f"{day}{time},{name},A,B,{score}"
        for day, results in ((DAY, ("13-7", "13-2", "")), ("2025-04-01", ("", "-", "0-0")))
        for time, name, score in zip(times, ("Bind", "Lotus", "Haven"), results, strict=True)
    ]
    series, problems, _ = read("\n".join(["date,map,team1,team2,score", *rows])).reading
    assert ([s.played_at.month for s in series if not s.maps], problems) == ([4], [])


def test_a_type_column_that_holds_stages_is_not_the_kind():
    assert read("Match Type,team1,team2,score\nFinal,A,B,13-7").unused == ["Match Type"]


def test_choices_carry_over_to_the_same_sheet_and_wreck_no_other():
    def after(choices, first, second):
        kept = json.loads(json.dumps(choices.over({}, table(first))._asdict()))
        return Choices().over(kept, table(second))

    as_maps = Choices(shape="map")
    assert after(as_maps, MIRRORED, MIRRORED.replace("score", "score,notes")).shape == "map"
    assert after(as_maps, MIRRORED, NAMELESS.replace("who", "player")).shape is None
    assert after(as_maps, MIRRORED, f"date,team1,team2,score\n{DAY},A,B,2-1").shape is None
    no_dates = Choices({"date": ""}, team="A")
    assert after(no_dates, YEARLESS, YEARLESS)[:3] == ({"date": ""}, None, "A")
    assert after(no_dates, YEARLESS, f"date,home,away,winner\n{DAY},A,B,A")[:3] == ({}, None, None)
    dated, dmy = "date,team1,team2,score\n{},A,B,13-7".format, Choices(date_order="dmy")
    assert after(dmy, dated("03/04/2025"), dated("05/04/2025")).date_order == "dmy"
    assert after(dmy, dated("03/04/2025"), dated("04/25/2025")).date_order is None


def test_a_typo_in_one_players_row_is_listed_and_makes_no_second_map():
    sheet = read(NAMELESS.replace("who", "player").replace("Bind", "Bnid", 1))
    assert (len(maps(sheet)), [p.where for p in sheet.reading.problems]) == (1, ["Row 2"])


def test_rows_of_players_that_give_only_their_own_teams_score_are_one_map():
    sides = {"Owls": (13, "abcde"), "Voles": (9, "fghij")}
    rows = [
        f"2026-04-0{day},{player},{team},{score}\n"
        for day in (1, 2)
        for team, (score, players) in sides.items()
        for player in players
    ]
    sheet = read("date,player,team,score\n" + "".join(rows))
    assert (sheet.shape, maps(sheet)) == ("player", [("Owls", 13, 9)] * 2)


def test_a_dash_for_both_ids_does_not_make_two_teams_one():
    sheet = read(f"date,team1,team2,score1,score2,team1_id,team2_id\n{DAY},Ants,Bees,13,5,-,-\n")
    assert (maps(sheet), sheet.reading.problems) == ([("Ants", 13, 5)], [])


@pytest.mark.parametrize(
    "headers", ["Attack won,Defence won,Players,Agents", "ATK,DEF,Line-up,Comp", "Our attack,Our def,Our lineup,Our comp"]
)  # fmt: skip
def test_a_teams_own_log_gives_its_sides_players_and_agents(headers):
    five = '"ana, bo, cy, dee, eli","Omen, Sova, Jett, Viper, Killjoy"'
    results = [
        "Bind,16,8,9,7",
        "Lotus,13,2,10,3",
        "Haven,14,12,4,8",
        "Split,13,9,7,6",
        "Pearl,13,5,2,2",
    ]
    rows = "".join(f"{DAY},scrim,Herons,{result},{five}\n" for result in results)
    sheet = read(f"Date,Type,Opponent,Map,Rounds won,Rounds lost,{headers}\n{rows}", team="Us")
    played = [m for s in sheet.reading.series for m in s.maps]
    sides = [(m.attack1, m.defence1, m.attack2, m.defence2) for m in played]
    assert sides == [(9, 7, 5, 3), (10, 3, 0, 2), (4, 8, 4, 8), (None,) * 4, (None,) * 4]
    assert {(b.team, b.player, b.agent) for m in played for b in m.box_scores[:1]} == {
        (1, "ana", "Omen")
    }
