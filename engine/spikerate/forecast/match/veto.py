"""A veto in progress: how it is likely to end, and how each side should play it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats, Ints
from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.common.words import written
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match.habits import FIRST_BAN, LATER_BAN, PICK, habits_of
from spikerate.forecast.match.prediction import Prediction, map_chances, predict_match, with_draws
from spikerate.forecast.match.series import score_chances
from spikerate.results.panel import Panel

LARGEST_POOL = 9
_BATCH = 12_000
_MOST_CHANCES = 300_000
_SLIGHT = 0.02

Maps = tuple[int, ...]


def pool_note(day: date | None) -> str:
    """How old a panel's map pool is, from its `pool_day`. Results without dates do not say."""
    return f"The map pool is that of {written(day)}." if day else ""


def day_of_pool(panel: Panel, pool: Sequence[int]) -> date | None:
    """A pool of the user's own has none."""
    return panel.pool_day if set(pool) == set(panel.map_pool) else None


class Turn(NamedTuple):
    """`side` is 0 for team 1 and 1 for team 2."""

    side: int
    habit: int

    @property
    def action(self) -> str:
        return "pick" if self.habit == PICK else "ban"


class Choice(NamedTuple):
    """A turn, with a row for each state that the veto may be in by then.

    Taking the map `left[state, i]` leads to the row `after[state, i]` of the next turn.
    """

    turn: Turn
    left: Ints
    after: Ints

    def by_habit(self, tastes: Floats) -> Floats:
        """The chance of taking each map that is left."""
        liking = tastes[self.turn][self.left]
        return np.asarray(liking / liking.sum(axis=1, keepdims=True))


@dataclass(frozen=True)
class Veto:
    """`taken` are the maps banned or picked so far. The side `opener` acts first.

    Two bans come first, then the picks, then bans until the decider is left. With `double_ban`, as
    in a grand final, the opener makes both of the first bans.
    """

    pool: Maps
    best_of: int = 3
    opener: int = 0
    double_ban: bool = False
    taken: Maps = ()

    def __post_init__(self) -> None:
        least = max(self.best_of, 2)
        if not least <= len(set(self.pool)) == len(self.pool) <= LARGEST_POOL:
            raise SpikerateError(
                f"A best of {self.best_of} needs a pool of {least} to {LARGEST_POOL} "
                f"different maps, and this one has {len(set(self.pool))}. Give another pool."
            )
        if len(self.pool) - len(self.left) != len(self.taken) or not self.left:
            raise SpikerateError("A veto takes each map of the pool once, and leaves the decider.")

    @cached_property
    def turns(self) -> list[Turn]:
        bans, turns = len(self.pool) - self.best_of, list[Turn]()
        early = min(bans, 2)
        for picking in [False] * early + [True] * (self.best_of - 1) + [False] * (bans - early):
            twice = self.double_ban and len(turns) == 1 and not picking
            side = self.opener if twice else (self.opener + len(turns)) % 2
            later = Turn(side, FIRST_BAN) in turns
            turns.append(Turn(side, PICK if picking else LATER_BAN if later else FIRST_BAN))
        return turns

    @property
    def left(self) -> Maps:
        return tuple(number for number in self.pool if number not in self.taken)

    @property
    def picks(self) -> Maps:
        return tuple(
            m for m, turn in zip(self.taken, self.turns, strict=False) if turn.habit == PICK
        )

    @property
    def pickers(self) -> list[int]:
        """For each map to be played: +1 if team 1 picks it, -1 if team 2 does, 0 for the decider."""
        return [*(1 - 2 * turn.side for turn in self.turns if turn.habit == PICK), 0]

    def then(self, number: int) -> "Veto":
        return replace(self, taken=(*self.taken, number))

    def then_named(self, name: str, names: Sequence[str]) -> "Veto":
        """`names` are those of all maps, by number."""
        number = {fold(names[number]): number for number in self.pool}.get(fold(name))
        if number is None:
            reason = "is not in the map pool"
        elif number in self.taken:
            reason = "was taken already"
        elif len(self.left) == 1:
            reason = "is the decider"
        else:
            return self.then(number)
        raise SpikerateError(
            f"Step {len(self.taken) + 1} of the veto cannot be used: {name} {reason}."
        )

    @cached_property
    def ways(self) -> tuple[list[Choice], Ints]:
        """The turns to come, and the maps to be played in each state that they may end in."""
        left, picks, choices = np.array([self.left]), np.array([self.picks], dtype=int), []
        for turn in self.turns[len(self.taken) :]:
            count = left.shape[1]
            others = np.nonzero(~np.eye(count, dtype=bool))[1]
            rest, picks = left[:, others].reshape(-1, count - 1), picks.repeat(count, axis=0)
            if turn.habit == PICK:
                picks = np.column_stack([picks, left.ravel()])
            # The same bans in another order lead to the same state.
            digits = np.searchsorted(sorted(self.pool), np.hstack([picks, rest]))
            after, _ = pd.factorize(digits @ LARGEST_POOL ** np.arange(digits.shape[1]))
            choices.append(Choice(turn, left, after.reshape(left.shape)))
            first = np.unique(after, return_index=True)[1]
            left, picks = rest[first], picks[first]
        return choices, np.hstack([picks, left])


