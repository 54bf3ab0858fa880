"""The shape of a log and the job of each column. Headers propose, and the cells must agree."""

import itertools
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from spikerate.common.errors import ChoiceError, SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables.checks import holds_dates
from spikerate.common.tables.columns import as_options, match_columns
from spikerate.common.tables.table import Table
from spikerate.games.logs import cell_plans, doubts, header_plans
from spikerate.games.logs.headers import FIELDS
from spikerate.games.logs.reader import OTHER_SHAPES, games_from
from spikerate.games.logs.sample import Sample
from spikerate.games.logs.shapes import SHAPES, Columns, Conventions, Plan

Choices = Mapping[str, str | Sequence[str]]
"""A user's header, or headers, for some fields. An empty one leaves its field unused."""

_MOST_TRIED, _MOST_OFFERED = 30, 4
_DECIDERS = ("rank", "result", "winner", "loser", "score", "score1", "score2")


class Guess(NamedTuple):
    """The one reading of a file, or else a `doubt` and the readings that would settle it.

    Where none would, the one plan is not `offered`, and is only somewhere to start from.
    """

    plans: Sequence[Plan]
    doubt: str = ""
    offered: bool = True

    def certain(self) -> Plan:
        if not self.doubt:
            return self.plans[0].settled()
        if not self.offered:
            fix = "For a row per player, give --column game=HEADER, and name player and rank too."
            raise ChoiceError(self.doubt, f"{fix} {OTHER_SHAPES}")
        offers = "".join(f"\n  {_options(plan)}" for plan in self.plans)
        which = "one of these, or name other columns" if self.plans[1:] else "this if it is right"
        raise ChoiceError(self.doubt, f"Add {which}:{offers}")


def listed_choices(choices: Choices | None) -> dict[str, tuple[str, ...]]:
    return {
        field: tuple(filter(None, [own] if isinstance(own, str) else own))
        for field, own in (choices or {}).items()
    }


def guess(table: Table, choices: Choices | None = None) -> Guess:
    """The headers' reading if the cells bear it out, else the cells' own if they have just one.

    Failing both, it is a doubt, or the shape that the columns come nearest to.
    """
    chosen = {}
    for field, own in listed_choices(choices).items():
        found = (match_columns(table.headers, FIELDS, {field: h})[field] for h in own if h)
        match_columns(table.headers, FIELDS, {field: ""})  # refuses an unknown field
        chosen[field] = tuple(dict.fromkeys(found))
    sample = Sample(table, chosen)
    proposed: list[Plan] = []
    doubted: list[tuple[Plan, str]] = []
    for plan in filter(None, (_plan(sample, *each) for each in header_plans.proposals(sample))):
        proposed.append(plan)
        if plan.lacking() or not len(table):
            continue
        plans = doubts.completed(sample, plan)
        if doubt := doubts.doubt(sample, plans[0]):
            doubted += [(each, doubt) for each in plans]
        elif plan.shape != "column-per-player" or not doubted:
            return Guess(plans, _difference(plans))
    if not proposed:
        raise SpikerateError(
            f"No shape of file has all of the fields {', '.join(chosen)}. For a row per player, "
            f"name game, player, and rank or score. {OTHER_SHAPES}"
        )
    nearest = Guess([min(proposed, key=lambda plan: len(plan.lacking()))])
    if not len(table):
        return nearest

    readings, sure = _by_cells(sample)
    if readings and _has_no_header(sample, readings[0]):
        raise SpikerateError(
            "The first row looks like a game. Put a header above it, such as date,player1,player2,"
            "score1,score2."
        )
    if len(readings) == 1 and sure:
        return Guess(readings)
    offers = [
        *readings[:_MOST_OFFERED],
        *(p for p, _ in doubted[:2] if _games(sample, p, strict=True)),
    ]
    if not offers:
        return nearest._replace(doubt=doubted[0][1], offered=False) if doubted else nearest
    causes = (cause for plan, cause in doubted if plan.shape != "column-per-player" or not readings)
    return Guess(
        offers,
        next(causes, "") or _difference(offers) or "The headers do not say who played and who won.",
    )


def _plan(sample: Sample, shape: str, guessed: Columns) -> Plan | None:
    """With the user's choices, if the shape has room for them. A chosen result is the one used."""
    chosen = {field for field, own in sample.chosen.items() if own}
    if not chosen <= set(SHAPES[shape].fields):
        return None
    if {"winner", "loser"} <= chosen and shape != "winner-loser":
        return None
    columns = {**sample.common, **guessed}
    deciding = [at for at, field in enumerate(_DECIDERS) if field in chosen]
    if deciding and shape != "winner-loser":
        columns |= dict.fromkeys(_DECIDERS[: min(deciding[0], 4)], ())
    columns |= {f"player{n}": () for n in "12" if f"team{n}" in chosen}
    return Plan(shape, columns | dict(sample.chosen)).settled()


def _by_cells(sample: Sample) -> tuple[list[Plan], bool]:
    """One reading for each different set of games, and whether any can be taken unasked."""
    readings: dict[Hashable, Plan] = {}
    sure = False
    for shape, columns, certain in itertools.islice(cell_plans.proposals(sample), _MOST_TRIED):
        if (plan := _plan(sample, shape, columns)) and not plan.lacking():
            for each in doubts.completed(sample, plan):
                if games := _games(sample, each):
                    readings.setdefault(
                        (games, each.shape == "winner-loser" and each.columns["loser"]), each
                    )
                    sure |= certain and not doubts.doubt(sample, each)
    return list(readings.values()), sure


def _games(sample: Sample, plan: Plan, *, strict: bool = False) -> Hashable:
    """Who beat whom in the first rows by this reading, or None if it makes little of them."""
    undated = _with_game(plan).but(date=()).settled()
    try:
        games = games_from(sample.table, undated, Conventions("dmy", "point"))
    except ChoiceError as error:
        return str(error) if "--results" in str(error) else None
    except SpikerateError:
        return None
    if len(games.problems) > (0.1 if strict else 0.5) * len(sample):
        return None
    at = games.layout
    return tuple(
        array.tobytes() for array in (at.games, at.teams, at.player, np.array(at.beaten()))
    )


def _has_no_header(sample: Sample, plan: Plan) -> bool:
    names = {fold(cell) for header in plan.sides() for cell in sample[header]}
    return holds_dates(plan.headers("date")) or names >= set(map(fold, plan.sides()))


def _difference(plans: Sequence[Plan]) -> str:
    """The first thing that several readings disagree on."""
    if len({plan.shape for plan in plans} - {"winner-loser"}) > 1:
        return "The file can be read in several shapes."
    if len({plan.shape for plan in plans}) > 1:
        return "The file leaves open which column says who won."
    if plans[1:] and plans[0].shape == "column-per-player":
        return "The file leaves open which headers are the names of players."
    for fields, doubt in (
        (("player", "player1", "player2"), "which columns hold the players of each side"),
        (_DECIDERS, "which column says who won"),
        (("team",), "whether the players form teams"),
        (("game",), "which rows belong to one game"),
    ):
        if len({tuple(map(plan.columns.get, fields)) for plan in plans}) > 1:
            return f"The file leaves open {doubt}."
    return ""


def _with_game(plan: Plan) -> Plan:
    return plan.but(game=plan.key()) if plan.shape == "row-per-player" else plan


def _options(plan: Plan) -> str:
    own = {f: h for f, h in _with_game(plan).columns.items() if f not in ("date", "time", "flag")}
    return as_options((field, header) for field in own for header in own[field] or [""])
