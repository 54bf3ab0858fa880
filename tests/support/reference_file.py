"""A stand-in for the reference database."""

from datetime import timedelta

import duckdb
import pandas as pd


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
