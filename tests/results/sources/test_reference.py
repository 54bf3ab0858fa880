"""The reference database, on files built to its reported schema."""

from datetime import timedelta

import duckdb
import pandas as pd
import pytest
from local_server import serving

import spikerate
from spikerate.results.sources.reference import read_reference
from spikerate.workflows.importing import stored_series


def build(path, series, whose_side="winner", after=""):
    names = ("matches", "maps", "rounds", "player_map", "players", "teams")
    tables = {name: [] for name in names}
    for s in series:
        tags = {1: "AAA", 2: "BBB"}
        veto = [
            f"{tags[v.team]} {v.action} {v.map_name}" if v.team else f"{v.map_name} remains"
            for v in s.veto
        ]
        wins = [sum(m.winner == n for m in s.maps) for n in (1, 2)]
        tables["teams"] += [{"team_id": team, "team_name": team} for team in (s.team1, s.team2)]
        tables["matches"].append(
            {"match_id": s.series_id, "event": s.event, "utc_timestamp": s.played_at, "team0_id": s.team1,
             "ts_et": s.played_at - timedelta(hours=5), "team1_id": s.team2, "score0": wins[0], "score1": wins[1],
             "status": "final", "format": f"Bo{s.best_of}", "veto": [*veto, "odd words"], "is_showmatch": False}
        )  # fmt: skip
        for number, m in reversed(list(enumerate(s.maps))):
            key = {"match_id": s.series_id, "game_id": str(9 - number)}
            picker = m.picked_by and m.picked_by - 1
            tables["maps"].append(
                key
                | {
                    "map_name": m.map_name,
                    "picked_by_team": picker,
                    "score0": m.score1,
                    "score1": m.score2,
                }
            )
            wins = [
                (t, a)
                for t, a, n in (
                    (0, 1, m.attack1),
                    (0, 0, m.defence1),
                    (1, 1, m.attack2),
                    (1, 0, m.defence2),
                )
                for _ in range(n)
            ]
            for count, (team, attacked) in enumerate(wins, 1):
                side = attacked ^ {"winner": 0, "team0": team, "team1": 1 - team}[whose_side]
                outcome = "elimination" if count % 2 else ["defuse", "bomb_detonated"][attacked]
                tables["rounds"].append(
                    key
                    | {
                        "round_num": count,
                        "winner_team": team,
                        "side": ["defense", "attack"][side],
                        "outcome": outcome,
                    }
                )
            for line in m.box_scores:
                tables["players"].append({"player_id": line.player, "player_name": line.player})
                tables["player_map"].append(
                    key | {"player_id": line.player, "team_idx": line.team - 1, "acs_all": line.acs}
                )
    with duckdb.connect(path) as connection:
        for name, rows in tables.items():
            connection.register("rows", pd.DataFrame(rows).convert_dtypes())
            connection.execute(f"CREATE TABLE {name} AS SELECT * FROM rows")
        connection.execute(after or "SELECT 1")
    return path


@pytest.mark.parametrize("whose_side", ["winner", "team0", "team1"])
def test_everything_is_read_whoever_the_side_belongs_to(league, tmp_path, whose_side):
    def essence(s):
        return (
            s[:4],
            s.best_of,
            s.veto,
            [(m[:9], [(b.team, b.player, b.acs) for b in m.box_scores]) for m in s.maps],
        )

    found = read_reference(file=build(tmp_path / "r.duckdb", league[:20], whose_side))
    assert list(map(essence, found)) == list(map(essence, league[:20]))


def test_a_match_counts_once_and_takes_its_corrected_score(small, league, tmp_path, cli):
    first = league[0].maps[0]
    corrected = first._replace(**{f"score{3 - first.winner}": 0, f"score{first.winner}": 13})
    fresh = [
        league[0]._replace(maps=(corrected, *league[0].maps[1:])),
        league[1]._replace(series_id="new"),
    ]
    file = build(tmp_path / "r.duckdb", fresh)
    info = cli("refresh", "--file", file, "--dataset", "small", "--json").json
    assert info["series"] == len(league) + 1
    stored = stored_series(small.path)[0]
    assert (stored.maps[0][:4], stored.region1) == (corrected[:4], league[0].region1)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("DROP TABLE maps", "no table maps"),
        (
            "ALTER TABLE maps RENAME TO real; CREATE VIEW maps AS SELECT * FROM real",
            "no table maps",
        ),
        ("ALTER TABLE matches DROP status", "lacks status"),
        ("UPDATE maps SET score0 = score0 + 20", "impossible scores"),
        ("ALTER TABLE maps ALTER score0 TYPE TEXT", "expected kind"),
    ],
)
def test_an_odd_file_is_refused_and_nothing_changes(small, league, tmp_path, cli, damage, message):
    before, file = small.path.read_bytes(), build(tmp_path / "r.duckdb", league[:5], after=damage)
    ran = cli("refresh", "--source", "reference", "--file", file, "--dataset", "small")
    assert (ran.status, small.path.read_bytes()) == (2, before)
    assert message in ran.err


def test_auto_takes_the_reference_and_else_the_snapshot(shared, league, tmp_path, cli, monkeypatch):
    served = [build(tmp_path / "r.duckdb", league[:5]).read_bytes(), b"<html>Gone</html>"]

    def answer(path):
        return 200, served.pop(0) if path.endswith("vct.duckdb") else (
            shared / "mirror" / path[1:]
        ).read_bytes()

    with serving(answer) as (url, _):
        monkeypatch.setenv("SPIKERATE_MIRROR", url)
        monkeypatch.delenv("SPIKERATE_OFFLINE")
        assert cli("refresh", "--json").json["source"] == "reference"
        assert "not a DuckDB file. Using the snapshot" in cli("refresh").err
    assert spikerate.load().info()["series"] == 5 + 1987
