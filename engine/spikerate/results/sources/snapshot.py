"""The pinned snapshot: VLR.gg results as two open projects collected them."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any

from spikerate.common.progress import Progress, silent
from spikerate.results import known
from spikerate.results.aliases import current_name
from spikerate.results.records import BoxScore, MapResult, Series, VetoStep
from spikerate.results.sources import conventions, pins
from spikerate.results.sources.download import fetch

CREDIT = (
    "Results from VLR.gg, as collected in araise3/vct-2026-data-analysis and bes57/Bobo.GG "
    "on GitHub."
)

_Row = dict[str, Any]
_FOUNDING_REGIONS = {
    team: region
    for region, teams in {**known.LEAGUES_2023, "China": known.CHINA_AT_LOCK_IN}.items()
    for team in teams
}
_LOCK_IN = 1188


def read_snapshot(progress: Progress = silent) -> list[Series]:
    """Download and check every file, then join them."""
    files = _download(progress)
    progress("Reading the snapshot", 1.0)
    results = json.loads(files[pins.RESULTS])
    vetoes = {row["id"]: row.get("veto") for row in json.loads(files[pins.VETOES])["rows"]}
    details = {
        (row["m"], row["mi"], row["t"]): row for row in json.loads(files[pins.SIDES])["rows"]
    }
    line_ups = _line_ups(files[path] for path in pins.PLAYERS)

    series = []
    for row in sorted(results["rows"], key=lambda row: (row["ts"], row["id"])):
        event = results["events"][str(row["e"])]
        teams = (row["team1"], row["team2"])
        veto = _veto(row.get("veto") or vetoes.get(row["id"]) or [], teams)
        maps = [
            _map(
                played,
                conventions.picker(veto, played["map"]),
                [details.get((row["id"], number, team)) for team in teams],
                line_ups.get((str(row["id"]), played["map"]), []),
            )
            for number, played in enumerate(row["maps"], 1)
        ]
        series.append(
            Series(
                series_id=str(row["id"]),
                played_at=conventions.from_new_york(datetime.fromisoformat(row["ts"])),
                team1=teams[0],
                team2=teams[1],
                event=event["name"].replace("Vct ", "VCT ").replace("Emea", "EMEA"),
                stage=row["w"],
                region1=_region(teams[0], row["e"], event),
                region2=_region(teams[1], row["e"], event),
                best_of=2 * max(row["s1"], row["s2"]) - 1,
                maps=tuple(maps),
                veto=veto,
            )
        )
    return series


def _download(progress: Progress) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    pool = ThreadPoolExecutor(4)
    try:
        contents = pool.map(
            lambda path: fetch(pins.ORIGIN, path, sha256=pins.CHECKSUMS[path]), pins.CHECKSUMS
        )
        for path, content in zip(pins.CHECKSUMS, contents, strict=True):
            files[path] = content
            progress("Downloading the snapshot", len(files) / len(pins.CHECKSUMS))
    finally:
        pool.shutdown(cancel_futures=True)
    return files


def _region(team: str, event_id: int, event: _Row) -> str | None:
    """At an international event a team has no region of its own: the panel carries the last one."""
    if event_id == _LOCK_IN:
        return _FOUNDING_REGIONS[current_name(team)]
    return None if event["region"] == "International" else str(event["region"])


def _veto(steps: list[_Row], teams: tuple[str, str]) -> tuple[VetoStep, ...]:
    listed = {current_name(team): number for number, team in enumerate(teams, 1)}
    return tuple(
        VetoStep(listed[current_name(step["t"])] if step["t"] else None, step["a"], step["m"])
        for step in steps
    )


def _map(
    played: _Row, picked_by: int | None, details: list[_Row | None], named: list[BoxScore]
) -> MapResult:
    result = MapResult(
        winner=1 if played["s1"] > played["s2"] else 2,
        map_name=played["map"],
        score1=played["s1"],
        score2=played["s2"],
        picked_by=picked_by,
    )
    first, second = details
    if first is None or second is None:
        return result._replace(box_scores=tuple(named))
    nameless = [
        BoxScore(team, None, None, agent, rating, acs, adr, kills, deaths, assists)
        for team, detail in enumerate((first, second), 1)
        for agent, _, kills, deaths, assists, _, _, rating, acs, _, adr, _ in detail["pl"]
    ]
    # One file has names and the other agents. A player's figures are the only link between them.
    agents = {(line.team, line.acs, *line[-3:]): line.agent for line in nameless}
    lines = [line._replace(agent=agents.get((line.team, line.acs, *line[-3:]))) for line in named]
    sides = (first["atkW"], first["defW"], second["atkW"], second["defW"])
    return conventions.with_sides(result, sides)._replace(box_scores=tuple(lines or nameless))


def _line_ups(files: Iterable[bytes]) -> dict[tuple[str, str], list[BoxScore]]:
    """Named box scores by match id and map. The first organisation listed is team 1."""
    line_ups: dict[tuple[str, str], list[BoxScore]] = defaultdict(list)
    first_listed: dict[tuple[str, str], str] = {}
    for content in files:
        for row in csv.DictReader(io.StringIO(content.decode())):
            if profile := re.search(r"/player/(\d+)", row["ProfileURL"]):
                key = (row["MatchID"], row["MapName"].removesuffix("PICK"))
                team = 1 if first_listed.setdefault(key, row["Org"]) == row["Org"] else 2
                figures = [row[column] for column in ("R2.0", "ACS", "ADR", "K", "D", "A")]
                numbers = [float(figure) if figure else None for figure in figures]
                line_ups[key].append(BoxScore(team, row["Player"], profile[1], None, *numbers))
    return line_ups
