import json
import re
from datetime import UTC, datetime
from itertools import pairwise
from urllib.parse import urlencode, urlsplit

import numpy as np
import pytest
import time_machine
from selectolax.lexbor import LexborHTMLParser

import browsing
import spikerate
from spikerate.forecast.match.prediction import every_pairing
from spikerate.present.site import contents
from spikerate.present.site.folder import write_site
from spikerate.present.site.pages import file_name

TAG = "</script><img src=x>"
NAMES = ["../x", "CON", TAG, '{{ 7 }} & "Co"', "東京", "大阪"]


def sheet(weeks):
    """A ring in which the earlier name wins, and a last week that is still to be played."""
    rows = ["date,map,team1,team2,score1,score2,event,kind"]
    for week in range(weeks + 1):
        for a, b in pairwise(f'"{name.replace(chr(34), chr(34) * 2)}"' for name in NAMES):
            played = (
                f"{('Bind', 'Lotus')[week % 2]},{a},{b},13,5" if week < weeks else f",{a},{b},,"
            )
            rows.append(f"2026-01-{1 + 5 * week:02} 18:00,{played},<img src=y> Cup,official")
    rows.append("2026-01-02 18:00,Bind,CON,東京,13,1,Secret practice,scrim")
    rows.append("2026-01-30 18:00,,CON,大阪,,,Secret practice,scrim")
    return "\n".join(rows)


@pytest.fixture(scope="module")
def cup(tmp_path_factory):
    """The dataset, and the folder that it was published to."""
    folder = tmp_path_factory.mktemp("cup")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPIKERATE_HOME", str(folder))
        for weeks in (3, 4):
            with time_machine.travel(datetime(2026, 1, 5 * weeks - 1, tzinfo=UTC)):
                (folder / "cup.csv").write_text(sheet(weeks), encoding="utf-8")
                spikerate.import_results(folder / "cup.csv", update=True)
        with time_machine.travel(datetime(2026, 1, 19, tzinfo=UTC)):
            spikerate.load("cup").publish(folder / "site", title=TAG)
            dataset = spikerate.load("cup", official=True)
    return dataset, folder / "site"


def read(path):
    return LexborHTMLParser(path.read_text(encoding="utf-8"))


def texts(path, selector):
    return [node.text().strip() for node in read(path).css(selector)]


def test_every_link_stays_in_the_site_and_names_stay_text(cup):
    _, site = cup
    pages = list(site.rglob("*.html"))
    assert len(pages) == 5 + len(NAMES) + 1
    for page in pages:
        tree = read(page)
        assert not tree.css("img") and texts(page, ".brand") == [TAG]
        assert "imported results to 16 Jan 2026" in tree.css("body > footer")[0].text()
        assert "Secret" not in tree.html, "scrims are private"
        for node in tree.css("[href]:not([rel=icon]), [src]"):
            link = urlsplit(node.attributes.get("href") or node.attributes["src"])
            target = (page.parent / link.path).resolve()
            assert not link.netloc and target.is_file() and target.is_relative_to(site.resolve())
    assert {texts(page, "h1")[0] for page in site.glob("teams/*")} == set(NAMES)


def test_file_names_are_safe_and_distinct_on_every_system():
    names = [*NAMES, "KRÜ", "KRU", "kru", "index", "nul.txt", "a" * 300, "a" * 301, ".."]
    files = {file_name(name) for name in names}
    assert len(files) == len(names)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9-]{8,60}\.html", file) for file in files)


def test_the_pages_show_the_librarys_figures(cup):
    dataset, site = cup
    ratings = dataset.ratings(as_of="2026-01-19").sort_values("active_rank")
    assert texts(site / "rankings.html", "td bdi") == ratings["team"].tolist()
    assert texts(site / "rankings.html", "td.is-strong") == [f"{p:.1%}" for p in ratings["chance"]]
    p = dataset.predict(*NAMES[:2], best_of=1, as_of="2026-01-21").bayes.p
    upcoming = read(site / "index.html").css(".match:has(.open)")
    card = next(card for card in upcoming if NAMES[0] in card.text())
    assert [b.text() for b in card.css(".odds > :not(.bar)")] == [f"{p:.0%}", f"{1 - p:.0%}"]
    assert "4–0" in texts(site / "events" / file_name("<img src=y> Cup"), "td.is-strong")
    graded = dataset.ledger().graded
    right = ((graded["p"] > 0.5) == graded["won"]).sum()
    assert f"the favourite won {right} of 5," in texts(site / "track-record.html", "main")[0]


