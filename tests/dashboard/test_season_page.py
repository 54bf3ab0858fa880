"""The Season page, on a season that the address holds."""

import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest

import spikerate
from spikerate.dashboard import selection
from spikerate.forecast.season.file import parse_season
from visiting import followed, lead_of, opened, warnings_of

RESULTS = """date,event,team1,team2,score1,score2
2025-01-05,Warm-up,Ants,Bees,13,5
2025-01-06,Warm-up,<b>Cats,Dogs,13,9
2025-03-01,Spring,Ants,Dogs,13,2
2025-03-09,Spring,Bees,<b>Cats,13,11
"""
SEASON = """name = "Zoo"
goals = [
    { id = "final", label = "Final", event = "cup", top = 2 },
    { id = "title", label = "Title", event = "cup", top = 1 },
]
[[events]]
id = "cup"
name = "Spring"
format = "single-elimination"
best_of = 1
teams = ["Ants", "Bees", "<b>Cats", "Dogs"]
"""


def packed(text):
    return selection.SEASON_FILE.form.write(parse_season(text))[0]


@pytest.fixture
def zoo(kept, write):
    return kept("zoo", lambda: spikerate.import_results(write("zoo.csv", RESULTS)))


def bodies(test):
    return "".join(each.proto.body for each in test.get("html"))


def cells(test):
    """Each team's chances, as they read."""
    found = {}
    for row in re.findall(r"<tr.*?</tr>", bodies(test), re.DOTALL):
        if odds := re.findall(r'<td class="[^"]*is-odds.*?</td>', row):
            name = html.unescape(re.search("<bdi>(.*?)</bdi>", row)[1])
            found[name] = [html.unescape(re.sub("<.*?>", "", cell)) for cell in odds]
    return found


def cards(test):
    return [html.unescape(value) for value in re.findall(r'"value">(.*?)</div>', bodies(test))]


def test_the_table_has_the_librarys_chances_and_the_weeks_change(zoo, write):
    file = write("zoo.toml", SEASON)
    now, then = (zoo.season(file, as_of=day).chances for day in ("2025-03-10", "2025-03-03"))
    shown = cells(opened("season", season_file=packed(SEASON), as_of="2025-03-10"))
    change = round(100 * (now["title"] - then["title"])["Bees"])
    assert shown["Bees"][1] == f"{now['title']['Bees']:.0%} ▲{change}"
    assert shown["Ants"][0] == "Through"
    assert shown["Dogs"] == ["Out", "Out"]
    assert shown["<b>Cats"][0].startswith("Out ▼")


def test_a_row_opens_its_team_and_the_team_page_agrees(zoo):
    table = opened("season", season_file=packed(SEASON), as_of="2025-03-03")
    link = html.unescape(re.search(r'href="([^"]*season_team=Bees)"', bodies(table))[1])
    test = opened("season", **parse_qs(urlsplit(link).query))
    figures = [cell.split()[0] for cell in cells(table)["Bees"]]
    assert f"chance to reach <b>Final</b> is <b>{figures[0]}</b>" in lead_of(test)
    assert cards(test) == figures
    assert len(test.get("plotly_chart")) == 1
    assert "Bees beats &lt;b&gt;Cats" in bodies(test)
    test.query_params["team"] = "Bees"
    assert cards(followed(test.run(), "team"))[-2:] == figures


def test_rosters_show_before_and_after(small):
    first, second = small.ratings()["team"][:2]
    season = f'[[events]]\nname = "Next"\nformat = "single-elimination"\nteams = {[first, second]}'
    query = {"season_file": packed(season)}
    before = cells(opened("season", **query))[first][-1]
    rosters = f'[teams."{first}"]\nplayers = ["v", "w", "x", "y", "z"]'
    was, now = cells(opened("season", rosters=rosters, **query))[first][-1].split(" → ")
    assert was == before
    assert int(now[:-1]) < int(was[:-1])


@pytest.mark.parametrize("damaged", [packed(SEASON)[:-9], "é", "AAAA"])
def test_a_damaged_file_in_the_address_is_refused(zoo, damaged):
    assert "cut short or damaged" in warnings_of(opened("season", season_file=damaged))


def test_a_team_with_no_part_is_refused_and_the_table_stays(zoo):
    test = opened("season", season_file=packed(SEASON), season_team="Emus")
    assert "Emus has no part in Zoo" in warnings_of(test)
    assert len(cells(test)) == 4


def test_picking_a_season_drops_a_date_outside_it(zoo):
    test = opened("season", season_file=packed(SEASON), as_of="2025-03-03")
    test.selectbox(key="season").select("VCT 2027").run()
    assert "as_of" not in test.query_params
    assert "Masters Seoul" in lead_of(test)
    assert "Zoo" in lead_of(test.selectbox(key="season").select("Zoo (your file)").run())
