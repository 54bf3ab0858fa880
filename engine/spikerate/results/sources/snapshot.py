"""The pinned snapshot: VLR.gg results as two open projects collected them."""

import csv
import io
from collections import defaultdict
from collections.abc import Iterable

from spikerate.common.progress import Progress, silent
from spikerate.results.records import BoxScore, MapResult, PatchNote, Series
from spikerate.results.sources import pins, publisher, publisher_files
from spikerate.results.sources.download import fetch, fetch_all

CREDIT = (
    "Results from VLR.gg, as collected in araise3/vct-2026-data-analysis and bes57/Bobo.GG "
    "on GitHub. Events' dates and patches from Liquipedia (CC BY-SA 3.0)."
)


def read_snapshot(progress: Progress = silent) -> list[Series]:
    """Download and check every file, then join them."""
    files = _download(progress)
    progress("Reading the snapshot", 1.0)
    by_name = {path.rpartition("/")[2]: files[path] for path in pins.PUBLISHER}
    line_ups = _line_ups(files[path] for path in pins.PLAYERS)
    return [
        series._replace(
            maps=tuple(
                _with_names(played, line_ups.get((series.series_id, str(played.map_name)), []))
                for played in series.maps
            )
        )
        for series in publisher.read_series(by_name, files[pins.VETOES])
    ]


def read_patch_notes() -> list[PatchNote]:
    content = fetch(pins.ORIGIN, pins.PATCH_NOTES, sha256=pins.CHECKSUMS[pins.PATCH_NOTES])
    return publisher.read_patch_notes({publisher_files.PATCH_NOTES: content})


def _download(progress: Progress) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    for path, content in zip(pins.CHECKSUMS, fetch_all(pins.ORIGIN, pins.CHECKSUMS), strict=True):
        files[path] = content
        progress("Downloading the snapshot", len(files) / len(pins.CHECKSUMS))
    return files


def _with_names(played: MapResult, named: list[BoxScore]) -> MapResult:
    """One publisher has names and the other agents. A player's figures are the only link."""
    if not named:
        return played
    alike = defaultdict(list)
    for line in played.box_scores:
        alike[line.team, line.acs, *line[-3:]].append(line)

    def agent(line: BoxScore) -> str | None:
        twins = alike[line.team, line.acs, *line[-3:]] or [line]
        return min(
            twins, key=lambda twin: (twin.adr != line.adr, twin.player_id != line.player_id)
        ).agent

    return played._replace(box_scores=tuple(line._replace(agent=agent(line)) for line in named))


def _line_ups(files: Iterable[bytes]) -> dict[tuple[str, str], list[BoxScore]]:
    """Named box scores by match id and map. The first organisation listed is team 1."""
    line_ups: dict[tuple[str, str], list[BoxScore]] = defaultdict(list)
    first_listed: dict[tuple[str, str], str] = {}
    for content in files:
        for row in csv.DictReader(io.StringIO(content.decode())):
            if profile := publisher.profile_id(row["ProfileURL"]):
                key = (row["MatchID"], row["MapName"].removesuffix("PICK"))
                team = 1 if first_listed.setdefault(key, row["Org"]) == row["Org"] else 2
                figures = [row[column] for column in ("R2.0", "ACS", "ADR", "K", "D", "A")]
                numbers = [float(figure) if figure else None for figure in figures]
                line_ups[key].append(BoxScore(team, row["Player"], profile, None, *numbers))
    return line_ups
