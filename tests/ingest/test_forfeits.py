"""What leagues write: byes, forfeits and fixtures."""

from datetime import timedelta

import pytest

import spikerate
from spikerate.common.dates import now
from spikerate.common.errors import SpikerateError
from spikerate.evaluate.ledger import grade
from spikerate.forecast.tournament.file import parse_tournament
from spikerate.ingest.changes import merge_teams, redo, undo
from spikerate.ingest.sheets import export_results
from spikerate.present.answers.events import answer

HEAD = "date,team1,team2,score1,score2,forfeit"
PLAYED = [
    "2025-04-01,Ants,Bees,2,0,",
    "2025-04-08,Crows,Ants,1,2,",
    "2025-04-15,Bees,Crows,2,1,",
    "2025-04-15,Ants,Doves,2,1,",
]


@pytest.fixture
def put(tmp_path):
    def put(*rows, head=HEAD, dataset="league", **options):
        file = tmp_path / f"{dataset}.csv"
        file.write_text("\n".join([head, *rows]), encoding="utf-8")
        return spikerate.import_results(file, dataset, **options)

    return put


def table(dataset="league", columns=("wins", "losses", "map_diff")):
    rows = spikerate.load(dataset).event(layers="none").tables.groupby("team")[list(columns)].sum()
    return {team: tuple(row) for team, row in rows.iterrows()}


def day(ahead):
    return (now() + timedelta(days=ahead)).date()


@pytest.mark.parametrize(
    ("cells", "maps"),
    [
        ("W,FF,", 0), ("0,-1,", 0), (",DQ,", 0), ("2,FF,", 2), ("2,0,yes", 2), ("2,0,Doves", 2),
        (",,doves", 0), ("1,0,x", 1), ("13,0,away", 1), ("2,0,1", 2),
    ],
)  # fmt: skip
def test_a_forfeit_counts_in_the_table_and_in_no_rating(put, cells, maps):
    put(*PLAYED, dataset="plain")
    done = put(f"2025-03-25,Crows,Doves,{cells}", *PLAYED)
    assert (done.added, done.as_json()["forfeits"], done.skipped, done.fixtures) == (11, 1, 0, 0)
    assert (table()["Crows"], table()["Doves"]) == ((1, 2, maps - 2), (0, 2, -1 - maps))
    assert spikerate.load("league").panel == spikerate.load("plain").panel


@pytest.mark.parametrize(
    ("head", "rows"),
    [
        ("date,team1,team2,score", ["Ants,Bees,2-1", "Crows,Doves,2-0 (FF)"]),
        ("date,team1,team2,score", ["Ants,Bees,2-1", "Doves,Crows,FF-W"]),
        ("date,team1,team2,score,winner", ["Ants,Bees,2-1,Ants", "Doves,Crows,forfeit,Crows"]),
        ("date,team1,team2,winner", ["Ants,Bees,Ants", "Doves,Crows,Crows (by forfeit)"]),
        ("date,team1,team2,score,notes", ["Ants,Bees,2-1,no ff today", "Crows,Doves,2-0,Forfeit"]),
        ("date,match id,team,score", ["1,Ants,13", "1,Bees,4", "2,Crows,13", "2,Doves,FF"]),
    ],
)
def test_other_ways_to_write_one(put, head, rows):
    done = put(*(f"2025-04-01,{row}" for row in rows), head=head)
    assert (done.forfeits, done.skipped) == (1, 0)
    assert table(columns=("wins", "losses"))["Doves"] == (0, 1)
    assert spikerate.load("league").panel.teams == ("Ants", "Bees")


@pytest.mark.parametrize("cells", [",,yes", "2,0,Crows", "2,0,perhaps"])
def test_a_forfeit_that_is_unclear_is_listed(put, cells):
    done = put(*PLAYED, f"2025-04-22,Crows,Doves,{cells}")
    assert (done.forfeits, done.added, done.fixtures) == (0, 11, 0)
    assert [problem.where for problem in done.problems if problem.skipped] == ["Row 6"]


def test_a_bye_is_no_team(put):
    done = put(*PLAYED, "2025-04-01,Crows,BYE,2,0,", "2025-04-22,(bye),Ants,,,")
    assert (done.added, done.fixtures, done.skipped) == (11, 0, 2)
    assert (
        set(table())
        == set(spikerate.load("league").panel.teams)
        == {"Ants", "Bees", "Crows", "Doves"}
    )


def test_a_double_forfeit_is_two_losses_in_the_table_and_the_odds(put):
    # Were it a draw, Bees would pass Crows, who beat them.
    put(
        "2025-04-01,Ants,Bees,2,0,", "2025-04-02,Ants,Crows,2,0,", "2025-04-03,Ants,Doves,2,0,",
        "2025-04-04,Crows,Bees,2,0,", "2025-04-05,Bees,Doves,FF,FF,", "2025-04-06,Doves,Crows,W,FF,",
        "2025-04-07,Crows,Doves,W,FF,", "2025-04-08,Bees,Doves,FF,FF,", "2025-04-09,Bees,Doves,FF,FF,",
        "2025-04-10,Bees,Doves,FF,FF,",
    )  # fmt: skip
    data = spikerate.load("league")
    report = data.event(layers="none")
    assert report.standings["team"].tolist() == ["Ants", "Crows", "Doves", "Bees"]
    assert table(columns=("wins", "draws", "losses"))["Bees"] == (0, 0, 6)
    shown = answer(report).sections[-1].tables[0].rows
    assert shown[["score", "outcome"]].iloc[0].tolist() == ["FF–FF", "Double forfeit"]
    assert [m.p for m in report.results if m.forfeit] == [None] * 6
    assert data.matches(layers="none").recent == report.results[::-1]
    odds = data.odds(event="All matches", playoffs=2, layers="none")
    assert parse_tournament(odds.tournament.as_toml()).results == odds.tournament.results
    assert sum(result.both_lost for result in odds.tournament.results) == 4


