"""One sheet, edited and imported again and again."""

import itertools
import random
from datetime import UTC, date, datetime, timedelta

import pandas as pd
import pytest

import spikerate
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Upload
from spikerate.ingest import changes
from spikerate.ingest.imports import stored_series
from spikerate.results.build import panel_of
from spikerate.results.edits import additions
from spikerate.results.records import MapResult, Series
from spikerate.results.sheets import Choices, fields, read_sheet

TEAMS = ["Otters", "Herons", "Giants", "Talon", "Wrens", "Lynxes"]
HEADER = "date,map,team1,team2,score1,score2\n"


def week(rng, number):
    """Three series. A map may be played twice, and with the same score."""
    teams, day = rng.sample(TEAMS, 6), date(2026, 1, 3) + timedelta(weeks=number)
    return [
        {
            "match_id": f"{number}-{pair}",
            "date": day.isoformat(),
            "event": "League",
            "map": rng.choice(["Bind", "Haven", "Lotus", "Split"]),
            "team1": teams[2 * pair],
            "team2": teams[2 * pair + 1],
            **dict(
                zip(["score1", "score2"], rng.sample([13, rng.randrange(5, 12)], 2), strict=True)
            ),
        }
        for pair in range(3)
        for _ in range(rng.choice([2, 3]))
    ]


def read(rows, hidden, file):
    pd.DataFrame(rows).drop(columns=list(hidden)).to_csv(file, index=False)
    table = read_table(Upload.of(file, RESULTS), fields.FIELDS, RESULTS)
    return read_sheet(table, Choices()).reading.series


def held(series, merges=()):
    """Each series as its day and its maps, whichever team is listed first."""
    panel = panel_of(series, merges)
    maps = panel.maps.assign(
        day=panel.series["played_at"].astype(str).to_numpy()[panel.maps["series"]]
    )
    return sorted(
        sorted(
            (m.day, panel.map_names[m.map], *sorted([(panel.teams[m.team1], m.score1), (panel.teams[m.team2], m.score2)]))
            for m in group.itertuples()
        )
        for _, group in maps.groupby("series")
    )  # fmt: skip


@pytest.mark.parametrize("seed", range(24))
def test_after_any_edits_the_dataset_equals_one_import_of_the_final_sheet(seed, tmp_path):
    rng, file, dated = random.Random(seed), tmp_path / "sheet.csv", seed % 4 > 0
    rows, hidden, merges = week(rng, 0) + week(rng, 1), set() if dated else {"date"}, []
    stored = additions.add([], read(rows, hidden, file), 1).series
    for number in range(2, 8):
        row = rng.choice(rows)
        match rng.randrange(8):
            case 0:
                hidden ^= {"match_id"}
            case 1:
                hidden ^= {"event"}
            case 2:
                rows.reverse()
            case 3:
                row["score1"], row["score2"] = row["score2"], row["score1"]
            case 4:
                row |= {f"{f}{n}": row[f"{f}{3 - n}"] for f in ("team", "score") for n in (1, 2)}
            case 5 | 6 as edit:  # a team is renamed throughout, with or without a merge
                old, new = row["team1"], f"Club {number}"
                for each, team in itertools.product(rows, ("team1", "team2")):
                    each[team] = new if each[team] == old else each[team]
                merges += [(old, new)] * (edit == 5 and old not in TEAMS)
            case 7:
                row["map"] = "Pearl"
        rows = rows + week(rng, number) if rng.random() < 0.5 else week(rng, number) + rows
        sheet = read(rows, hidden, file)
        stored = additions.add(stored, sheet, number, merges, update=True).series
        found, expected = held(stored, merges), held(sheet, merges)
        if not dated:  # only neighbouring rows can be told to be one series, so compare the maps
            found, expected = (sorted(itertools.chain(*each)) for each in (found, expected))
        assert found == expected
        assert not additions.add(stored, sheet, 99, merges).corrections


def sheet(*rows):
    return HEADER + "".join(f"2026-01-{row}\n" for row in rows)


ROWS = ["03,Bind,A,B,13,7", "03,Haven,A,B,13,9", "10,Bind,C,A,13,2", "17,Lotus,B,C,4,13"]


def maps_in(name="s"):
    return sorted(additions.tally(stored_series(spikerate.load(name).path)).elements())