def endings(veto: Veto, tastes: Floats) -> dict[Maps, float]:
    """The chance of each list of maps to be played. `tastes` has shape (sides, habits, maps)."""
    choices, lists = veto.ways
    chances: np.ndarray = np.ones(1)
    for choice in choices:
        onward = chances[:, None] * choice.by_habit(tastes)
        chances = np.bincount(choice.after.ravel(), onward.ravel())
    return dict(zip(map(tuple, lists.tolist()), chances.tolist(), strict=True))


def likeliest_line(veto: Veto, tastes: Floats) -> Maps:
    """The maps in the order of the likeliest whole veto, with the decider last."""
    choices, lists = veto.ways
    chances, best = np.ones(len(lists)), list[Ints]()
    for choice in reversed(choices):
        options = chances[choice.after] * choice.by_habit(tastes)
        chances = options.max(axis=1)
        best.insert(0, options.argmax(axis=1))
    return _followed(veto, best)


def _followed(veto: Veto, options: Sequence[Ints]) -> Maps:
    """The whole veto, given the option to take in each state of each turn to come."""
    (choices, lists), line, state = veto.ways, list(veto.taken), 0
    for choice, option in zip(choices, options, strict=True):
        line.append(int(choice.left[state, option[state]]))
        state = choice.after[state, option[state]]
    return *line, int(lists[state, -1])


class Advice(NamedTuple):
    """Team 1's chance under four ways of finishing the veto, and the steps when both play best.

    `one_best[side]` has that side playing its best against the other's habits.
    """

    usual: float
    one_best: tuple[float, float]
    both_best: float
    line: Maps

    @property
    def gains(self) -> tuple[float, float]:
        """What its best play adds to each side's chance."""
        return self.one_best[0] - self.usual, self.usual - self.one_best[1]

    @property
    def matters(self) -> bool:
        return max(self.gains) >= _SLIGHT


