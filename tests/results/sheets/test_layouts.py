"""Sheets as people keep them are read rightly, or with a question whose answer works."""

import csv
import io
import random
import shlex

import pytest

from spikerate.common.errors import ChoiceError, SpikerateError
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Upload
from spikerate.results.build import panel_of
from spikerate.results.identity.unnamed import UNNAMED
from spikerate.results.sheets import Choices, fields, read_sheet


def read(text, **choices):
    table = read_table(Upload("file", text.encode()), fields.FIELDS, RESULTS)
    return read_sheet(table, Choices(**choices))


def told(sheet):
    """Each series as its teams and its maps, such as `Ash Elm Bind:13-9 Lotus:7-13`."""

    def result(m):
        score = f"{m.score1}-{m.score2}" if m.score1 is not None else "WL"[m.winner - 1]
        return f"{m.map_name}:{score}" if m.map_name else score

    return [" ".join([s.team1, s.team2, *map(result, s.maps)]) for s in sheet.reading.series]


ASH = {"team": "Ash"}
LAYOUTS = {
    "german": (
        "Tag;Heim;Gast;Karte;Punkte Gast;Punkte Heim\n"
        "14.05.2026;Ash;Elm;bind;9;13\n15.05.2026;Elm;Oak;Ascent.;13;2",
        {},
        ["Ash Elm Bind:13-9", "Elm Oak Ascent:2-13"],
    ),
    "scores between the teams": (
        "T1,Score T1,Score T2,T2\nAsh,2,0,Elm\nOak,1,2,Ash",
        {},
        ["Ash Elm W W", "Oak Ash L W L"],
    ),
    "the visitor first, and one header twice": (
        "Away,Score,Home,Score\nAsh,13,Elm,4\nElm,7,Oak,13",
        {},
        ["Elm Ash 4-13", "Oak Elm 13-7"],
    ),
    "the visitor first, and one score": (
        "Away,Home,Score\nAsh,Elm,13-4\nElm,Oak,7-13",
        {},
        ["Ash Elm 13-4", "Elm Oak 7-13"],
    ),
    "winner and loser": (
        "losing_team,winning_team,winning_team_score,losing_team_score\nAsh,Elm,13,9\nElm,Oak,14,12",
        {},
        ["Elm Ash 13-9", "Oak Elm 14-12"],
    ),
    "the winner's score first": (
        "team1,team2,winner,score\nAsh,Elm,Elm,13-9\nElm,Oak,Oak,13-2\nOak,Ash,Oak,13-5",
        {},
        ["Ash Elm 9-13", "Elm Oak 2-13", "Oak Ash 13-5"],
    ),
    "scores under us and them": (
        "Opponent,Them,Us,Atk won,Pistols\nElm,10,13,8,2\nvs Oak,13,4,1,0",
        ASH,
        ["Ash Elm 13-10", "Ash Oak 4-13"],
    ),
    "no opponent": (
        "Date,Map,You,Enemy,W/L,Notes\n2026-05-14,Bind,13,9,W,good\n2026-05-14,Haven,7,13,L,slow",
        ASH,
        [f"Ash {UNNAMED} Bind:13-9", f"Ash {UNNAMED} Haven:7-13"],
    ),
    "one team's result, home or away": (
        "Home,Away,Result\nAsh,Elm,W\nOak,Ash,W\nYew,Ash,L",
        ASH,
        ["Ash Elm W", "Oak Ash L", "Yew Ash W"],
    ),
    "a showmatch among series": (
        "team1,team2,score\nAsh,Elm,2:0\nElm,Oak,0:2\nOak,Ash,6:35",
        {},
        ["Ash Elm W W", "Elm Oak L L", "Oak Ash 6-35"],
    ),
    "a time for each map, and a rematch in the evening": (
        "Date,Time,Event,Home,Away,Map,Score\n2026-05-14,10:00,Cup,Ash,Elm,Bind,13-9\n"
        "2026-05-14,11:05,,Elm,Ash,Haven,2-13\n2026-05-14,7 pm,,Ash,Elm,Lotus,13-1",
        {},
        ["Ash Elm Bind:13-9 Haven:13-2", "Ash Elm Lotus:13-1"],
    ),
    "two series an hour apart": (
        "date,team1,team2,score\n2026-05-14 10:00,Ash,Elm,2-0\n2026-05-14 11:30,Ash,Elm,0-2",
        {},
        ["Ash Elm W W", "Ash Elm L L"],
    ),
    "only the first map names the match": (
        "Date,Event,Home,Away,Map,Score\n2026-05-14,Cup,Ash,Elm,Bind,13-9\n,,,,Haven,13-2\n"
        "2026-05-15,Cup,Elm,Oak,Bind,3-13\n,,,,Lotus,13-6\n,,,,Split,13-7",
        {},
        ["Ash Elm Bind:13-9 Haven:13-2", "Elm Oak Bind:3-13 Lotus:13-6 Split:13-7"],
    ),
    "newest first": (
        "date,team1,team2,map,score\n2026-05-15,Ash,Oak,Bind,13-1\n2026-05-15,Elm,Oak,Bind,13-2\n"
        "2026-05-14,Ash,Elm,Lotus,13-3\n2026-05-14,Ash,Elm,Haven,13-4\n2026-05-14,Ash,Elm,Bind,5-13",
        {},
        ["Ash Elm Bind:5-13 Haven:13-4 Lotus:13-3", "Elm Oak Bind:13-2", "Ash Oak Bind:13-1"],
    ),
    "newest match first, with its maps in order": (
        "date,team1,team2,map,score\n2026-05-15,Elm,Oak,Bind,13-2\n"
        "2026-05-14,Ash,Elm,Bind,5-13\n2026-05-14,Ash,Elm,Haven,13-4\n2026-05-14,Ash,Elm,Lotus,13-3",
        {},
        ["Ash Elm Bind:5-13 Haven:13-4 Lotus:13-3", "Elm Oak Bind:13-2"],
    ),
    "a form with two scores for each map": (
        "Your school,Who did you play?,Game 1 map,Game 1 ours,Game 1 theirs,Game 2 map,Game 2 ours,"
        "Game 2 theirs\nAsh,Elm,Bind,13,9,Haven,13,4\nOak,Ash,Lotus,2,13,,,",
        {},
        ["Ash Elm Bind:13-9 Haven:13-4", "Oak Ash Lotus:2-13"],
    ),
    "a secretary's book": (
        "Wk,KO,Hosts,,Visitors,Maps,Home pts\n1,7.30pm,Ash,v,Elm,2 - 0,3\n1,8pm,Elm,v,Oak,0 - 2,0",
        {},
        ["Ash Elm W W", "Elm Oak L L"],
    ),
    "headers over the wrong columns": (
        "Team,Map,Opponent,Score\nAsh,Elm,Bind,13-4\nElm,Oak,Haven,2-13",
        {},
        ["Ash Elm Bind:13-4", "Elm Oak Haven:2-13"],
    ),
    "a bracket": (
        "Match,Seed,Team,Score,Seed,Team,Score\n1,1,Ash,2,4,Elm,0\n2,2,Oak,1,3,Yew,2",
        {},
        ["Ash Elm W W", "Oak Yew L W L"],
    ),
    "a coach's blocks": (
        "Day,Date,Block,Vs,Map,1st half,2nd half,Final\nMon,2026-03-02,18:00,Elm,Bind,7-5,6-3,13-8\n"
        ",,,,haven,4-8,3-5,7-13",
        ASH,
        ["Ash Elm Bind:13-8 Haven:7-13"],
    ),
    "a college's season": (
        "School,H/A,Result,Record\nat Elm College,A,W 2-0,1-0\nvs. Oak University,H,L 0-2,1-1",
        ASH,
        ["Ash Elm College W W", "Ash Oak University L L"],
    ),
    "fixtures": ("Week,Date,Home,Away,Venue\n1,2026-03-02,Ash,Elm,Hall", {}, ["Ash Elm"]),
    "the maps side by side": (
        "Home,Away,Result,Map 1,Score 1,Map 2,Score 2,Map 3,Score 3\n"
        "Ash,Elm,2-0,Bind,13-9,Haven,13-2,,\nElm,Oak,1-2,Bind,13-4,Lotus,6-13,Split,12-14",
        {},
        ["Ash Elm Bind:13-9 Haven:13-2", "Elm Oak Bind:13-4 Lotus:6-13 Split:12-14"],
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_read_by_its_cells(name):
    text, choices, expected = LAYOUTS[name]
    sheet = read(text, **choices)
    assert told(sheet) == expected
    assert not any(problem.skipped for problem in sheet.reading.problems)


@pytest.mark.parametrize(
    ("text", "choices", "answers"),
    [
        ("Gegner,Ergebnis\nElm,13-9\nOak,2-13", ASH, ["Ash Elm 13-9", f"Ash {UNNAMED} 13-9"]),
        ("Opponent,Wir,Sie\nElm,13,9\nOak,2,13", ASH, ["Ash Elm 13-9", "Ash Elm 9-13"]),
        ("Heim,Gast,Sieger\nAsh,Elm,Elm\nElm,Oak,Elm\nOak,Ash,Oak", {}, ["Ash Elm L"]),
        ("Datum,Sieger,Zweiter\n1.3.2026,Ash,Elm\n2.3.2026,Elm,Oak", {}, ["Ash Elm W", "Ash Elm"]),
        ("Home,Away,Result\nOak,Ash,W\nAsh,Elm,W\nYew,Ash,L", {}, ["Oak Ash L", "Oak Ash W"]),
    ],
)
def test_each_answer_that_a_question_offers_works(text, choices, answers):
    with pytest.raises(ChoiceError) as asked:
        read(text, **choices)
    offers = str(asked.value).partition("Settle it with ")[2].rstrip(".").split(" or with ")
    found = []
    for offer in offers:
        options = shlex.split(offer)
        given = list(zip(options[::2], options[1::2], strict=True))
        columns = dict(value.split("=") for option, value in given if option == "--column")
        team = {option[2:]: value for option, value in given if option == "--team"}
        found.append(told(read(text, columns=columns, **choices | team))[0])
    assert found == answers


def test_a_first_result_is_not_taken_for_the_header():
    with pytest.raises(SpikerateError, match="no header"):
        read("Ash,Elm,13,9\nElm,Oak,13,2\nOak,Ash,4,13")


def test_a_yes_or_no_under_an_unknown_header_is_not_the_result():
    with pytest.raises(ChoiceError, match="winner"):
        read("Home,Away,Streamed\nAsh,Elm,yes\nElm,Oak,no")


def test_opponents_that_are_never_teams_are_doubted_if_another_column_holds_teams():
    with pytest.raises(ChoiceError, match="--column team1=Team --column team2=Day"):
        read("Team,Opponent,Day,Score\nAsh,Sam,Elm,13-2\nElm,Kim,Oak,13-5\nOak,Sam,Ash,1-13")


def test_a_chosen_column_wins_whatever_its_cells():
    text = "You,Enemy,W/L\n13,9,W\n7,13,L"
    assert told(read(text, columns={"team1": "You", "team2": "Enemy"})) == ["13 9 W", "7 13 L"]


def test_lists_may_be_joined_by_commas_and_picks_given_in_words():
    text = 'team,opponent,score,pick,players1,acs1\nAsh,Elm,13-9,opponent pick,"a, b, c","1, 2, 3"'
    [played] = read(text).reading.series[0].maps
    assert [(b.player, b.acs) for b in played.box_scores] == [("a", 1), ("b", 2), ("c", 3)]
    assert played.picked_by == 2


def test_a_column_is_used_only_if_its_cells_were():
    sheet = read("team1,team2,score,pick,format,event\nAsh,Elm,13-9,coin toss,Swiss,")
    assert sheet.unused == ["pick", "format", "event"]


def test_unnamed_opponents_are_never_active_and_link_no_teams():
    logs = [read(f"date,score\n2026-05-0{n},13-{n}", team=t) for n, t in enumerate("AB", 1)]
    panel = panel_of(series for log in logs for series in log.reading.series)
    assert panel.series["team2"].nunique() == 2
    assert [panel.teams[t] for t in panel.standing.query("active").index] == ["A", "B"]


TEAMS = ("Ash", "Elm Esports", "Oak", "Yew 2", "Fir")
USUAL = {
    "date": "Date", "map": "Map", "one": "Team", "other": "Opponent", "won": "Rounds won",
    "lost": "Rounds lost", "score": "Score", "winner": "Winner", "player": "Player",
}  # fmt: skip
EXTRAS = {
    "week": lambda rng: rng.randint(1, 9),
    "viewers": lambda rng: rng.randint(100, 9000),
    "kills": lambda rng: rng.randint(5, 30),
    "caster": lambda rng: rng.choice(["Sam", "Kim", "Lee"]),
    "note": lambda rng: rng.choice(["", "", "close one", "late start"]),
    "streamed": lambda rng: rng.choice(["yes", "no"]),
    "length": lambda rng: f"{rng.randint(30, 59)}:{rng.randint(10, 59)}",
}


def random_sheet(rng):
    """Some maps, as (day, map, winner, loser, their rounds), and a sheet that holds them."""
    truth, rows = [], []
    shape = rng.choice(["map", "map", "team", "player"])
    for day in range(1, rng.randint(5, 12)):
        teams = rng.sample(TEAMS, 2)
        for name in rng.sample(["Bind", "Lotus", "Haven"], rng.randint(1, 2)):
            rounds = rng.sample(rng.choice([(13, rng.randrange(12)), (13, 7), (14, 12)]), 2)
            best = rounds.index(max(rounds))
            truth.append((day, name, teams[best], teams[1 - best], max(rounds), min(rounds)))
            for own in (0,) if shape == "map" else (0, 1):
                row = {"date": f"2026-03-{day:02}", "map": name, "winner": teams[best]}
                row |= {"one": teams[own], "other": teams[1 - own]}
                row |= {"won": rounds[own], "lost": rounds[1 - own]}
                row["score"] = "{won}-{lost}".format(**row)
                for seat in range(5 if shape == "player" else 1):
                    extras = {extra: make(rng) for extra, make in EXTRAS.items()}
                    rows.append(row | extras | {"player": f"{teams[own][:3]}{'vwxyz'[seat]}"})
    layouts = ("one other won lost", "one won lost other", "one won other lost", "one score other")
    columns = rng.choice(layouts).split()
    others = ["date", "map", *rng.sample([*EXTRAS, "winner"], rng.randrange(5))]
    for column in [*others, "player"] if shape == "player" else others:
        columns.insert(rng.randint(0, len(columns)), column)
    scrambled = rng.choice([0.3, 1])
    headers = [
        "".join(rng.sample("bcdfgjkqzäöж", 6)) if rng.random() < scrambled else USUAL.get(c, c)
        for c in columns
    ]
    lines = [[row[column] for column in columns] for row in rows[:: rng.choice([1, -1])]]
    text = io.StringIO()
    csv.writer(text, delimiter=rng.choice(",;\t")).writerows([headers, *lines])
    answers = {"one": "team1", "other": "team2", "won": "score1", "lost": "score2"}
    named = {answers.get(c, c): h for c, h in zip(columns, headers, strict=True) if c in USUAL}
    return sorted(truth), text.getvalue(), {"columns": named, "shape": shape}


def results(sheet):
    found = []
    for series in sheet.reading.series:
        for played in series.maps:
            s, m = (series, played) if played.winner == 1 else (series.swapped(), played.swapped())
            found.append((s.played_at.day, m.map_name, s.team1, s.team2, m.score1, m.score2))
    return sorted(found)


def test_a_random_sheet_gives_its_results_or_a_question_and_never_others():
    asked, seeds = 0, range(150)
    for seed in seeds:
        truth, text, answer = random_sheet(random.Random(seed))
        try:
            sheet = read(text)
        except ChoiceError as question:
            assert "--" in str(question), seed
            asked, sheet = asked + 1, read(text, **answer)
        assert results(sheet) == truth, (seed, text[:400], sheet.columns)
    assert asked < len(seeds) / 3
