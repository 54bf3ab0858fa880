"""What users stored with a release opens whole."""

import gzip
import json
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
import time_machine

import spikerate
from spikerate.forecast.match.veto import Veto, VetoOutlook
from spikerate.forecast.rosters.transfers import five_of
from spikerate.inference.tuning import tuned_hierarchy
from spikerate.model.layers import DEFAULT, usable
from spikerate.model.settings import tunable
from visiting import chances_of, lead_of, opened, opened_at, warnings_of

FOLDER = Path(__file__).with_name("0.1")
ANSWERS = json.loads((FOLDER / "answers.json").read_text(encoding="utf-8"))
AS_RELEASED = {"Giants": "GIANTX", "Talon": "FULL SENSE"}
"""That release gave these amateur teams the names of pro teams."""
THEN = time_machine.travel("2026-04-05 12:00 +0000")
"""That release forecast for the day after the last result."""
OPTIONS = ("--dataset", "league", "--json")


@pytest.fixture(autouse=True)
def stored(home):
    (home / "data").mkdir(parents=True)
    file = home / "data" / "league.duckdb"
    file.write_bytes(gzip.decompress((FOLDER / "league.duckdb.gz").read_bytes()))
    return file


def tuned_as_released():
    """That release tuned on every result, where today's waits for a renewal."""
    league = spikerate.load("league")
    layers = usable(league.panel, DEFAULT)
    tuned = tuned_hierarchy(league.panel, layers)
    return league.with_priors({name: tuned[name] for name in tunable(layers)})


@THEN
def test_the_dataset_opens_whole_and_reading_leaves_it_as_it_is(stored, cli):
    before, info = stored.read_bytes(), cli("info", *OPTIONS).json
    expected = dict(ANSWERS["info"])
    for found, change in zip(info["changes"], expected.pop("changes"), strict=True):
        assert found.items() >= change.items()
    assert info.items() >= expected.items()
    ratings = tuned_as_released().ratings(method="quick").set_index("team")["mean"]
    assert ratings.rename(AS_RELEASED).to_dict() == pytest.approx(ANSWERS["ratings"], abs=1e-4)
    assert stored.read_bytes() == before


def test_each_change_can_be_undone(cli):
    def held():
        info = spikerate.load("league").info()
        return info["maps"], info["teams"]

    assert cli("undo", *OPTIONS).json["merged_into"] == "Otters"
    assert held() == (38, 7)
    assert cli("undo", *OPTIONS).json["name"] == "week-5.csv"
    assert held() == (22, 6)


def test_an_old_import_keeps_the_maps_that_a_new_one_holds_and_can_be_redone(cli):
    spikerate.import_results(FOLDER / "week-6.csv", "league")
    assert cli("undo", 1, *OPTIONS).json["removed"] == []
    assert len(cli("undo", 4, *OPTIONS).json["removed"]) == 22 + 7
    cli("redo", *OPTIONS)
    assert spikerate.load("league").info()["maps"] == 45


def test_the_next_weeks_sheet_adds_only_that_week():
    done = spikerate.import_results(FOLDER / "week-6.csv", "league")
    assert (done.added, done.repeated) == (7, 38)
    assert spikerate.load("league").info()["teams"] == 6


def test_the_fit_is_listed_and_is_made_again_if_it_is_stale():
    league = spikerate.load("league")
    [(_, fit)] = league.fits.values()
    assert (fit.method, fit.layers) == ("svi", ["region", "time"])
    quick, fitted = (
        league.predict("Otters", "Wrens", layers=fit.layers, method=method)
        for method in ("quick", "svi")
    )
    assert fitted.method == "svi"
    assert fitted.bayes.p == pytest.approx(quick.bayes.p, abs=0.03)


@THEN
def test_the_tournament_file_gives_the_same_odds_until_its_result_is_learned(monkeypatch):
    def odds():
        return tuned_as_released().simulate(FOLDER / "cup.toml").set_index("team")["p_win"]

    then, now = ANSWERS["title_chances"], odds()
    assert now["Wrens"] > then["Wrens"] + 0.01 and now["Otters"] < then["Otters"] - 0.01
    monkeypatch.setattr("spikerate.forecast.tournament.odds.updated", lambda draws, *_: draws)
    assert odds().to_dict() == pytest.approx(then, abs=0.01)


@THEN
def test_the_head_to_head_address_names_the_labels_that_it_cannot_read():
    page = opened_at(ANSWERS["addresses"]["head_to_head"])
    assert "Unknown team 'Köln Moths · Koln Moths'. Nearest names: Köln Moths" in warnings_of(page)
    assert "Unknown team 'GIANTX · GX, Giants Gaming'" in warnings_of(page)


@THEN
def test_the_head_to_head_address_asks_the_same_question_after_the_upgrade_steps():
    league = spikerate.load("league")
    panel, query = league.panel, parse_qs(urlsplit(ANSWERS["addresses"]["head_to_head"]).query)
    teams = panel.find_team("Köln Moths"), panel.find_team("GIANTX")
    five = ["ot1" if name == "kö1" else name for name in five_of(league.forecaster(), teams[0])]
    query |= {key: query[key][0].split(" · ")[0] for key in ("team1", "team2")}
    rosters = f'[teams."Köln Moths"]\nplayers = {json.dumps(five)}'
    page = opened("head_to_head", **query, rosters=rosters, part=query["detail"])
    layers = [layer for layer in DEFAULT if layer != "map"]
    forecaster = league.forecaster(layers, rosters={"Köln Moths": five})
    taken = tuple(map(panel.find_map, ["Bind", "Lotus", "Haven"]))
    veto = Veto(panel.map_pool, best_of=5, opener=1, taken=taken)
    chance = VetoOutlook(forecaster, *teams, veto).prediction().bayes.p
    assert chances_of(page)[0] == f"{chance:.1%}"
    assert chance == pytest.approx(ANSWERS["head_to_head_chance"], abs=0.05)  # the model may change
    assert any("Giants bans Bind" in text.value for text in page.caption)
    assert page.session_state["part"] == "Scores"
    assert not page.warning


def test_the_tournament_address_gives_its_files_odds():
    page = opened_at(ANSWERS["addresses"]["tournament"])
    odds = spikerate.load("league").simulate(FOLDER / "cup.toml")
    assert page.dataframe[0].value["team"].tolist() == odds["team"].tolist()
    assert f"{odds['p_win'][0]:.0%}" in lead_of(page)
    assert not page.warning