def test_the_odds_hold_a_forfeit_but_learn_nothing_from_it(put):
    rows = (
        "2025-04-01,Ants,Bees,2,0,",
        "2025-04-02,Bees,Crows,FF,FF,",
        "2025-04-03,Crows,Ants,W,FF,",
    )
    put(
        *rows,
        "2025-04-04,Bees,Crows,FF,FF,",
        "2025-04-05,Ants,Bees,2,0,",
        "2025-04-06,Ants,Crows,FF,FF,",
    )
    odds = spikerate.load("league").odds(event="All matches", playoffs=1, layers="none")
    assert odds.table.set_index("team")["p_win"]["Ants"] == 1
    untouched = odds.forecaster.strengths(odds.teams)
    assert set(odds.strengths[0]) <= set(untouched[0])


def test_one_map_of_a_series_can_be_forfeited(put):
    rows = "Bind,0,13,Ants,", "Haven,13,7,,ann", "Lotus,13,9,,amy"
    put(
        *(f"2025-04-01,Ants,Bees,{row}" for row in rows),
        head="date,team1,team2,map,score1,score2,forfeit,players1",
    )
    panel = spikerate.load("league").panel
    assert (len(panel.maps), panel.box_scores["map"].tolist()) == (2, [0, 1])
    assert table(columns=("wins", "map_diff", "round_diff"))["Ants"] == (1, 1, -3)


def test_forfeits_survive_export_a_second_import_and_undo(put, tmp_path):
    rows = [
        *PLAYED,
        "2025-04-20,Crows,Doves,2,0,yes",
        "2025-04-22,Bees,Elks,FF,FF,",
        "2025-04-24,Elks,Ants,FF,W,",
    ]
    put(*rows)
    before = table()
    again = put(*rows)
    assert (again.forfeits, again.changed, again.corrections) == (0, False, [])
    assert export_results(spikerate.load("league"), tmp_path / "out.csv") == 11
    assert spikerate.import_results(tmp_path / "out.csv", "copy").forfeits == 3
    assert table("copy") == before
    put(*rows, "2025-04-29,Elks,Crows,FF,W,")
    assert table()["Elks"] == (0, 3, 0)
    assert undo("league").removed == ["2025-04-29 Elks lost to Crows by forfeit"]
    assert table() == before
    redo("league")
    assert table()["Elks"] == (0, 3, 0)


@pytest.mark.parametrize("old", ["2,1,", "W,FF,", "0,2,yes", "FF,FF,"])
@pytest.mark.parametrize("new", ["1,2,", "FF,W,", "2,0,yes"])
def test_a_changed_ruling_is_a_correction(put, old, new):
    put(*PLAYED, f"2025-04-22,Crows,Doves,{old}")
    rows = *PLAYED, f"2025-04-22,Crows,Doves,{new}"
    put(*rows, update=True)
    put(*rows, dataset="fresh")
    assert table() == table("fresh")


def test_a_forfeit_settles_its_fixture_and_is_never_graded(put):
    put(*PLAYED, f"{day(3)},Crows,Doves,,,")
    done = put(*PLAYED, f"{day(3)},Crows,Doves,W,FF,")
    data = spikerate.load("league")
    assert (done.forfeits, data.fixtures, len(data.entries)) == (1, (), 1)
    assert not data.ledger().table[["graded", "waiting"]].any(axis=None)
    # Nor is its forecast taken for that of the teams' next meeting.
    put(*PLAYED, "2025-04-20,Crows,Doves,W,FF,", "2025-04-27,Crows,Doves,2,0,", dataset="past")
    past, start = spikerate.load("past"), now().replace(2025, 4, 20, 0, 0, 0, 0)
    entry = data.entries[0]._replace(starts_at=start, frozen_at=start - timedelta(days=1))
    assert len(grade([entry], past.panel, ()).graded) == 1
    assert grade([entry], past.panel, (), past.forfeits).graded.empty


def test_names_in_fixtures_are_asked_about_and_can_be_merged(put):
    done = put(
        *PLAYED,
        f"{day(3)},Crowss,Falcons,,,",
        f"{day(4)},Falcons,Ants,,,",
        f"{day(5)},Falcon,Bees,,,",
    )
    assert done.lookalikes == [("Crowss", "Crows"), ("Falcon", "Falcons")]
    for pair in done.lookalikes:
        merge_teams("league", *pair)
    assert set(table()) == {"Ants", "Bees", "Crows", "Doves", "Falcons"}


def test_fixtures_alone_are_a_dataset(put):
    done = put(f"{day(3)},Ants,Bees", f"{day(4)},Crows,Ants", head="date,home,away")
    data = spikerate.load("league")
    assert (done.fixtures, len(data.matches().upcoming), len(data.event().upcoming)) == (2, 2, 2)
    assert data.matches().summary.startswith("Next up, Ants v Bees.")
    for ask in (data.ratings, data.backtest, lambda: data.odds(event="All matches")):
        with pytest.raises(SpikerateError, match="only 2 fixtures"):
            ask()
    put(
        f"{day(3)},Ants,Bees", f"{day(4)},Crows,Ants", f"{day(5)},Bees,Crows", head="date,home,away"
    )
    assert [phase.kind for phase in spikerate.load("league").event().event.phases] == ["league"]
