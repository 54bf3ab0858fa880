import math
from datetime import UTC, datetime

import pytest
import time_machine

import spikerate
from spikerate.ingest import changes

HEADER = "date,map,team1,team2,score1,score2\n2026-01-03 18:00,Bind,A,B,13,7\n2026-01-03 20:00,Bind,C,D,13,2\n"


@pytest.fixture
def upload(write):
    def upload(day, hour, *rows):
        with time_machine.travel(datetime(2026, 1, day, hour, tzinfo=UTC)):
            text = HEADER + "".join(f"2026-01-{row}\n" for row in rows)
            return spikerate.import_results(write("s.csv", text), update=True).frozen

    return upload


def table():
    return spikerate.load("s").ledger().table


def test_the_last_entry_before_the_start_is_graded_and_none_ever_changes(upload, cli):
    assert upload(4, 12, "10 18:00,,A,C,,", "10 20:00,,B,New,,") == 2
    first = spikerate.load("s").entries
    assert first[0].p == pytest.approx(
        spikerate.load("s").predict("A", "C", best_of=1, as_of="2026-01-10").bayes.p
    )
    assert upload(5, 12, "10 18:00,,A,C,,", "10 20:00,,B,New,,") == 0, "the same data says the same"
    assert upload(8, 12, "07 18:00,Bind,D,A,13,1", "10 18:00,,A,C,,", "10 20:00,,B,New,,") == 2
    assert upload(10, 19, "07 18:00,Bind,D,A,13,2", "10 18:00,,A,C,,", "10 20:00,,B,New,,") == 1, (
        "one has begun"
    )
    upload(11, 12, "07 18:00,Bind,D,A,13,2", "10 18:00,Bind,C,A,13,5", "10 20:00,,B,New,,")
    assert table()["graded"].tolist() == [False, False, True, False, False]
    found = cli("ledger", "--dataset", "s", "--json").json
    assert [entry["winner"] for entry in found["entries"]] == ["C", None, "C", None, None]
    assert (found["graded"], found["log_loss"]) == (
        1,
        pytest.approx(-math.log(1 - table()["p"][2])),
    )
    assert "In 1 forecast" in cli("ledger", "--dataset", "s").out

    frozen = spikerate.load("s").entries
    for _ in spikerate.load("s").changes:
        changes.undo("s")
    assert spikerate.load("s").entries == frozen
    assert frozen[:2] == first
    assert not table()["graded"].any()


@pytest.mark.parametrize("moved", ["15 18:00", "07 18:00"])
def test_a_fixture_that_moves_is_graded_once(upload, moved):
    upload(4, 12, "10 18:00,,A,C,,")
    upload(5, 12, f"{moved},,A,C,,")
    upload(20, 12, f"{moved},Bind,A,C,13,5")
    assert table()[["match", "winner", "graded"]].to_numpy().tolist() == [
        [1, "A", False],
        [1, "A", True],
    ]


def test_an_entry_frozen_after_an_early_start_is_not_graded(upload):
    upload(4, 12, "10 18:00,,A,C,,")
    upload(10, 17, "07 18:00,Bind,D,A,13,1", "10 18:00,,A,C,,")
    upload(11, 12, "07 18:00,Bind,D,A,13,1", "10 16:00,Bind,A,C,13,5")
    assert table()["graded"].tolist() == [True, False]


def test_an_empty_ledger_says_so(upload, cli):
    upload(4, 12)
    assert "No forecast has been frozen" in cli("ledger", "--dataset", "s").out
    found = cli("ledger", "--dataset", "s", "--json").json
    assert (found["entries"], found["graded"], found["log_loss"]) == ([], 0, None)


@pytest.mark.parametrize(
    ("fixture", "later", "graded"),
    [
        ("Cup,", "Cup,", True),
        ("Cup,", "League,", False),
        ("Cup,71", "Cup,72", False),
        ("Cup,71", "Winter Cup,71", True),
    ],
)
def test_a_cancelled_fixture_neither_waits_nor_takes_a_rematchs_result(
    write, fixture, later, graded
):
    def upload(day, *rows):
        text = "date,map,team1,team2,score1,score2,event,series_id\n"
        text += "".join(f"2026-01-{row}\n" for row in ["03 18:00,Bind,A,B,13,7,Cup,1", *rows])
        with time_machine.travel(datetime(2026, 1, day, tzinfo=UTC)):
            spikerate.import_results(write("s.csv", text), update=True)
        return spikerate.load("s").ledger()

    stays = "25 18:00,,B,C,,,Cup,2"
    assert "2 await" in upload(4, f"10 18:00,,A,C,,,{fixture}", stays).summary
    frozen = spikerate.load("s").entries
    assert "1 await" in upload(5, stays).summary
    ledger = upload(16, stays, f"15 18:00,Bind,A,C,13,5,{later}")
    assert ledger.table[["graded", "waiting"]].iloc[0].tolist() == [graded, False]
    assert spikerate.load("s").entries[:2] == frozen


def test_a_saved_ledger_outlives_its_dataset(upload, cli, tmp_path, write):
    upload(4, 12, "10 18:00,,A,=C,,")
    frozen, saved = spikerate.load("s").entries, tmp_path / "ledger.csv"
    cli("ledger", "--out", saved, "--dataset", "s")
    cli("delete", "s", "--yes")
    restore = "ledger", "--dataset", "s", "--json", "--restore"
    assert [cli(*restore, saved).json["restored"] for _ in range(2)] == [1, 0]
    upload(11, 12, "10 18:00,Bind,A,=C,13,5")
    assert spikerate.load("s").entries == frozen
    assert table()["graded"].tolist() == [True]

    text = saved.read_text(encoding="utf-8")
    for chance, said in (
        ("0.5", "a frozen forecast never changes"),
        ("7", "Row 2 of x.csv has no valid p."),
        ("x", "no valid p."),
    ):
        assert said in cli(*restore, write("x.csv", text.replace(repr(frozen[0].p), chance))).err
    assert "no column match" in cli(*restore, tmp_path / "s.csv").err


def test_two_ledgers_join_in_the_order_frozen(write, cli, tmp_path):
    def upload(dataset, day, *rows):
        text = HEADER + "".join(f"2026-01-{row}\n" for row in rows)
        with time_machine.travel(datetime(2026, 1, day, tzinfo=UTC)):
            spikerate.import_results(write("s.csv", text), dataset, update=True)

    news = "05 18:00,Bind,D,A,13,1"
    upload("laptop", 4, "09 18:00,,B,D,,", "10 18:00,,A,C,,")
    upload("desk", 6, news, "10 19:00,,C,A,,", "17 18:00,,D,B,,")
    for dataset in ("laptop", "desk"):
        cli("ledger", "--dataset", dataset, "--out", tmp_path / f"{dataset}.csv")
    played = "09 18:00,Bind,B,D,13,5", "10 19:00,Bind,C,A,13,5", "17 18:00,Bind,D,B,13,5"
    for dataset, other in (("laptop", "desk"), ("desk", "laptop")):
        restore = "ledger", "--json", "--dataset", dataset, "--restore", tmp_path / f"{other}.csv"
        assert [cli(*restore).json["restored"] for _ in range(2)] == [2, 0]
        upload(dataset, 20, news, *played)
        joined = spikerate.load(dataset).ledger().table
        assert joined["frozen_at"].dt.day.tolist() == [4, 4, 6, 6]
        assert joined["match"].factorize()[0].tolist() == [0, 1, 1, 2], "a rematch is its own"
        assert joined["winner"].tolist() == ["B", "C", "C", "D"]
        assert joined["graded"].tolist() == [True, False, True, True]
