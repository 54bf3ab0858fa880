"""The import format, one row per map: its fields, and writing results in it."""

from collections.abc import Iterable

import pandas as pd

from spikerate.panel.records import MapResult, Series

PER_PLAYER = {"players": "player", "agents": "agent", "ratings": "rating", "acs": "acs"}
"""Columns that list one value per player, joined by `|`, and the box score field of each."""

SIDES = ("attack1", "defence1", "attack2", "defence2")

FIELDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("series_id", "date", "event", "stage", "map", "team1", "team2"), ()),
    **dict.fromkeys(("score1", "score2", "winner", "region1", "region2", "picked_by"), ()),
    **dict.fromkeys((*SIDES, "team1_id", "team2_id", "best_of", "patch", "veto"), ()),
    **{f"{column}{team}": () for column in PER_PLAYER for team in (1, 2)},
}


def to_table(results: Iterable[Series]) -> pd.DataFrame:
    """Columns that no row uses are left out."""
    rows = [_row(series, played) for series in results for played in series.maps]
    table = pd.DataFrame(rows, columns=list(FIELDS)).convert_dtypes()
    return table.dropna(axis=1, how="all") if rows else table


def _row(series: Series, played: MapResult) -> dict[str, object]:
    names = {1: series.team1, 2: series.team2, None: None}
    steps = (f"{step.team or ''} {step.action} {step.map_name}".strip() for step in series.veto)
    row = series._asdict() | played._asdict()
    row |= {
        "date": series.played_at and series.played_at.isoformat() + "Z",
        "map": played.map_name,
        "winner": names[played.winner],
        "picked_by": names[played.picked_by],
        "veto": join_list(steps),
    }
    for column, field in PER_PLAYER.items():
        for team in (1, 2):
            lines = (line for line in played.box_scores if line.team == team)
            row[f"{column}{team}"] = join_list(getattr(line, field) for line in lines)
    return row


def join_list(values: Iterable[object]) -> str | None:
    """A `|` inside a name is written as the look-alike `¦`."""
    cells = ["" if value is None else str(value).replace("|", "¦") for value in values]
    return "|".join(cells) if any(cells) else None


def split_list(cell: str) -> list[str]:
    return [value.strip().replace("¦", "|") for value in cell.split("|")] if cell else []
