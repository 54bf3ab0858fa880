"""No import takes away, overwrites or drops a result unless it was told to."""

import random
from collections import Counter
from datetime import date, datetime, timedelta

import pytest

import spikerate
from spikerate import SpikerateError
from spikerate.common import home
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Upload
from spikerate.ingest import changes as changing
from spikerate.ingest.imports import add_reading, stored_series
from spikerate.results.edits import additions
from spikerate.results.edits.additions import Terms
from spikerate.results.edits.corrections import described, with_score, with_teams
from spikerate.results.records import MapResult, PatchNote, Reading, Series
from spikerate.results.sheets import Choices, fields, read_sheet
from spikerate.results.store import changes, database, patches
from tests.support.replays import replayed

HEADER = "date,map,team1,team2,score1,score2"
ROWS = [
    "2026-01-03,Bind,Ants,Bees,13,7",
    "2026-01-03,Haven,Ants,Bees,13,9",
    "2026-01-10,Bind,Cats,Ants,13,2",
    "2026-01-17,Lotus,Bees,Cats,4,13",
    "2026-01-24,Split,Dogs,Cats,13,11",
]
HAVEN = "2026-01-03 Ants 13-9 Bees on Haven"


@pytest.fixture
def sheet(write):
    return lambda *rows, name="s.csv", header=HEADER: write(name, "\n".join([header, *rows]))


@pytest.fixture
def send(sheet):
    def send(*rows, name="s.csv", header=HEADER, **options):
        return spikerate.import_results(sheet(*rows, name=name, header=header), "s", **options)

    return send


def stored(name="s"):
    """The series, which a replay of the changes must give too."""
    series = stored_series(home.dataset_path(name))
    assert series == replayed(name)
    return series


def maps():
    return sorted(additions.tally(stored()).elements())


def one_map(text):
    alone = (s._replace(maps=(played,)) for s in stored() for played in s.maps)
    return next(series for series in alone if described(series) == text)


@pytest.mark.parametrize(
    "row",
    [
        "2026-01-03,Haven,Ants,Bees,13,1O",
        "2026-01-03,Haven,Ants,Bees,13,",
        "2026-01-03,Haven,Ants,Bees,,",
        "2026-01-03,Haven,Ants,Bees,0,0",
        "2062-01-03,Haven,Ants,Bees,13,9",
        "2016-01-03,Haven,Ants,Bees,13,9",
        "########,Haven,Ants,Bees,13,9",
        "2026-01-03,Haven,,Bees,13,9",
        "2026-01-03,Haven,Ants,TBD,13,9",
        "2026-01-03,Haven Ants,Bees,13,9,",
    ],
)
def test_a_row_that_becomes_unreadable_is_listed_and_its_map_stays(send, row):
    send(*ROWS)
    before = maps()
    done = send(ROWS[0], row, *ROWS[2:], "2026-01-31,Bind,Dogs,Ants,13,1", update=True)
    assert (done.added, done.corrections, done.skipped - done.repeated) == (1, [], 1)
    assert maps()[:-1] == before
    assert send(ROWS[0], ROWS[1][:-1] + "8", *ROWS[2:], update=True).updated == 1


def test_rows_of_teams_that_disagree_leave_their_map(send):
    mirrored = ["{0},{1},{3},{2},{5},{4}".format(*row.split(",")) for row in ROWS]
    send(*ROWS, *mirrored)
    done = send(ROWS[0], ROWS[1][:-1] + "8", *ROWS[2:], *mirrored, update=True)
    assert (done.shape, done.corrections, len(maps())) == ("team", [], 5)


def test_a_row_that_is_gone_is_removed_though_others_are_unreadable(send):
    others = (
        "2026-02-07,,Ants,TBD,,",
        "2026-02-14,Haven,Ants,Bees,,",
        "2026-01-03,Bind,Dogs,Cats,x,",
    )
    send(*ROWS)
    done = send(ROWS[0], *ROWS[2:], *others, update=True)
    assert list(map(str, done.corrections)) == [f"{HAVEN} -> removed"]
    assert HAVEN not in maps()


def test_a_fixture_whose_row_becomes_unreadable_stays(send):
    send(*ROWS, "2026-02-07,,Ants,Dogs,,", "2026-02-14,,Bees,Dogs,,")
    send(*ROWS, "########,,Ants,Dogs,,")
    assert maps()[5:] == ["2026-02-07 Ants v Dogs"]