def test_every_pairing_is_what_predict_gives(small):
    forecaster, teams = small.forecaster("all"), np.array([9, 2, 5])
    pool = small.panel.map_pool[:2]
    occasions = [{"best_of": 5}, *({"map_name": small.panel.map_names[m]} for m in pool)]
    table = every_pairing(forecaster, teams, [5], pool)
    for row, pair in zip(table, [(2, 9), (5, 9), (5, 2)], strict=True):
        for found, occasion in zip(row, occasions, strict=True):
            said = small.predict(*(small.panel.teams[t] for t in pair), layers="all", **occasion)
            assert found == pytest.approx(list(vars(said.bayes).values()), abs=1e-6)


def test_the_picker_works_from_a_file(cup, browser):
    dataset, site = cup
    page, asked = browsing.new_page(browser, 390, 800), []
    page.on("request", lambda request: asked.append(request.url))

    def shows(team1, team2, **occasion):
        said = dataset.predict(team1, team2, as_of="2026-01-19", **occasion).bayes
        browsing.expect(page.locator("#team1-chance")).to_have_text(f"{said.p:.0%}", timeout=9000)
        assert [page.input_value("#team1"), page.input_value("#team2")] == [team1, team2]
        low, high = (said.low, said.high) if said.p > 0.5 else (1 - said.high, 1 - said.low)
        assert f"between {low:.0%} and {high:.0%}" in page.inner_text("#range")

    chosen = urlencode({"team1": TAG, "team2": NAMES[3], "best_of": 5})
    page.goto(f"{(site / 'head-to-head.html').as_uri()}#{chosen}")
    shows(TAG, NAMES[3], best_of=5)
    page.select_option("#team2", "大阪")
    page.get_by_role("button", name="Lotus").click()
    page.click("#swap")
    page.reload()
    shows("大阪", TAG, map_name="Lotus")
    page.go_back()
    shows(TAG, "大阪", map_name="Lotus")
    page.evaluate("location.hash = 'team1=Gone'")
    browsing.expect(page.locator("#warning")).to_contain_text("no forecast for “Gone”")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert all(url.startswith("file:") for url in asked)
    page.context.close()


def test_an_undated_league_is_published_within_the_limits(write, cli, tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "MOST_TEAMS", 3)
    monkeypatch.setattr(contents, "MOST_IN_PICKER", 2)
    spikerate.import_results(
        write("pub.csv", "team1,team2,winner\nA,B,A\nA,C,A\nB,C,B\nC,D,C\nA,B,A")
    )
    site = tmp_path / "new" / "site"
    found = cli("publish", site, "--dataset", "pub", "--json").json
    assert sorted(found["files"]) == sorted(str(p) for p in site.rglob("*") if p.is_file())
    assert "best 3 of the 4 active teams" in found["notes"][0]
    assert len(list(site.glob("teams/*"))) == 3
    assert len(json.loads(texts(site / "head-to-head.html", "#chances")[0])["teams"]) == 2
    assert "No forecast can be scored" in texts(site / "track-record.html", ".lead")[0]
    assert not texts(site / "index.html", ".simulated")


def test_publishing_again_touches_only_our_files(tmp_path):
    write_site(tmp_path, {"index.html": "1", "teams/a.html": "1", "teams/b.html": "1"})
    theirs = {
        "CNAME": b"x",
        "teams/mine.html": b"x",
        "teams/copy.html": (tmp_path / "teams/b.html").read_bytes(),
    }
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    done = write_site(tmp_path, {"index.html": "2", "teams/a.html": "2"})
    assert done.removed == (tmp_path / "teams/b.html",) and not done.removed[0].exists()
    assert {name: (tmp_path / name).read_bytes() for name in theirs} == theirs

    for taken in ("teams/mine.html", "CNAME/index.html"):
        with pytest.raises(spikerate.SpikerateError, match="publish to another folder"):
            write_site(tmp_path, {"index.html": "3", taken: "3"})
    assert [(tmp_path / name).read_bytes()[-1:] for name in ("index.html", "teams/a.html")] == [
        b"2"
    ] * 2
