"""Which tabs of a workbook `import` and `games` read, and what they say of them."""

from datetime import date

import pytest

import spikerate
from spikerate import SpikerateError
from spikerate.games import read_games
from tests.support.workbooks import FORMULA, WRITERS, xlsx

HEAD = ["Date", "Team 1", "Team 2", "Map", "Score 1", "Score 2"]
MAY = [date(2026, 5, day) for day in range(1, 20)]
WEEK = [HEAD, [MAY[0], "Elks", "Pikes", "Bind", 13, 4], [MAY[0], "Elks", "Pikes", "Lotus", 13, 9]]
LEAGUE = {
    "Table": [["Team", "Played", "Won", "Lost", "Points"], ["Elks", 2, 2, 0, 6], ["Pikes", 1, 0, 1, 0]],
    "Week 1": WEEK,
    "Week 2": [["Day", "Home", "Away", "Map", "Result"], [MAY[7], "Wasps", "Elks", "Split", "7-13"]],
    "Rosters": [["Team", "Player"], ["Elks", "ana"], ["Elks", "bo"], ["Pikes", "cy"]],
    "Fixtures": [["Date", "Home", "Away"], [MAY[0], "Pikes", "Elks"], [date(2099, 1, 1), "Pikes", "Wasps"]],
}  # fmt: skip


@pytest.fixture
def book(tmp_path):
    def saved(tabs, write=xlsx):
        file = tmp_path / "league.xlsx"
        file.write_bytes(write(tabs))
        return file

    return saved


def tried(file, **options):
    return spikerate.import_results(file, dry_run=True, **options)


@pytest.mark.parametrize("write", WRITERS)
def test_every_tab_of_results_or_fixtures_is_read(book, write):
    done = tried(book(LEAGUE, write))
    assert (done.added, done.fixtures, done.problems) == (3, 1, [])
    read = {tab.name: tab.read for tab in done.sheets if tab.read}
    assert read == {"Week 1": "2 maps", "Week 2": "1 map", "Fixtures": "2 fixtures"}


def test_tabs_are_named_and_chosen_in_the_terminal(book, cli):
    said = cli("import", book(LEAGUE), "--dry-run").out
    assert "Week 2 (1 map)" in said
    assert "Not read: Table, Rosters (no results" in said
    done = cli("import", book(LEAGUE), "--sheet", "week 2", "--sheet", "Week 1", "--json").json
    assert (done["added"], done["fixtures"]) == (3, 0)
    assert done["sheets"][-1] == {
        "name": "Fixtures",
        "read": None,
        "left_out": "not chosen",
    }


def test_a_match_in_two_tabs_counts_once(book):
    series = [["Date", "Team 1", "Team 2", "Score"], [MAY[0], "Pikes", "Elks", "0-2"]]
    done = tried(book({"Matches": series, "Maps": WEEK, "Copy": WEEK}))
    assert [[m.map_name for m in s.maps] for s in done.sample] == [["Bind", "Lotus"]]


def test_undated_rematches_and_a_tab_per_map_are_kept(book):
    undated = {f"Week {n}": [HEAD[1:], ["Elks", "Pikes", "Bind", 13, n]] for n in (1, 2)}
    assert [len(series.maps) for series in tried(book(undated)).sample] == [1, 1]
    by_map = {row[3]: [HEAD, row] for row in WEEK[1:]}
    assert [len(series.maps) for series in tried(book(by_map)).sample] == [2]


def test_one_tabs_dates_settle_the_others(book):
    tabs = {day[:2]: [HEAD, [day, *WEEK[1][1:]]] for day in ("05/04/2026", "19/04/2026")}
    assert {series.played_at.month for series in tried(book(tabs)).sample} == {4}


def test_a_tab_of_players_figures_lists_no_fixtures(book):
    stats = [
        ["Date", "Player", "Team", "ACS"],
        [MAY[4], "ana", "Elks", 200],
        [MAY[4], "bo", "Pikes", 90],
    ]
    assert [tab.read for tab in tried(book({"A": WEEK, "Stats": stats})).sheets] == ["2 maps", None]