MORNING = ["2026-03-01,Bind,A,B,13,5", "2026-03-01,Lotus,C,D,13,5", "2026-03-01,Lotus,A,C,13,5"]
EVENING = ["2026-03-01,Bind,A,B,9,13", "2026-03-01,Lotus,D,C,13,2", "2026-03-01,Haven,E,F,13,5"]


@pytest.mark.parametrize(
    ("answer", "count", "kept"), [("all", 6, 2), ("none", 4, 0), ("2", 5, 1), ("1 2", 6, 2)]
)
def test_a_result_of_the_same_day_and_map_in_another_file_is_a_question(
    cli, sheet, answer, count, kept
):
    options = "--dataset", "s", "--update"
    cli("import", sheet(*MORNING, name="morning.csv"), *options)
    before, evening = maps(), sheet(*EVENING, name="evening.csv")
    refused = cli("import", evening, *options)
    assert (refused.status, maps()) == (2, before)
    assert "Question 1: 2026-03-01 A 9-13 B on Bind (stored: 2026-03-01 A 13-5 B" in refused.err
    assert len(cli("import", evening, *options, "--dry-run", "--json").json["doubts"]) == 2
    for wrong in ("3", "0", "yes", ""):
        assert cli("import", evening, *options, "--rematches", wrong).status == 2
    cli("import", evening, *options, "--rematches", answer)
    assert (len(maps()), len(stored()), len(set(before) & set(maps()))) == (count, count, kept + 1)
    again = cli("import", evening, *options, "--json").json
    assert (again["added"], again["corrections"]) == (0, [])


def test_a_correction_goes_to_the_match_of_its_own_file(send):
    send(*MORNING, name="morning.csv")
    send(*EVENING, name="evening.csv", rematches=True)
    done = send("2026-03-01,Bind,A,B,8,13", *EVENING[1:], name="evening.csv", update=True)
    assert [each.old.maps[0].score1 for each in done.corrections] == [9]


@pytest.mark.parametrize("second", ["week-1.csv", "week-2.csv"])
def test_an_undated_result_that_another_file_holds_too_is_a_question(send, second):
    header, week = "team1,team2,winner", ("A,B,A", "B,D,D", "E,F,E", "E,A,A")
    send("A,B,A", "C,D,C", "A,C,A", name="week-1.csv", header=header)
    with pytest.raises(SpikerateError, match="A beat B"):
        send(*week, name=second, header=header)
    assert send(*week, name=second, header=header, rematches=True).added == 4
    assert send(*week, "F,B,F", name=second, header=header).added == 1
    assert len(stored()) == 8


def test_a_scrim_never_fills_in_another_files_official_map(send):
    send(ROWS[0])
    done = send(f"{ROWS[0]},scrim", name="scrims.csv", header=f"{HEADER},kind", update=True)
    assert (done.added, [series.kind for series in stored()]) == (1, [None, "scrim"])


SERIES = [f"2026-11-{row},2,1" for row in ("11,A,B", "12,C,D", "13,A,C", "14,B,D")]
BY_SERIES = {"header": "date,team1,team2,score1,score2", "update": True}


@pytest.mark.parametrize("wrong", [[3], [0], [0, 1, 2, 3]])
def test_a_corrected_year_moves_its_series(send, wrong):
    send(
        *(r.replace("2026", "2025") if n in wrong else r for n, r in enumerate(SERIES)), **BY_SERIES
    )
    send(*SERIES, **BY_SERIES)
    assert [(s.played_at.year, len(s.maps)) for s in stored()] == [(2026, 3)] * 4


@pytest.mark.parametrize(("rematch", "count"), [(True, 5), (False, 4)])
def test_a_series_that_may_have_been_trimmed_or_moved_is_a_question(send, rematch, count):
    send(*SERIES, **BY_SERIES)
    later = *SERIES[1:], "2026-12-11,A,B,2,1"
    with pytest.raises(SpikerateError, match="rematch"):
        send(*later, **BY_SERIES)
    send(*later, rematches=rematch, **BY_SERIES)
    assert len(stored()) == count


@pytest.mark.parametrize("lead", ["2026-01-03,", "2026-01-03,7,", ""])
def test_a_merge_joins_the_match_that_a_mistyped_name_had_split(send, lead):
    header = ["", "date,", "date,series_id,"][lead.count(",")] + HEADER.removeprefix("date,")
    split = "Bind,Ants,Bees,13,7", "Haven,Bees,Antz,13,9", "Lotus,Ants,Bees,13,2"
    rows = [lead + row for row in split]

    def winners():
        return [sorted(played.winner for played in series.maps) for series in stored()]

    send(*rows, header=header)
    before = winners()
    changing.merge_teams("s", "Antz", "Ants")
    assert winners() == [[1, 1, 2]]
    assert spikerate.load("s").panel.teams == ("Ants", "Bees")
    assert not send(*rows, header=header, update=True).changed
    changing.undo("s")
    assert winners() == before != [[1, 1, 2]]


