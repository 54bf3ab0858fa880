"""A league's season on its site and in an image, from before the first match."""

import json
from datetime import UTC, datetime
from itertools import combinations

import pytest
import time_machine
from selectolax.lexbor import LexborHTMLParser

import spikerate
from spikerate.present.site.pages import team_page

TEAMS = ["Ants", "Bees", "<i>Cats", "Dogs"]
RULES = f'name = "Cup"\n[[events]]\nformat = "round-robin"\nteams = {json.dumps(TEAMS)}\n'


@pytest.fixture(autouse=True)
def _january():
    with time_machine.travel(datetime(2026, 1, 12, tzinfo=UTC), tick=False):
        yield


@pytest.fixture
def league(write):
    """The first of each pair wins. `played` of the six series are over."""

    def made(played, *more, name="cup"):
        rows = ["date,map,team1,team2,score1,score2,event,kind", *more]
        for number, (a, b) in enumerate(combinations(TEAMS, 2)):
            over = f"0{number + 1},{('Bind', 'Lotus')[number % 2]},{a},{b},13,5"
            rows.append(f"2026-01-{over if number < played else f'2{number},,{a},{b},,'},Cup,")
        spikerate.import_results(write(f"{name}.csv", "\n".join(rows)), name)
        spikerate.keep_season(name, write("cup.toml", RULES))
        return spikerate.load(name)

    return made


def texts(path, selector):
    found = LexborHTMLParser(path.read_text(encoding="utf-8")).css(selector)
    return [node.text().strip() for node in found]


@pytest.mark.parametrize("played", [0, 2])
def test_the_site_and_the_image_show_the_seasons_chances(league, tmp_path, played):
    dataset, site = league(played), tmp_path / "site"
    assert dataset.publish(site).notes == ()
    chances = dataset.season().chances.iloc[:, -1].map("{:.0%}".format).to_dict()
    names = texts(site / "season.html", "tr:has(.is-odds) bdi")
    figures = texts(site / "season.html", "td.is-odds:last-child b")
    assert dict(zip(names, figures, strict=True)) == chances
    for team in TEAMS[:3] if played else ():
        assert texts(site / team_page(team), ".chances .value")[-1] == chances[team]
    assert "Season" in texts(site / "index.html", "nav a")
    assert {*TEAMS, *figures} <= set(dataset.season_image().words)


def test_a_league_of_fixtures_alone_is_published_with_no_rankings(league, tmp_path):
    league(0)
    spikerate.keep_season("cup", None)
    spikerate.load("cup").publish(site := tmp_path / "site")
    assert texts(site / "index.html", "nav a") == ["Matches", "Events"]
    assert len(texts(site / "index.html", ".match")) == 6
    for page in site.rglob("*.html"):
        for link in LexborHTMLParser(page.read_text("utf-8")).css("a[href]"):
            assert (page.parent / link.attributes["href"]).is_file()


def test_scrims_change_no_byte_of_it(league, tmp_path):
    scrim = "2026-01-05,Bind,Dogs,Ants,13,0,Practice,scrim"
    plain, practised = league(2), league(2, scrim, name="other")
    assert not plain.season().chances.equals(practised.season().chances)
    sites = [each.publish(tmp_path / each.name, title="Cup").files for each in (plain, practised)]
    assert [file.read_bytes() for file in sites[0]] == [file.read_bytes() for file in sites[1]]


def test_the_page_goes_with_the_rules(league, tmp_path):
    league(2).publish(site := tmp_path / "site")
    spikerate.keep_season("cup", None)
    assert spikerate.load("cup").publish(site).removed == (site / "season.html",)
    assert not any("season.html" in page.read_text("utf-8") for page in site.rglob("*.html"))


def test_a_pool_of_ones_own_is_used_throughout(league, cli, tmp_path):
    league(4)
    site = tmp_path / "site"
    assert cli("publish", site, "--dataset", "cup", "--pool", "lotus,Summit").status == 0
    assert json.loads(texts(site / "head-to-head.html", "#chances")[0])["maps"] == [
        "Lotus",
        "Summit",
    ]
    (aside,) = texts(site / team_page("Ants"), "aside")
    assert "Summit, which no one had played" in aside and "Bind" not in aside
    ran = cli("publish", tmp_path / "no", "--dataset", "cup", "--pool", "Lotsu,Bind")
    assert "Did you mean Lotus?" in ran.err and not (tmp_path / "no").exists()
