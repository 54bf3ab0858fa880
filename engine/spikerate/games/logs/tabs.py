"""The tabs of a workbook that hold games, as one table."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from spikerate.common.errors import SpikerateError
from spikerate.common.tables.columns import are_alike, match_columns, simplified
from spikerate.common.tables.table import Table
from spikerate.games.logs import column_roles
from spikerate.games.logs.column_roles import Choices
from spikerate.games.logs.headers import FIELDS
from spikerate.games.logs.reader import games_from
from spikerate.games.logs.shapes import SHAPES, Conventions, Plan

_GAME = "Game"


def joined(table: Table, choices: Choices | None) -> Table:
    """Under the headers of the tab that fits best. Its `tabs` say why any was left out."""
    own = {name: tab for name, tab in table.tabs.items() if isinstance(tab, Table) and len(tab)}
    if len(own) < 2:
        return table
    plans = {name: _plan(tab, choices) for name, tab in own.items()}
    best = table.sheet or ""
    if plans[best] or sum(are_alike(tab.headers, table.headers) for tab in own.values()) < 2:
        best = _best(own, plans, best)
    plan, tabs, parts = plans[best], dict(table.tabs), {}
    for name, tab in own.items():
        if renamed := _renamed(tab, plans[name], own[best], plan):
            parts[name] = replace(tab, columns={new: tab.columns[h] for h, new in renamed.items()})
            continue
        other = plans[name]
        tabs[name] = (
            f"{SHAPES[other.shape].label}, unlike {best}: choose it alone"
            if other
            else "no games were recognised"
        )
        if table.tabs_chosen:
            raise SpikerateError(f"The tab {name!r} cannot be read with the others ({tabs[name]}).")
    for name in _copies(parts, plan):
        tabs[name] = "the same games as in another tab"
        del parts[name]
    stack = list(parts.values())
    whole = pa.concat_tables([pa.table(tab.columns) for tab in stack], promote_options="default")
    columns = {header: pc.fill_null(whole[header], "") for header in whole.column_names}
    names = pa.chunked_array([pa.repeat(name, len(tab)) for name, tab in parts.items()])
    if plan and "game" in plan.columns:
        if _repeat_ids(stack, plan):
            ids = columns[header := plan.columns["game"][0]]
            named = pc.binary_join_element_wise(names, ids, " ")
            columns[header] = pc.if_else(pc.equal(ids, ""), "", named)
    elif len(parts) > 1 and _is_one_game(own[best]):
        columns[_GAME] = names
    return Table(columns, stack[0].first_row, sheet=best, tabs=tabs, parts=stack)


def _plan(table: Table, choices: Choices | None) -> Plan | None:
    present = set(map(simplified, table.headers))
    listed = column_roles.listed_choices(choices).items()
    try:
        chosen = {field: own for field, own in listed if present >= set(map(simplified, own))}
        plan = column_roles.guess(table, chosen).certain()
    except SpikerateError:
        return None
    return None if plan.lacking() else plan


def _best(tabs: dict[str, Table], plans: dict[str, Plan | None], by_header: str) -> str:
    """One in the shape that gives most games: a table of standings may pass for a single race."""
    read = {name: plan for name, plan in plans.items() if plan}
    games = Counter[str]()
    if len({plan.shape for plan in read.values()}) > 1:
        for name, plan in read.items():
            with suppress(SpikerateError):
                games[plan.shape] += len(games_from(tabs[name], plan, Conventions("dmy", "point")))
    return max(read, key=lambda n: (games[read[n].shape], n == by_header), default=by_header)


def _renamed(tab: Table, own: Plan | None, best: Table, plan: Plan | None) -> dict[str, str]:
    """Each of the tab's headers as the best tab has it, or none if it holds something else."""
    spelled = {simplified(header): header for header in best.headers}
    renamed = {header: spelled.get(simplified(header), header) for header in tab.headers}
    if own and plan and own.shape == plan.shape:
        by_player = plan.shape == "column-per-player"
        if by_player and not {*renamed.values()} & {*best.headers}:
            return {}
        for field, headers in own.columns.items():
            theirs = plan.columns.get(field, ())
            if by_player and field in ("rank", "score"):
                continue
            for header, new in zip(headers, theirs, strict=False):
                renamed = {h: n for h, n in renamed.items() if n != new} | {header: new}
        return renamed
    return renamed if tab is best or are_alike(tab.headers, best.headers) else {}


def _copies(parts: dict[str, Table], plan: Plan | None) -> list[str]:
    """Such as the weeks beside a tab of the whole season. Only dates or ids can show it."""
    if not plan or not {"date", "game"} & set(plan.columns):
        return []
    used = plan.headers()
    rows = {
        name: {row for row in zip(*map(tab.cells, used), strict=True) if any(row)}
        for name, tab in parts.items()
        if set(used) <= set(tab.headers)
    }
    copies = []
    for name in reversed(list(rows)):
        if any(rows[name] <= other for each, other in rows.items() if each != name):
            copies.append(name)
            del rows[name]
    return copies


def _repeat_ids(parts: list[Table], plan: Plan) -> bool:
    """Each tab may count its games from 1, unless it holds just one side of them."""
    header = plan.columns["game"][0]
    ids = [set(tab.cells(header)) - {""} for tab in parts if header in tab.headers]
    sides = set(plan.headers("team") or plan.headers("player"))
    counts = {len(set(tab.cells(side)) - {""}) for tab in parts for side in sides & {*tab.headers}}
    repeated = len(ids) == len(parts) and sum(map(len, ids)) > len(set().union(*ids))
    return repeated and any(count != 1 for count in counts)


def _is_one_game(table: Table) -> bool:
    """It lists each player once, and nothing tells games apart."""
    named = match_columns(table.headers, FIELDS)
    players = list(filter(None, table.cells(named["player"]))) if "player" in named else []
    return not {"game", "date"} & set(named) and 1 < len(players) == len(set(players))
