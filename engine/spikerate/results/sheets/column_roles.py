"""Which column holds which field. Headers propose, and the cells must bear them out.

A field that no header names goes to the one column whose cells fit it. If several do, the user is
asked. What the user has chosen is never overruled.
"""

import re
from collections.abc import Mapping

from spikerate.common.errors import SpikerateError
from spikerate.common.tables.checks import mostly
from spikerate.common.tables.table import Table
from spikerate.common.tables.vocabulary import words
from spikerate.results.sheets.proposal import RESULT, VETOED, Proposal, is_kind
from spikerate.results.sheets.result_columns import find_result
from spikerate.results.sheets.team_columns import find_teams

_ROUND_TIME = re.compile(r"[05\D]$")


def columns_of(table: Table, chosen: Mapping[str, str], team: str) -> dict[str, str]:
    """Field to header. Team 2 is missing if other rows name it, and both are if `team` met no one.

    A row that lists the maps of a series has the fields `map1_name`, `map1_score` and so on.
    """
    roles = Proposal(table, chosen)
    if any(map(roles.is_data, table.headers)) and len(roles.columns) < 2:
        raise SpikerateError(
            f"The file has no header: its first row is {', '.join(table.headers)[:80]!r}. Add a row "
            "above it that names the columns, such as date, team1, team2, score1, score2."
        )
    find_date(roles)
    find_teams(roles, team)
    find_result(roles)
    find_details(roles)
    return roles.columns


def find_date(roles: Proposal) -> None:
    if roles.lacks("date", "date"):
        dates = roles.spare("date")
        roles.settle("date", [h for h in dates if "date" in words(h)] or dates, "the date")
    if "date" not in roles.columns:
        roles.columns.pop("time", None)
    elif roles.open("time"):  # unlike its start, the length of a match is seldom a round number
        times = [h for h in roles.spare("time") if mostly(roles.cells[h], _ROUND_TIME.search, 0.9)]
        roles.settle("time", times)


def find_details(roles: Proposal) -> None:
    if roles.lacks("map", "map") and roles.open("map1_score"):
        roles.settle("map", roles.spare("map", but=VETOED))
    if roles.open("kind"):
        roles.settle("kind", [h for h in roles.spare("name") if mostly(roles.cells[h], is_kind)])
    if roles.open("player", "round"):
        _find_player(roles)


def _find_player(roles: Proposal) -> None:
    """Where the rows of a map are alike but for a name."""
    of_map = ("date", "series_id", "map", "team1", "team2", "teams", *RESULT)
    headers = [roles.columns[field] for field in of_map if field in roles.columns]
    maps = list(zip(*(roles.cells[header] for header in headers), strict=True))
    if roles.open("date", "series_id", "map") or 4 * len(set(maps)) > len(maps):
        return

    def tells_apart(header: str) -> bool:
        return len(set(zip(maps, roles.cells[header], strict=True))) >= 0.8 * len(maps)

    if len(maps) <= 10 * len(set(maps)):
        for field, found in (("player", roles.spare("name")), ("agent", roles.spare("agent"))):
            if roles.open(field):
                roles.settle(field, list(filter(tells_apart, found)))
