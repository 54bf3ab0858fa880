"""What users stored with release 0.2 opens whole. Facts are exact, and forecasts may move a little."""

import csv
import gzip
import json
from pathlib import Path

import pytest
import time_machine

import spikerate
from spikerate.forecast.rosters.scenario import Roster, parse_scenario
from spikerate.forecast.tournament.file import parse_tournament
from spikerate.results.store import database, results

FOLDER = Path(__file__).with_name("0.2")
OPTIONS = ("--dataset", "club", "--json")


def text_of(name):
    return (FOLDER / name).read_text(encoding="utf-8")


ANSWERS = json.loads(text_of("answers.json"))
STORED = [json.loads(line) for line in text_of("stored.jsonl").splitlines()]
LEDGER = list(csv.DictReader(text_of("ledger.csv").removeprefix("\ufeff").splitlines()))
AS_OF = ANSWERS["as_of"]


@pytest.fixture(autouse=True)
def stored(home):
    (home / "data").mkdir(parents=True)
    file = home / "data" / "club.duckdb"
    file.write_bytes(gzip.decompress((FOLDER / "club.duckdb.gz").read_bytes()))
    with time_machine.travel(f"{AS_OF}T09:00Z"):
        yield file


def assert_holds(record, expected):
    """A record may have gained fields since."""
    for field, value in expected.items():
        found = getattr(record, field)
        if isinstance(value, list):
            for pair in zip(found, value, strict=True):
                assert_holds(*pair)
        else:
            assert (str(found) if field == "played_at" else found) == value, field


def assert_every_result_and_fixture_is_in(file):
    with database.reading(file) as connection:
        found = {series.series_id: series for series in results.read_series(connection)}
    assert len(found) == len(STORED)
    for expected in STORED:
        assert_holds(found[expected["series_id"]], {"maps": []} | expected)


def assert_every_entry_is_in(dataset):
    for entry, row in zip(spikerate.load(dataset).entries, LEDGER, strict=True):
        for field in row.keys() - {"winner", "graded", "waiting"}:
            value = getattr(entry, field)
            assert ("" if value is None else str(value)) == row[field], field


def test_the_dataset_opens_whole_and_reading_leaves_it_as_it_is(stored, cli):
    before, info = stored.read_bytes(), cli("info", *OPTIONS).json
    expected = dict(ANSWERS["info"])
    for found, change in zip(info["changes"], expected.pop("changes"), strict=True):
        assert found.items() >= change.items()
    assert info.items() >= expected.items()
    assert_every_result_and_fixture_is_in(stored)
    assert_every_entry_is_in("club")
    ratings = spikerate.load("club").ratings(method="quick", as_of=AS_OF).set_index("team")["mean"]
    assert ratings.to_dict() == pytest.approx(ANSWERS["ratings"], abs=0.1)
    assert stored.read_bytes() == before


def test_the_ledger_is_graded_as_it_was(cli):
    ledger = cli("ledger", *OPTIONS).json
    assert {key: ledger[key] for key in ANSWERS["ledger"]} == pytest.approx(ANSWERS["ledger"])
    for entry, row in zip(ledger["entries"], LEDGER, strict=True):
        for field in ("winner", "graded", "waiting"):
            assert str("" if entry[field] is None else entry[field]) == row[field]


def test_the_ledger_file_is_restored_with_its_scrims_and_adds_nothing_to_its_own_dataset(cli):
    restore = ("ledger", "--restore", FOLDER / "ledger.csv", "--json", "--dataset")
    assert cli(*restore, "club").json["restored"] == 0
    assert cli(*restore, "new").json["restored"] == len(LEDGER)
    assert_every_entry_is_in("club")
    assert_every_entry_is_in("new")


@pytest.mark.parametrize(("number", "expected"), ANSWERS["undo"].items())
def test_each_change_can_be_undone_and_redone(stored, cli, number, expected):
    undone = cli("undo", number, *OPTIONS).json
    found = spikerate.load("club").info() | {
        key: sorted(undone[key]) for key in ("removed", "restored")
    }
    assert {key: found[key] for key in expected} == expected
    assert cli("redo", *OPTIONS).json["number"] == int(number)
    assert_every_result_and_fixture_is_in(stored)
    assert_every_entry_is_in("club")


def test_the_change_that_was_undone_can_be_redone(cli):
    assert cli("redo", *OPTIONS).json.items() >= ANSWERS["redo"].items()
    maps = spikerate.load("club").info()["maps"]
    assert maps == ANSWERS["info"]["maps"] + len(ANSWERS["redo"]["restored"])


def test_the_same_sheet_again_adds_nothing_and_keeps_the_edit(stored):
    assert spikerate.import_results(FOLDER / "league.csv", "club").added == 0
    with database.reading(stored) as connection:
        found = {series.series_id: series for series in results.read_series(connection)}
    for expected in STORED:
        scores = [(each.score1, each.score2) for each in found[expected["series_id"]].maps]
        assert scores == [(each["score1"], each["score2"]) for each in expected.get("maps", [])]


def test_the_fit_is_listed_and_no_forecast_rests_on_it():
    club = spikerate.load("club")
    [(_, fit)] = club.fits.values()
    assert club.predict(*club.panel.teams[:2], layers=fit.layers).method == "quick"
    assert_holds(fit, {key: ANSWERS["fit"][key] for key in ("method", "draws")})
    assert fit.layers == ANSWERS["fit"]["layers"]


def test_the_roster_file_gives_the_same_line_ups(cli):
    assert parse_scenario(text_of("rosters.toml")).rosters == (
        Roster("Wrens", ("wr1", "wr2", "wr3", "he1", "kö2")),
        Roster("Harbour Five", ("ot5", "ba1", "ly2", "a rookie"), "North"),
    )
    rosters = ("--rosters", FOLDER / "rosters.toml", "--as-of", AS_OF)
    found = cli("predict", "Wrens", "Harbour Five", *rosters, *OPTIONS).json
    assert found["models"]["bayes"]["p"] == pytest.approx(ANSWERS["with_rosters"]["p"], abs=0.05)
    assert len(found["rosters"]["notes"]) == ANSWERS["with_rosters"]["notes"]


def test_the_tournament_file_keeps_its_results_and_picks(cli):
    cup = parse_tournament(text_of("cup.toml"))
    assert [(each.winner, each.loser, each.maps, each.rounds) for each in cup.results] == [
        ("Wrens", "Otters", (2, 1), (35, 30)),
        ("Köln Moths", "Herons", (2, 0), None),
    ]
    assert [pick.winner for pick in cup.picks] == ["Wrens", "Herons", "Herons"]
    found = cli("simulate", FOLDER / "cup.toml", "--pickem", "--as-of", AS_OF, *OPTIONS).json
    chances = {team["team"]: team["p_win"] for team in found["teams"]}
    assert chances == pytest.approx(ANSWERS["title_chances"], abs=0.05)
    assert (found["scored"], found["pick_notes"]) == (ANSWERS["scored"], [])
    for saved in (0, 1, -1):
        assert found["picks"][saved].items() >= ANSWERS["picks"][saved].items()
