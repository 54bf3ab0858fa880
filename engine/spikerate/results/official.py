"""What would be stored had no scrim ever been imported. Everything public is made from it."""

from collections.abc import Iterable
from datetime import datetime

import pandas as pd

from spikerate.common.names import fold
from spikerate.results.identity.aliases import Merges, other_names
from spikerate.results.identity.copies import free_id
from spikerate.results.records import SCRIM, SHEET
from spikerate.results.store.ledger import Entry
from spikerate.results.tables import Tables


def official_tables(tables: Tables) -> Tables:
    scrims = set(tables.series.loc[tables.series["kind"] == SCRIM, "series_id"])
    played = [t[~t["series_id"].isin(scrims)].reset_index(drop=True) for t in tables[:-1]]
    if ids := _freed_ids(played[0]["series_id"].tolist(), scrims):
        played = [table.replace({"series_id": ids}) for table in played]
    fixtures = tables.fixtures[tables.fixtures["kind"] != SCRIM]
    return Tables._make([*played, fixtures.reset_index(drop=True)])


def official_merges(merges: Merges, official: Tables) -> list[tuple[str, str]]:
    """The same teams are joined, but none goes by a name or a spelling that only a scrim has."""
    names = _names(official)
    spelt = {fold(name): name for name in reversed(names)}
    kept = []
    for pair in merges:
        name, into = (each if each in names else spelt.get(fold(each)) for each in pair)
        if name and into:
            kept.append((name, into))
        elif name:
            spelt[fold(pair[1])] = name  # it stands for the scrims' name in later merges
    return kept


def official_entries(entries: Iterable[Entry], everything: Tables) -> list[Entry]:
    """The public ones, unless their fixture has since been marked as a scrim.

    Their matches are numbered afresh, as a gap would show where a scrim was.
    """
    rows = pd.concat([everything.series, everything.fixtures])
    scrim = rows["kind"] == SCRIM
    scrims = _meetings(rows[scrim])
    scrims -= _meetings(rows[~scrim & rows["played_at"].isin(rows["played_at"][scrim])])
    numbers: dict[int, int] = {}
    return [
        entry._replace(match=numbers.setdefault(entry.match, len(numbers) + 1))
        for entry in entries
        if not entry.private and _meeting(entry.starts_at, entry.team1, entry.team2) not in scrims
    ]


def has_imports(tables: Tables) -> bool:
    """Whether a user added any of these results or fixtures."""
    typed = ((table["source"] == SHEET).any() for table in (tables.series, tables.fixtures))
    return any(typed) or any(t["batch"].notna().any() for t in (tables.maps, tables.fixtures))


def _meeting(start: datetime, *teams: str) -> tuple[datetime, frozenset[str]]:
    return start, frozenset(map(fold, teams))


def _meetings(rows: pd.DataFrame) -> set[tuple[datetime, frozenset[str]]]:
    return {_meeting(*row) for row in rows[["played_at", "team1", "team2"]].to_numpy().tolist()}


def _names(tables: Tables) -> dict[str, None]:
    """In order of appearance, and then the other names of the pro teams among them."""
    rows = pd.concat([tables.series, tables.fixtures]).sort_values("played_at", kind="stable")
    written = pd.unique(rows[["team1", "team2"]].to_numpy().ravel()).tolist()
    return dict.fromkeys([*written, *(other for name in written for other in other_names(name))])


def _freed_ids(ids: Iterable[str], scrims: set[str]) -> dict[str, str]:
    """The ids that series would have had, if a scrim had not taken theirs first."""
    shared, freed = {key.rstrip("+") for key in scrims}, dict[str, str]()
    taken: set[str] = set()
    for key in ids:
        if key.rstrip("+") in shared:
            freed[key] = free_id(key.rstrip("+"), taken)
            taken.add(freed[key])
    return freed