@pytest.mark.parametrize(
    ("row", "fields", "stored"),
    [
        ("10,Bind,C,A,2,13", ["winner", "score"], "2026-01-10 C 2-13 A on Bind"),
        ("11,Bind,C,A,13,2", ["date"], "2026-01-11 C 13-2 A on Bind"),
        ("10,Split,C,A,13,2", ["map"], "2026-01-10 C 13-2 A on Split"),
        ("10,Bind,D,A,13,2", ["teams"], "2026-01-10 D 13-2 A on Bind"),
    ],
)
def test_a_changed_row_is_a_correction_that_update_applies_and_undo_takes_back(
    cli, write, row, fields, stored
):
    cli("import", write("s.csv", sheet(*ROWS)))
    before, file = maps_in(), write("s.csv", sheet(*ROWS[:2], row, ROWS[3]))
    listed = cli("import", file, "--json").json
    assert listed["corrections"] == [
        {"old": "2026-01-10 C 13-2 A on Bind", "new": stored, "fields": fields}
    ]
    assert (listed["added"], listed["updated"], maps_in()) == (0, 0, before)
    assert "--update" in cli("import", file).out
    assert cli("import", file, "--update", "--json").json["updated"] == 1
    assert maps_in() == [*before[:2], stored, before[3]]
    cli("undo", "--dataset", "s")
    assert maps_in() == before


def test_separate_files_with_like_results_on_other_days_or_times_all_count(write):
    for text in (
        "03 18:00,Bind,A,B,13,7",
        "03 21:00,Bind,A,B,13,7",
        "10,Bind,A,B,13,7",
        "10,Bind,A,C,13,7",
    ):
        assert spikerate.import_results(write("s.csv", sheet(text))).added == 1


def test_a_series_that_arrives_in_two_files_is_one_series(write):
    for row in ROWS[:2]:
        spikerate.import_results(write("s.csv", sheet(row)))
    assert [len(series.maps) for series in stored_series(spikerate.load("s").path)] == [2]


def test_pro_results_repeated_in_a_sheet_are_not_stored_again_and_the_join_is_reported(pros, write):
    pro = stored_series(pros.path)[-3:]
    rows = [
        f"{(s.played_at - timedelta(hours=8)).date()},{m.map_name},{s.team2},{s.team1},{m.score2},{m.score1}\n"
        for s in pro for m in s.maps
    ]  # fmt: skip
    own = ["2026-08-30,Bind,DRX,Giants,13,7\n"]
    done = spikerate.import_results(write("s.csv", HEADER + "".join(rows + own)), copy_of="vct")
    assert (done.added, done.repeated, done.corrections) == (1, len(rows), [])
    assert done.joined == [("DRX", "KIWOOM DRX")], "GIANTX had given up the name Giants by then"


def test_undo_keeps_what_a_later_import_held_and_numbers_are_never_reused(cli, write):
    options = "--dataset", "s", "--json"
    cli("import", write("s.csv", sheet(*ROWS[:3])))
    cli("import", write("s.csv", sheet(*ROWS[1:])))
    assert cli("undo", 1, "--dry-run", *options).json["removed"] == ["2026-01-03 A 13-7 B on Bind"]
    assert len(maps_in()) == 4
    cli("undo", 1, *options)
    assert len(maps_in()) == 3
    cli("undo", 2, *options)
    assert cli("info", *options).json["maps"] == 0
    assert cli("redo", *options).json["number"] == 2
    cli("undo", 2, *options)
    cli("import", write("s.csv", sheet(ROWS[0])))
    assert cli("undo", 2, *options).status == 2, "a second tab's button names a change that is gone"
    assert [change.number for change in spikerate.load("s").changes] == [3]


def test_a_dataset_is_deleted_only_when_confirmed(cli, write):
    cli("import", write("s.csv", sheet(*ROWS)))
    assert "--yes" in cli("delete", "s").err
    assert len(maps_in()) == 4
    cli("delete", "s", "--yes")
    assert cli("info", "--dataset", "s").status == 2