def test_a_merge_leaves_two_whole_series_of_one_day_apart(send):
    send("2026-01-03,Ants,Bees,2,1", "2026-01-03,Antz,Bees,0,2", **BY_SERIES)
    changing.merge_teams("s", "Antz", "Ants")
    assert len(stored()) == 2


def test_changes_without_terms_replay_as_their_release_made_them(send):
    """That release overwrote the rematch and left the match split."""
    split = "2026-03-02,Bind,A,D,13,1", "2026-03-02,Lotus,Aa,D,13,1"
    send(*MORNING, *split, name="morning.csv")
    send(EVENING[0], name="evening.csv", rematches=False, update=True)
    changing.merge_teams("s", "Aa", "A")
    with database.writing(home.dataset_path("s")) as connection:
        for number in (1, 2):
            changes.write_input(connection, number, changes.read_input(connection, number)[0])
        connection.execute("DELETE FROM inputs WHERE change = 3")
        connection.execute("DELETE FROM reversals")
    changing.undo("s")
    changing.redo("s")
    assert (maps()[1], len(maps()), len(stored())) == ("2026-03-01 A 9-13 B on Bind", 5, 5)
    send(*split)
    assert len(stored()) == 4


def test_one_of_two_like_maps_can_be_removed(send):
    rows, header = ["2026-01-03,A,B,A"] * 3 + ["2026-01-04,A,C,A"] * 3, "date,team1,team2,winner"
    send(*rows, header=header, shape="map")
    assert send(*rows[2:], header=header, update=[1]).updated == 1
    assert len(maps()) == 5


def test_corrections_are_applied_one_by_one(cli, sheet):
    cli("import", sheet(*ROWS))
    before = maps()
    file = sheet(
        ROWS[0], "2026-01-10,Bind,Cats,Ants,13,3", *ROWS[3:], ROWS[4].replace("Split", "Bind")
    )
    assert "Correction 2: 2026-01-10 Cats 13-2 Ants on Bind -> " in cli("import", file).out
    assert "no correction 3" in cli("import", file, "--apply", "2,3").err
    assert cli("import", file, "--apply", "2", "--json").json["updated"] == 1
    assert set(before) - set(maps()) == {"2026-01-10 Cats 13-2 Ants on Bind"}


@pytest.mark.parametrize("with_ids", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        lambda old: with_score(old, 13, 11),
        lambda old: with_score(with_teams(old, "Dogs", "Bees"), 2, 13),
        lambda old: old._replace(played_at=datetime(2026, 2, 20)),
        lambda old: None,
    ],
)
def test_an_edit_by_hand_outlasts_an_update_unless_it_is_named(send, edit, with_ids):
    rows = [f"{row},{row[8:10]}" if with_ids else row for row in ROWS]
    header = f"{HEADER},series_id" if with_ids else HEADER
    send(*rows, header=header)
    changing.edit_result("s", one_map(HAVEN), edit(one_map(HAVEN)))
    edited = [each.replace("13-11 Cats", "13-10 Cats") for each in maps()]
    rows[4] = rows[4].replace("13,11", "13,10")
    done = send(*rows, header=header, update=True)
    assert (done.as_json()["by_hand"], done.updated, maps()) == ([1], 1, edited)
    changing.undo("s", 2)
    assert HAVEN in maps()
    changing.redo("s")
    send(*rows, header=header, update=[1])
    assert (HAVEN in maps(), len(maps())) == (True, 5)


def test_a_series_that_was_moved_a_day_by_hand_stays_there(send):
    rows, header = [f"{row},{row[8:10]}" for row in ROWS], f"{HEADER},series_id"
    send(*rows, header=header)
    old = one_map(HAVEN)
    changing.edit_result("s", old, old._replace(played_at=datetime(2026, 1, 4)))
    assert not send(*rows, header=header, update=True).changed


def test_two_leagues_with_one_file_name_stay_apart(cli, sheet):
    other = [f"2026-01-03,Bind,{one},{two},13,7" for one, two in ("WX", "YZ", ("Ants", "W"))]
    cli("import", sheet(*ROWS))
    assert "--dataset NAME" in cli("import", sheet(*other)).err
    cli("import", sheet(*other), "--dataset", "other")
    assert "are in 'other'" in cli("import", sheet(*other)).err
    assert len(maps()) == 5
    log = [f"2026-02-03,Bind,Ants,{opponent},13,7" for opponent in "WXYZ"]
    assert cli("import", sheet(*log), "--json").json["added"] == 4


