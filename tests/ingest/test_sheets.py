import pytest

import spikerate
from spikerate import SpikerateError
from spikerate.ingest.imports import stored_series
from spikerate.ingest.sheets import export_results

HEADER = "date,map,team1,team2,score1,score2\n"


def test_an_import_tells_what_it_understood(write, cli):
    file = write(
        "s.csv", "date,team1,team2,score\n2025-05-14,Ash,Elm,1-2\n2025-05-15,Oak,Ash,2-0\n"
    )
    assert "Understood 5 maps in 2 series, with 3 teams." in cli("import", file, "--dry-run").out
    done = cli("import", file, "--json").json
    told = ["Ash lost to Elm 1-2, 14 May 2025.", "Oak beat Ash 2-0, 15 May 2025."]
    assert (done["series"], done["first_results"]) == (2, told)


def test_an_unnamed_opponent_is_not_ranked(write, cli):
    file = write("log.csv", "Date,Map,You,Enemy\n2025-05-14,Bind,13,9\n2025-05-14,Haven,7,13\n")
    assert "Ash beat an unnamed opponent 13-9 on Bind" in cli("import", file, "--team", "Ash").out
    assert spikerate.import_results(file)[1:4] == (0, 2, 2)
    assert "Unnamed" not in cli("ratings", "--dataset", "log").out
    [rating] = spikerate.load("log").model().ratings().to_dict("records")
    assert rating["low"] < rating["mean"] < rating["high"]
    info = spikerate.load("log").info()
    assert (info["series"], info["teams"]) == (2, 1)


def test_importing_twice_adds_nothing_but_two_real_maps_both_count(write):
    rows = HEADER + "2025-01-01,Bind,A,B,13,7\n" * 2
    assert spikerate.import_results(write("s.csv", rows))[1:3] == (2, 0)
    assert spikerate.import_results(write("s.csv", rows))[1:3] == (0, 2)
    assert spikerate.import_results(write("s.csv", rows + "2025-01-01,Bind,b,a,7,13\n"))[1:3] == (
        1,
        2,
    )


@pytest.mark.parametrize(
    ("row", "message", "skipped"),
    [
        ("2025-01-02,Bind,A,B,12,12", "tie", True),
        ("2025-01-02,Bind,A,a,13,5", "against itself", True),
        ("2025-01-02,Bind,TBD,B,13,5", "TBD", True),
        ("2025-01-02,Bind,A,B,x,5", "score1 is 'x'", True),
        ("2025-01-02,Bind,A,B,13,", "no result", True),
        ("soon,Bind,A,B,13,5", "not a date", True),
        ("2025-01-02,Bind,A,B,13,12", "only its winner counts", False),
        ("2025-01-02,Bind,A,B,1,0", "only its winner counts", False),
    ],
)
def test_a_bad_row_is_listed_with_its_number(write, row, message, skipped):
    done = spikerate.import_results(write("s.csv", f"{HEADER}2025-01-01,Bind,A,B,13,7\n{row}\n"))
    [problem] = done.problems
    assert (problem.where, problem.skipped, done.added) == ("Row 3", skipped, 2 - skipped)
    assert message in problem.message
    assert spikerate.load("s").panel.maps["score1"].notna().sum() == 1


def test_a_missing_column_names_the_flag_that_settles_it(write, cli):
    file = write("s.csv", "Ours,Enemy side,winner\nA,B,B\n")
    refused = cli("import", file)
    assert refused.status == 2
    assert "--column team" in refused.err
    columns = ["--column", "team1=Ours", "--column", "team2=enemy side"]
    assert cli("import", file, *columns, "--dry-run", "--json").json["added"] == 1
    assert cli("info", "--dataset", "s").status == 2


def test_without_dates_time_and_backtests_are_off_and_say_why(write, cli):
    spikerate.import_results(write("s.csv", "team1,team2,winner\nA,B,A\nB,C,B\n"))
    predicted = cli("predict", "A", "C", "--layers", "time", "--dataset", "s", "--json")
    assert predicted.json["layers"] == []
    assert predicted.json["models"]["bayes"]["p"] > 0.5
    assert "no dates" in predicted.err
    assert "no dates" in cli("backtest", "--from", "2025-01-01", "--dataset", "s").err
    with pytest.raises(SpikerateError, match="new dataset"):
        spikerate.import_results(write("t.csv", HEADER + "2025-01-01,Bind,A,B,13,7"), "s")


def test_an_export_gives_back_every_record(small, cli, tmp_path):
    cli("export", tmp_path / "copy.csv", "--dataset", "small")
    assert spikerate.import_results(tmp_path / "copy.csv").problems == []
    copied = [series._replace(source=None) for series in stored_series(spikerate.load("copy").path)]
    assert copied == stored_series(small.path)


def test_real_and_simulated_results_never_mix(write, cli):
    file = write("demo.csv", HEADER + "2025-01-01,Bind,A,B,13,7")
    assert cli("import", file, "--dataset", "demo").status == 2
    assert cli("import", file, "--json").json["dataset"] == "demo-import"
    assert cli("refresh", "--source", "demo", "--dataset", "demo-import").status == 2
    assert cli("refresh", "--source", "snapshot", "--dataset", "demo").status == 2


def test_an_import_says_how_it_read_the_file(write, cli):
    file = write("s.csv", "Day,Match,Result,Notes\n2025-01-01,A vs B,2-1,close\n")
    printed = cli("import", file, "--dry-run").out
    assert "one row per series" in printed
    assert "date=Day, teams=Match, score=Result" in printed
    assert "Not used: Notes." in printed
    done = cli("import", file, "--shape", "map", "--json").json
    assert (done["shape"], done["added"], done["unused"]) == ("map", 1, ["Notes"])
    assert done["columns"] == {"date": "Day", "teams": "Match", "score": "Result"}
    again = cli("import", file, "--json").json
    assert (again["shape"], again["added"]) == ("map", 0)


def test_an_export_keeps_scrims_draws_and_fixtures(write, tmp_path):
    rows = (
        "date,type,team1,team2,score\n2025-01-01,Scrim,A,B,12-12\n2025-01-01,Scrim,A,B,8-16\n"
        "2025-01-01,League,A,B,13-5\n2025-02-01,League,b,C,\n"
    )
    spikerate.import_results(write("s.csv", rows))
    assert export_results(spikerate.load("s"), tmp_path / "copy.csv") == 3
    assert spikerate.import_results(tmp_path / "copy.csv").problems == []
    copied = stored_series(spikerate.load("copy").path)
    assert [(s.team1, s.kind, [m.winner for m in s.maps]) for s in copied] == [
        ("A", "scrim", [0, 2]),
        ("A", None, [1]),
        ("B", None, []),
    ]
