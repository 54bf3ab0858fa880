"""Results written in the layout of the archive and its calendar, by path in a mirror."""

import csv
import io
import json
from collections import defaultdict

from spikerate.results.sources.archive_calendar import FOLDER
from spikerate.results.sources.archive_rows import REGIONS, REPOSITORY
from spikerate.results.sources.archive_seasons import COMMITS, SEASONS

STATS = f"{REPOSITORY}/{COMMITS[0]}/data/stats"
HEADERS = {
    "events": "event_id,year,tier,region,name,slug,status",
    "matches": "match_id,event_id,series,start_utc,patch,best_of,team1_id,team1,team1_tag,"
    "team2_id,team2,team2_tag,score1,score2,winner,url",
    "maps": "game_id,match_id,map_no,map,picked_by,duration,score1,score2,winner,"
    "team1_atk,team1_def,team1_ot,team2_atk,team2_def,team2_ot,team1_comp,team2_comp",
    "vetoes": "match_id,step,team,team_tag,action,map",
    "player_stats": "game_id,match_id,team,team_id,team_tag,player_id,player,country,agent,"
    "rating,rating_atk,acs,kills,deaths,assists,kast,adr",
}


def table(name, rows):
    """Each row is a line of text, or a list of cells."""
    out = io.StringIO()
    lines = [row.split(",") if isinstance(row, str) else row for row in [HEADERS[name], *rows]]
    csv.writer(out).writerows(lines)
    return out.getvalue().encode()


def seasons(results):
    """The pinned files. Ids must be numbers, and a team that has none is given one."""
    events, teams, rows, game = {}, {}, defaultdict(list), 0
    codes = {region: code for code, region in REGIONS.items()}
    for s in results:
        year, key, tags = s.played_at.year, s.series_id, {1: "ONE", 2: "TWO", None: ""}
        code = codes.get(s.region1, "INTL") if s.region1 == s.region2 else "INTL"
        lock_in = "LOCK//IN" in s.event
        number = 1188 if lock_in else 5000 + len(events)
        event = events.setdefault(s.event, [number, year, "league", code, s.event, "", "completed"])
        one, two = (
            given or teams.setdefault(name, 50_000 + len(teams))
            for name, given in ((s.team1, s.team1_id), (s.team2, s.team2_id))
        )
        wins = [sum(m.winner == team for m in s.maps) for team in (1, 2)]
        rows[year, "matches"].append(
            [key, event[0], s.stage, f"{s.played_at.isoformat()}Z",
             None if s.patch_inferred else s.patch, s.best_of,
             one, s.team1, "ONE", two, s.team2, "TWO", *wins, 1 + (wins[1] > wins[0]), ""]
        )  # fmt: skip
        for n, step in enumerate(s.veto, 1):
            action = step.action.replace("decider", "remains")
            rows[year, "vetoes"].append([key, n, step.team, tags[step.team], action, step.map_name])
        for n, m in enumerate(s.maps, 1):
            game += 1
            rows[year, "maps"].append(
                [game, key, n, m.map_name, m.picked_by, "-", m.score1, m.score2, m.winner,
                 m.attack1, m.defence1, "", m.attack2, m.defence2, "", "", ""]
            )  # fmt: skip
            rows[year, "player_stats"] += [
                [game, key, b.team, "", "", b.player_id, b.player, "", b.agent,
                 b.rating, "", b.acs, b.kills, b.deaths, b.assists, "", b.adr]
                for b in m.box_scores
            ]  # fmt: skip
    years = [year for year in SEASONS if rows[year, "matches"]]
    return {f"{STATS}/events.csv": table("events", events.values())} | {
        f"{STATS}/{year}/{name}.csv": table(name, rows[year, name])
        for year in years
        for name in list(HEADERS)[1:]
    }


def listed(key, start, team1="Otters", team2="Herons", score=(None, None), **changes):
    """One match of the calendar."""
    return {
        "match_id": str(key), "event_id": 1, "event_name": "VCT 2027: EMEA Kickoff",
        "region": "EMEA", "phase": "Upper Round 1 Main Event", "best_of": None,
        "start_utc": start, "updated_at": start, "team1": team1, "team2": team2,
        "score1": score[0], "score2": score[1],
        "status": "Upcoming" if score[0] is None else "Completed",
    } | changes  # fmt: skip


def calendar(*current, **filed):
    """`filed` has the matches of each event that has ended, by its file's name."""

    def matches(rows):
        return {"schema_version": 4, "events": {row["match_id"]: row for row in rows}}

    files = {
        "data/matches.json": matches(current),
        "feeds/index.json": {"archives": [{"file": f"Calendar_Files/{n}.ics"} for n in filed]},
        **{f"data/archive/{name}.json": matches(rows) for name, rows in filed.items()},
    }
    return {f"{FOLDER}/{path}": json.dumps(content).encode() for path, content in files.items()}


def mirror(folder, files):
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