def test_a_copy_has_its_originals_settings_and_is_made_once(cli, sheet, send):
    send(*ROWS)
    changing.set_scrim_weight("s", 0.25)
    with database.writing(home.dataset_path("s")) as connection:
        patches.add_patches(connection, [PatchNote("12.00", date(2026, 1, 6))])
    file = sheet("2026-02-03,Bind,Ants,Eels,13,7", name="mine.csv")
    cli("import", file, "--copy-of", "s")
    copy = spikerate.load("mine")
    assert (copy.scrim_weight, len(copy.patches), len(copy.panel.maps)) == (0.25, 1, 6)
    again = cli("import", file, "--copy-of", "s")
    assert (again.status, "not copied again" in again.err) == (0, True)
    assert (
        "cannot start as a copy" in cli("import", file, "--dataset", "s", "--copy-of", "mine").err
    )


def test_a_saved_page_and_the_result_of_a_fixture_are_not_odd_dates(send):
    send(*ROWS, "2022-05-01,,Ants,Dogs,,")
    assert send(*ROWS, "2022-05-02,Bind,Dogs,Ants,13,1").added == 1
    page = Series("1234", datetime(2019, 5, 1), "X", "Y", maps=(MapResult(1, "Bind", 13, 2),))
    assert add_reading(Reading([page], []), "s").added == 1


def test_deleting_a_dataset_warns_of_its_ledger(cli, send):
    send(*ROWS)
    assert "ledger" not in cli("delete", "s").err
    send(*ROWS, f"{date.today() + timedelta(days=3)},,Ants,Dogs,,")
    assert "ledger of 1 frozen forecast" in cli("delete", "s").err


SPOILT = {"score2": ["1O", ""], "date": ["########"], "team1": ["", "TBD"]}


@pytest.mark.parametrize("seed", range(72))
def test_no_sequence_of_imports_loses_a_result_unasked(seed, tmp_path):
    """Three cups of the same teams, days and maps, whose sheets grow, are shuffled and go bad.

    Their files each keep a name, are named afresh each time, or all have one name. No row is ever
    corrected, so every row that was read is a result that must stay.
    """
    rng, file = random.Random(seed), tmp_path / "sheet.csv"
    columns = HEADER.split(",")[seed % 3 == 0 :]
    if seed % 4 == 0:
        columns.remove("map")
    cups, numbers = {cup: [] for cup in "abc"}, {cup: [] for cup in "abc"}
    scores, played, series = rng.sample(range(14, 90), 76), Counter(), []
    for number in range(1, 11):
        rows = cups[cup := rng.choice("abc")]
        for _ in range(rng.randint(1, 3)):
            one, other = rng.sample("ABCD", 2)
            for name in rng.sample(["Bind", "Haven", "Lotus"], rng.randint(1, 2)):
                won = scores.pop()  # tells the results apart, for the test alone
                cells = f"2026-01-0{rng.randint(1, 2)}", name, one, other, won, won - 2
                rows.append(dict(zip(HEADER.split(","), cells, strict=True)))
        shown = [dict(row) for row in rows]
        for row in rng.sample(shown[1:], min((len(shown) - 1) // 2, rng.randrange(3))):
            field = rng.choice([field for field in SPOILT if field in columns])
            row[field] = rng.choice(SPOILT[field])
        rng.shuffle(shown)
        lines = [columns, *([str(row[field]) for field in columns] for row in shown)]
        file.write_text("\n".join(map(",".join, lines)), encoding="utf-8")
        table = read_table(Upload.of(file, RESULTS), fields.FIELDS, RESULTS)
        reading = read_sheet(table, Choices(shape="map")).reading
        namesakes = [numbers[cup], [], range(1, number)][seed // 12 % 3]
        terms = Terms(namesakes, reading.unread)
        done = additions.add(series, reading.series, number, update=True, terms=terms)
        truth = {d.position: won_by(d.old) != won_by(d.new) for d in done.doubts}
        terms = terms._replace(rematches=truth)
        done = additions.add(series, reading.series, number, update=True, terms=terms)
        series = done.series
        numbers[cup].append(number)
        played |= won_by(*reading.series)
        assert won_by(*series) == played


def won_by(*series):
    return Counter(max(played.score1, played.score2) for each in series for played in each.maps)