@dataclass(frozen=True, eq=False)
class VetoOutlook:
    """How the two teams' habits are likely to finish a veto, and how they would best."""

    forecaster: Forecaster
    team1: int
    team2: int
    veto: Veto

    def __repr__(self) -> str:
        return "<Veto of {} v {}>".format(*self.teams)

    @property
    def teams(self) -> list[str]:
        return [self.forecaster.panel.teams[team] for team in (self.team1, self.team2)]

    @property
    def pool_day(self) -> date | None:
        return day_of_pool(self.forecaster.panel, self.veto.pool)

    @cached_property
    def tastes(self) -> Floats:
        panel = self.forecaster.panel
        return habits_of(panel).tastes(np.array([self.team1, self.team2]), len(panel.series))

    @cached_property
    def endings(self) -> dict[Maps, float]:
        return endings(self.veto, self.tastes)

    @property
    def likeliest(self) -> Maps:
        return max(self.endings, key=self.endings.__getitem__)

    def steps(self, line: Maps) -> pd.DataFrame:
        """A whole veto: `step, team, action, map, p, others`.

        `p` is the chance of a step by habit, given those before it, and 1 if it is taken already.
        `others` has the chance of each other map in its place, likeliest first.
        """
        names, rows = self.forecaster.panel.map_names, list[tuple[Any, ...]]()
        for place, turn in enumerate(self.veto.turns):
            left = [line[place]] if place < len(self.veto.taken) else list(line[place:])
            liking = self.tastes[turn][left]
            (name, p), *others = zip(
                [names[number] for number in left], (liking / liking.sum()).tolist(), strict=True
            )
            others.sort(key=lambda other: -other[1])
            rows.append((place + 1, self.teams[turn.side], turn.action, name, p, dict(others)))
        rows.append((len(line), None, "decider", names[line[-1]], 1.0, {}))
        return pd.DataFrame(rows, columns=["step", "team", "action", "map", "p", "others"])

    @cached_property
    def likeliest_steps(self) -> pd.DataFrame:
        return self.steps(likeliest_line(self.veto, self.tastes))

    @cached_property
    def _summed(self) -> tuple[dict[tuple[int, int], Floats], Floats]:
        """Draws of each score's chance over all endings, and team 1's mean chance in each ending.

        Many endings share fewer draws, and are worked through in batches to keep memory flat.
        """
        lists, stride = self.veto.ways[1], 1
        while len(lists) * self.forecaster.draws.count > _MOST_CHANCES * stride and stride < 16:
            stride *= 2
        # One number for each map and its picker, who is -1, 0 or 1.
        distinct, codes = np.unique(
            3 * lists.astype(int) + self.veto.pickers + 1, return_inverse=True
        )
        maps, pickers = (distinct // 3).tolist(), (distinct % 3 - 1).tolist()
        chances = map_chances(self.forecaster, self.team1, self.team2, maps, pickers)
        chances, rows = np.ascontiguousarray(chances[:, ::stride]), codes.reshape(lists.shape)
        weights, won = np.array(list(self.endings.values())), []
        scores: dict[tuple[int, int], Floats] = {}
        size = _BATCH // chances.shape[1] + 1
        for batch in (slice(start, start + size) for start in range(0, len(lists), size)):
            found = score_chances([chances[row] for row in rows[batch].T])
            scores = {
                score: scores.get(score, 0) + weights[batch] @ p for score, p in found.items()
            }
            won.append(np.sum([p.mean(axis=1) for (a, b), p in found.items() if a > b], axis=0))
        return scores, np.concatenate(won)

    def prediction(self) -> Prediction:
        """Averaged, in each draw, over the ways that the veto may still end."""
        match = self.forecaster, self.team1, self.team2
        if len(self.endings) == 1:
            return predict_match(*match, next(iter(self.endings)), pickers=self.veto.pickers)
        return with_draws(predict_match(*match, best_of=self.veto.best_of), self._summed[0])

    def likely_maps(self) -> pd.DataFrame:
        """Each map's chance of being `banned_by_1` or 2, `picked_by_1` or 2, or the `decider`.

        `any` is its chance of being in the series.
        """
        roles = ["banned_by_1", "banned_by_2", "picked_by_1", "picked_by_2", "decider"]
        table, veto = np.zeros((len(roles), max(self.veto.pool) + 1)), self.veto
        role = [turn.side + 2 * (turn.habit == PICK) for turn in veto.turns]
        table[role[: len(veto.taken)], list(veto.taken)] = 1
        choices, lists = veto.ways
        chances: np.ndarray = np.ones(1)
        for choice, row in zip(choices, role[len(veto.taken) :], strict=True):
            onward = chances[:, None] * choice.by_habit(self.tastes)
            np.add.at(table[row], choice.left, onward)
            chances = np.bincount(choice.after.ravel(), onward.ravel())
        np.add.at(table[-1], lists[:, -1], chances)
        rows = pd.DataFrame(table.T, columns=roles).loc[list(veto.pool)]
        rows.insert(0, "map", [self.forecaster.panel.map_names[number] for number in rows.index])
        return rows.assign(any=rows[roles[2:]].sum(axis=1)).sort_values("any", ascending=False)

    @cached_property
    def advice(self) -> Advice:
        """By exact search of every way to finish."""
        choices = self.veto.ways[0]
        # In each state: when neither side plays its best, when the first does, the second, and both.
        values, best = np.tile(self._summed[1], (4, 1)), list[Ints]()
        for choice in reversed(choices):
            side, options = choice.turn.side, values[:, choice.after]
            values = (options * choice.by_habit(self.tastes)).sum(axis=2)
            playing, sign = [1 + side, 3], 1 - 2 * side
            values[playing] = sign * (sign * options[playing]).max(axis=2)
            best.insert(0, (sign * options[3]).argmax(axis=1))
        usual, first, second, both = values[:, 0].tolist()
        return Advice(usual, (first, second), both, _followed(self.veto, best))

    def as_json(self) -> dict[str, Any]:
        """The keys of `spikerate veto --json`."""
        advice, veto = self.advice, self.veto
        return {
            "team1": self.teams[0],
            "team2": self.teams[1],
            "best_of": veto.best_of,
            "opens": self.teams[veto.opener],
            "pool": [self.forecaster.panel.map_names[number] for number in veto.pool],
            "pool_day": self.pool_day,
            "likeliest": self.likeliest_steps.to_dict("records"),
            "maps": self.likely_maps().to_dict("records"),
            "by_habit": advice.usual,
            "best_play": {
                "matters": advice.matters,
                "team1": advice.one_best[0],
                "team2": advice.one_best[1],
                "both": advice.both_best,
                "steps": self.steps(advice.line).to_dict("records"),
            },
        }


def alternating(maps: Sequence[int], first: int) -> list[int]:
    """The pickers of a finished veto in which the side `first`, +1 or -1, made the first pick."""
    return [*(first * (-1) ** i for i in range(len(maps) - 1)), 0]
