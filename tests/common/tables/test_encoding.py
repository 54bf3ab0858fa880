import gzip

import pytest

import spikerate
from spikerate import SpikerateError
from spikerate.common.tables.encoding import as_text
from spikerate.common.tables.upload import Upload
from spikerate.games import read_games


def results(*teams):
    rows = (f"2025-03-1{day},Bind,{team},NRG,13,7\n" for day, team in enumerate(teams))
    return "date,map,team1,team2,score1,score2\n" + "".join(rows)


@pytest.mark.parametrize(
    ("encoding", "teams"),
    [
        ("cp1254", ["Beşiktaş", "Fenerbahçe"]),
        ("cp1250", ["Příbram"]),
        ("cp1252", ["Leviatán", "KRÜ"]),
        ("cp1252", ["Leviatán"]),
        ("cp1251", ["Спартак"]),
        ("utf-8", ["Beşiktaş"]),
    ],
)
def test_an_import_detects_the_encoding_and_says_which(cli, write, encoding, teams):
    file = write("league.csv", results(*teams).encode(encoding))
    used = cli("import", file, "--json").json["encoding"]
    assert file.read_text(encoding=used) == results(*teams)
    assert f"Read as {used}." in cli("import", file, "--dry-run").out
    panel = spikerate.load("league").panel
    assert len({panel.find_team(team) for team in teams}) == len(teams)


@pytest.mark.parametrize(
    ("encoding", "team"), [("mac-roman", "Malmö"), ("cp850", "Grêmio"), ("cp1254", "Beşiktaş")]
)
def test_a_stated_encoding_is_used_by_every_reader(cli, write, encoding, team):
    file = write("league.csv.gz", gzip.compress(results(team).encode(encoding)))
    assert cli("import", file, "--encoding", encoding, "--json").json["encoding"] == encoding
    assert team in spikerate.load("league").panel.teams
    options = "--encoding", encoding, "--json"

    week = write("week.txt", f"{team} vs NRG".encode(encoding))
    found = cli("predict", "--file", week, "--dataset", "league", *options).json
    assert (len(found["matches"]), found["problems"], found["encoding"]) == (1, [], encoding)

    games = write("games.csv", f"game,player,rank\n1,{team},1\n1,B,2\n".encode(encoding))
    assert read_games(games, encoding=encoding).players == (team, "B")
    rated = cli("games", "rate", games, "--system", "elo", *options).json
    assert (rated["players"][0]["player"], rated["encoding"]) == (team, encoding)


def test_the_whole_file_decides():
    text = "FNATIC vs NRG\n" * 50_000 + "KRÜ vs NRG\n"
    assert as_text(Upload("week", text.encode())) == (text, "utf-8")


def test_a_byte_order_mark_is_dropped_under_a_stated_encoding():
    assert as_text(Upload("week", "KRÜ".encode("utf-8-sig"), "UTF8")) == ("KRÜ", "utf-8")


@pytest.mark.parametrize(
    ("saved", "stated", "message"),
    [
        ("cp1252", "utf-8", "read as utf-8.*--encoding"),
        ("utf-16", "cp1252", "read as cp1252"),
        ("utf-8", "klingon", "no encoding 'klingon'"),
        ("utf-8", "hex", "no encoding 'hex'"),
    ],
)
def test_an_encoding_that_cannot_be_right_is_refused(saved, stated, message):
    with pytest.raises(SpikerateError, match=message):
        as_text(Upload("week", "KRÜ vs NRG".encode(saved), stated))
