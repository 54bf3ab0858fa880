"""Whether a column that is headed like tiers holds them, and not ranks, groups or levels."""

import re
from collections.abc import Sequence
from itertools import pairwise

from spikerate.common.names import fold
from spikerate.common.tables.cells import MISSING
from spikerate.common.tables.columns import simplified
from spikerate.results.events.tiers import MOST_TIERS, stated_rank, tier_called
from spikerate.results.sheets.fields import FIELDS
from spikerate.results.sheets.map_rows import grouped, meeting
from spikerate.results.sheets.rows import Row

_RANK = re.compile(
    r"(?i)(iron|bronze|silver|gold|plat(inum)?|diamond|asc(endant)?|imm(ortal|o)?|radiant)\W*\d?"
)
_FEW_MOVES = 5


def tier_in(row: Row) -> str | None:
    return None if row["tier"].lower() in MISSING else tier_called(row["tier"]) or None


def why_not_tiers(rows: list[Row], header: str, headers: Sequence[str]) -> str | None:
    """A column headed Tier may hold any names. Under Division or Level they must tell an order."""
    rows = [row for row in rows if tier_in(row)]
    tiers = {tier_in(row) or "" for row in rows}
    matches = [m for m in grouped(rows, meeting) if m[1:] and (m[0]["date"] or m[0]["series_id"])]
    if 4 * sum(len({fold(tier_in(row) or "") for row in m}) > 1 for m in matches) > len(matches):
        return "it differs between the rows of one match"
    if set(headers) <= FIELDS.keys() and "series_id" in headers:  # an export
        return None
    if 2 * sum(bool(_RANK.fullmatch(tier)) for tier in tiers) > len(tiers):
        return "it holds players' ranks"
    if "tier" in simplified(header):
        return None
    if odd := sorted(tier for tier in tiers if stated_rank(tier) is None):
        return f"{odd[0][:40]!r} does not say how high it stands"
    if len(tiers) > MOST_TIERS or _keeps_changing(rows):
        return "it changes too often"
    return None


def _keeps_changing(rows: list[Row]) -> bool:
    """Teams stay in a tier for a season."""
    by_team = grouped(sorted(rows, key=lambda row: row["time"]), lambda row: fold(row["team1"]))
    steps = (pair for own in by_team for pair in pairwise(own))
    moves = [tier_in(a) != tier_in(b) for a, b in steps if a["time"] != b["time"] or not a["time"]]
    return sum(moves) > max(_FEW_MOVES, len(moves) / 3)