def test_one_result_can_be_edited_or_deleted_and_both_can_be_undone(write):
    spikerate.import_results(write("s.csv", sheet(*ROWS)))
    before, first = maps_in(), stored_series(spikerate.load("s").path)[0]
    old = first._replace(maps=first.maps[1:])
    changes.edit_result("s", old, old._replace(team2="D", maps=(MapResult(2, "Haven", 9, 13),)))
    assert maps_in() == [before[0], "2026-01-03 A 9-13 D on Haven", *before[2:]]
    changes.edit_result("s", first._replace(maps=first.maps[:1]), None)
    assert len(maps_in()) == 3
    with pytest.raises(spikerate.SpikerateError, match="no longer stored"):
        changes.edit_result("s", old, None)
    changes.undo("s", 2)
    assert maps_in() == before[1:]


def test_mistyped_years_are_listed_and_skipped(cli, write):
    soon = datetime.now(UTC).date() + timedelta(days=2)
    file = write("s.csv", f"{sheet(*ROWS)}{soon},Bind,A,B,13,1\n2016-01-24,Bind,A,C,13,1\n")
    done = cli("import", file, "--json").json
    assert (done["added"], done["skipped"], done["odd_dates"]) == (4, 2, 1)
    assert ["after tomorrow" in problem for problem in done["problems"]] == [True, False]
    assert cli("import", file, "--keep-odd-dates", "--json").json["added"] == 1
    assert cli("import", file, "--json").json["odd_dates"] == 0


def test_no_team_plays_itself_after_a_merge(cli, write):
    cli("import", write("s.csv", sheet(ROWS[0], "04,Bind,C,B,13,1")))
    cli("merge", "C", "A", "--dataset", "s")
    done = spikerate.import_results(write("s.csv", sheet(ROWS[2])))
    assert (done.added, done.skipped) == (0, 1)
    assert "plays itself" in done.problems[0].message


def test_names_stay_as_typed(write):
    spikerate.import_results(
        write("s.csv", sheet("03,Bind,Talon,FULL SENSE,13,7", "04,Bind,Giants,Talon,13,7"))
    )
    assert spikerate.load("s").panel.teams == ("Talon", "FULL SENSE", "Giants")


def test_pro_renames_go_by_date():
    def pro(name, year):
        return Series(f"{name}{year}", datetime(year, 6, 1), name, "Other", maps=(MapResult(1),))

    panel = panel_of([pro("FULL SENSE", 2021), pro("Talon Esports", 2024), pro("FULL SENSE", 2026)])
    assert [panel.teams[team] for team in panel.series["team1"]] == [
        "FULL SENSE (2021)",
        "FULL SENSE",
        "FULL SENSE",
    ]


def test_a_dataset_remembers_its_column_choices(cli, write):
    own = sheet(*ROWS).replace("map", "Played on")
    cli("import", write("s.csv", own), "--column", "map=Played on")
    cli("import", write("s.csv", own + "2026-01-24,Split,A,C,13,3\n"))
    assert maps_in()[4:] == ["2026-01-24 A 13-3 C on Split"]


def test_a_fixture_is_followed_when_it_moves_and_settled_by_its_result():
    def meeting(day, maps=(), teams="AB"):
        return Series("~", datetime(2026, 1, day), *teams, source="sheet", maps=maps)

    def days(series):
        return [s.played_at.day for s in series if not s.maps]

    won = (MapResult(1, "Bind", 13, 4),)
    stored = additions.add(
        [], [meeting(3, won), meeting(4), meeting(10, teams="CD"), meeting(24)], 1
    ).series
    assert days(stored) == [4, 10, 24]
    stored = additions.add(
        stored, [meeting(3, won), meeting(4), meeting(17, teams="CD"), meeting(24)], 2
    ).series
    assert days(stored) == [4, 17, 24]
    assert days(additions.add(stored, [meeting(8, won, "BA")], 3).series) == [17, 24]


@pytest.mark.parametrize(
    ("files", "maps"),
    [
        (["league", "league-next-week", "league-score-corrected"], 56),
        (["league-mistyped-year"], 47),
        (["undated", "undated-next-week"], 64),
        (["same-maps-with-id", "same-maps-without-id"], 2),
        (["rename-joins-two-teams"], 4),
    ],
)
def test_the_known_cases(shared, files, maps):
    for name in files:
        spikerate.import_results(shared / "cases" / "results" / f"{name}.csv", "s")
    assert len(maps_in()) == maps