def test_standings_do_not_stand_in_for_the_games(book):
    standings = [["Rank", "Player", "Points", "Games"], [1, "Ann", 3, 3], [2, "Bo", 1, 3]]
    games = [["Winner", "Loser"], ["Ann", "Bo"], ["Bo", "Cy"]]
    assert len(read_games(book({"Standings": standings, "Games": games}))) == 2


def test_a_tab_of_scrims_holds_scrims(book):
    scrims = [HEAD, [MAY[3], "Elks", "Wasps", "Bind", 12, 12]]
    done = tried(book({"League": WEEK, "Scrims": scrims}))
    assert {s.team2: s.kind for s in done.sample} == {"Pikes": None, "Wasps": "scrim"}


def test_a_tab_of_results_that_cannot_be_read_stops_the_import(book):
    undated = [HEAD, *(["soon", *row[1:]] for row in WEEK[1:])]
    with pytest.raises(SpikerateError, match="In the tab 'Cup'"):
        tried(book({"League": WEEK, "Cup": undated}))


def test_rows_that_need_a_faulty_cell_are_listed_with_the_cause(book):
    rows = [
        [*HEAD, "Winner"],
        [MAY[0], "Elks", "Pikes", "#N/A", 13, 4, FORMULA],
        [MAY[1], "Elks", "#REF!", "Bind", 13, 4],
        [date(2099, 1, 1), "Elks", "Wasps", "Bind", FORMULA, FORMULA],
    ]
    done = tried(book({"Cup": rows, "Blank": []}))
    assert (done.added, done.fixtures) == (1, 0)
    assert [problem.where for problem in done.problems] == ["Cup, row 3", "Cup, row 4"]
    assert "#REF!" in done.problems[0].message
    assert "no stored value" in done.problems[1].message


@pytest.mark.parametrize("write", WRITERS)
def test_games_come_from_every_tab_whatever_its_headers(book, write):
    tabs = {
        "Notes": [["Bring", "Who"], ["Clocks", "Ann"]],
        "May": [["Date", "White", "Black", "Result"], [MAY[0], "Ann", "Bo", "1-0"]],
        "June": [
            ["Player 1", "Player 2", "Winner", "Date"],
            ["Bo", "Cy", "Cy", MAY[8]],
            ["Ann", "#REF!", "Ann", MAY[9]],
        ],
    }
    games = read_games(book(tabs, write))
    assert (len(games), set(games.players)) == (2, {"Ann", "Bo", "Cy"})
    assert [(p.where, "#REF!" in p.message) for p in games.problems] == [("June, row 3", True)]
    assert len(read_games(book(tabs, write), sheets=["May"])) == 1


def test_each_tab_may_count_its_games_from_one_or_be_one_game(book, cli):
    orders = {"Spa": ["Ann", "Bo", "Cy"], "Monza": ["Dee", "Eli", "Fay"]}
    races = {
        n: [["Driver", "Position"], *zip(o, (1, 2, 3), strict=True)] for n, o in orders.items()
    }
    assert len(read_games(book(races))) == 2
    counted = {
        n: [["Race", *head], *([1, *row] for row in rows)] for n, (head, *rows) in races.items()
    }
    assert len(read_games(book(counted | {"Copy": counted["Spa"]}))) == 2
    done = cli(
        "games", "rate", book(races), "--system", "elo", "--sheet", "Spa", "--sheet", "Monza"
    )
    assert "Tabs read: Spa (3 rows), Monza (3 rows)." in done.out


def test_a_full_stop_after_a_name_makes_no_new_player(book):
    rows = [["Winner", "Loser"], ["Ann", "Bo"], ["Bo", "Ann."]]
    assert read_games(book({"A": rows})).players == ("Ann", "Bo")
