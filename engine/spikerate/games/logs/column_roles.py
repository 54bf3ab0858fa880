"""The shape of a log and the job of each column. Headers propose, and the cells must agree."""

import itertools
import re
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from spikerate.common.errors import ChoiceError, SpikerateError
from spikerate.common.tables.checks import holds_dates, is_like_its_cells
from spikerate.common.tables.columns import match_columns
from spikerate.common.tables.table import Table
from spikerate.games.logs import cell_plans, doubts, header_plans
from spikerate.games.logs.headers import FIELDS
from spikerate.games.logs.reader import OTHER_SHAPES, games_from
from spikerate.games.logs.sample import Sample
from spikerate.games.logs.shapes import SHAPES, Columns, Conventions, Plan

Choices = Mapping[str, str | Sequence[str]]
"""A user's header, or headers, for some fields. An empty one leaves its field unused."""

_MOST_TRIED, _MOST_OFFERED = 30, 4
_DECIDERS = ("rank", "result", "winner", "score", "score1", "score2")


class Guess(NamedTuple):
    """The one reading of a file, or else a `doubt` and the readings that would settle it."""

    plans: Sequence[Plan]
    doubt: str = ""

    def certain(self) -> Plan:
        if not self.doubt:
            return self.plans[0].settled()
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
    proposed = [p for each in header_plans.proposals(sample) if (p := _plan(sample, *each))]
    if not proposed:
        raise SpikerateError(
            f"No shape of file has all of the fields {', '.join(chosen)}. For a row per player, "
            f"name game, player, and rank or score. {OTHER_SHAPES}"
        )
    nearest = Guess([min(proposed, key=lambda plan: len(plan.lacking()))])
    if not len(table):
        return nearest
    doubted: list[tuple[Plan, str]] = []
    for plan in (plan for plan in proposed if not plan.lacking()):
        plans = doubts.completed(sample, plan)
        if doubt := doubts.doubt(sample, plans[0]):
            doubted.append((plan, doubt))
        elif plan.shape != "column-per-player" or not doubted:
            return Guess(plans, _difference(plans))

    readings, sure = _by_cells(sample)
    if readings and _has_no_header(sample, readings[0]):
        raise SpikerateError(
            "The first row looks like a game. Put a header above it, such as date,player1,player2,"
            "score1,score2."
        )
    if len(readings) == 1 and sure:
        return Guess(readings)
    offers = [*readings[:_MOST_OFFERED], *(p for p, _ in doubted[:1] if _games(sample, p))]
    if not offers:
        return nearest
    causes = [cause for _, cause in doubted[:1]] or [_difference(readings)]
    return Guess(offers, causes[0] or "The headers do not say who played and who won.")


def _plan(sample: Sample, shape: str, guessed: Columns) -> Plan | None:
    """With the user's choices, if the shape has room for them. A chosen result is the one used."""
    chosen = {field for field, own in sample.chosen.items() if own}
    if not chosen <= set(SHAPES[shape].fields):
        return None
    columns = {**sample.common, **guessed}
    deciding = [at for at, field in enumerate(_DECIDERS) if field in chosen]
    if deciding and shape != "winner-loser":
        columns |= dict.fromkeys(_DECIDERS[: min(deciding[0], 3)], ())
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
                    readings.setdefault((games, each.columns.get("loser")), each)
                    sure |= certain and not doubts.doubt(sample, each)
    return list(readings.values()), sure


def _games(sample: Sample, plan: Plan) -> Hashable:
    """Who beat whom in the first rows by this reading, or None if it makes little of them."""
    columns = {
        f: own for f, own in plan.columns.items() if f != "date" or "game" not in plan.columns
    }
    try:
        games = games_from(
            sample.table, Plan(plan.shape, columns).settled(), Conventions("dmy", "point")
        )
    except ChoiceError as error:
        return str(error) if "--results" in str(error) else None
    except SpikerateError:
        return None
    if len(games.problems) > 0.5 * len(sample):
        return None
    at = games.layout
    return tuple(
        array.tobytes() for array in (at.games, at.teams, at.player, np.array(at.beaten()))
    )


def _has_no_header(sample: Sample, plan: Plan) -> bool:
    names = plan.headers("player", "player1", "player2", "loser")
    cells = [cell for header in names for cell in sample[header]]
    return holds_dates(plan.headers("date")) or all(is_like_its_cells(h, cells) for h in names)


def _difference(plans: Sequence[Plan]) -> str:
    """The first thing that several readings disagree on."""
    if len({plan.shape for plan in plans}) > 1:
        return "The file can be read in several shapes."
    for fields, doubt in (
        (("player", "player1", "player2"), "which columns hold the players of each side"),
        ((*_DECIDERS, "loser"), "which column says who won"),
        (("team",), "whether the players form teams"),
        (("game",), "which rows belong to one game"),
    ):
        if len({tuple(plan.headers(*fields)) for plan in plans}) > 1:
            return f"The file leaves open {doubt}."
    return ""


def _options(plan: Plan) -> str:
    columns = {f: own for f, own in plan.columns.items() if f not in ("date", "time", "flag")}
    if plan.shape == "row-per-player" and "game" not in columns:
        columns["game"] = plan.columns["date"]
    pairs = (f"{field}={header}" for field, own in columns.items() for header in own or [""])
    return " ".join(
        f"--column {p}" if re.fullmatch(r"[\w=.-]+", p) else f'--column "{p}"' for p in pairs
    )
