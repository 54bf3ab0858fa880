"""A live ladder: ratings that change in place, at a cost that does not grow with the players."""

import math
import struct
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats
from spikerate.common.errors import SpikerateError
from spikerate.common.names import choose_one
from spikerate.games import lobby, matchmaking, partial_play
from spikerate.games.lobby import Id, Side
from spikerate.games.online import UNDATED
from spikerate.games.options import Sides
from spikerate.games.ratings import Ratings, marked
from spikerate.games.records import Date, Games, Layout, day_of
from spikerate.games.systems import SYSTEMS, Learned

_MOST_SHAPES = 256
_NO_DAY = -math.inf


class Rating(NamedTuple):
    """`sigma` is None under Elo, which has none."""

    mu: float
    sigma: float | None

    @property
    def ordinal(self) -> float:
        """`mu - 3 sigma`: a cautious figure to rank by."""
        return self.mu - 3 * (self.sigma or 0)


class _Shape(NamedTuple):
    """The kernel, bound to arrays for a game of some team sizes, and the ways to fill them."""

    seat: Callable[..., None]
    rank: Callable[..., None]
    in_order: range
    days: Floats
    play: Callable[[], None]


class Ladder:
    """Everyone's rating under an online system. Threads may share one.

    Ids are text or whole numbers, and are kept exactly. `known` gives ratings to start from, as
    `ladder[id] = rating` takes them.
    """

    def __init__(
        self,
        system: str = "wl-pl",
        known: Mapping[Any, Any] | None = None,
        **settings: float | None,
    ) -> None:
        self.system = choose_one(system, "system", list(SYSTEMS))
        self._system = SYSTEMS[self.system]
        if not self._system.kernel:
            raise SpikerateError(
                f"{self.system} fits all games at once, so it cannot run a ladder. Use an online "
                "system, such as wl-pl."
            )
        self._settings = self._system.settled(settings)
        self._fields = [name for name in ("mu", "sigma", "volatility") if name in self._settings]
        self._numbers: dict[Id, int] = {}
        self._played: list[int] = []
        self._state = self._system.fresh(64, self._settings)
        self._newcomer = self._state[0].copy()
        self._learned, self._day = Learned(), _NO_DAY
        self._shapes: dict[tuple[int, ...], _Shape] = {}
        self._lock = threading.RLock()
        for player, rating in (known or {}).items():
            self[player] = rating

    @classmethod
    def of(cls, ratings: Ratings) -> "Ladder":
        """A ladder that goes on from a rated log."""
        if not ratings.converged:
            raise SpikerateError(ratings.warnings[0])
        ladder = cls(ratings.system, None, **ratings.settings)
        ladder._enrol(ratings.players)
        ladder._state[: len(ladder)], ladder._played = ratings.state, ratings.played.tolist()
        ladder._learned, ladder._day = ratings._learned, ratings._learned.day
        return ladder

    @classmethod
    def load(cls, path: str | Path) -> "Ladder":
        """The ladder that `save` wrote."""
        from spikerate.games import ladder_file  # pydantic is slow to import

        saved = ladder_file.read(Path(path))
        try:
            system = choose_one(saved.system, "system", list(SYSTEMS))
            ladder = cls(system, None, **SYSTEMS[system].settled(saved.settings))
            for number, player in enumerate(saved.players):
                if player.id in ladder:
                    raise SpikerateError(f"It lists {player.id!r} twice.")
                if len(player.rating) != len(ladder._fields):
                    raise SpikerateError(f"The rating of {player.id!r} is not whole.")
                ladder[player.id] = player.rating
                ladder._played[number] = player.games
                ladder._state[number, 3] = UNDATED if player.day is None else player.day
        except SpikerateError as error:
            raise ladder_file.damaged(Path(path), str(error)) from None
        ladder._learned = Learned(
            saved.advantage, max(saved.information, 0), saved.margins, saved.counted
        )
        ladder._day = _NO_DAY if saved.day is None else saved.day
        return ladder

    def save(self, path: str | Path) -> None:
        """Write the ladder as JSON. A reader, or a crash, finds the old file or the new one."""
        from spikerate.games import ladder_file

        with self._lock:
            rows = zip(self._numbers, self._sound().tolist(), self._played, strict=True)
            saved = dict(  # noqa: C408
                system=self.system,
                settings=self._settings,
                advantage=self._learned.advantage,
                information=self._learned.information,
                margins=self._learned.margins,
                counted=self._learned.counted,
                day=None if self._day == _NO_DAY else self._day,
                players=[
                    {
                        "id": player,
                        "rating": row[: len(self._fields)],
                        "games": games,
                        "day": None if row[3] == UNDATED else row[3],
                    }
                    for player, row, games in rows
                ],
            )
            ladder_file.write(Path(path), saved)

    def record(
        self,
        teams: Sequence[Side],
        ranks: Sequence[float] | None = None,
        *,
        scores: Sequence[float] | None = None,
        weights: Sequence[float | Sequence[float]] | None = None,
        first: int | None = None,
        date: Date | None = None,
    ) -> None:
        """Learn from one game. The teams are listed best first, unless `ranks` or `scores` say.

        `weights` are the shares of the game that the players took part in, from 0 to 1, laid out as
        `teams` is. `first` is the position of the first side. A refused game changes nothing.
        """
        day = _NO_DAY if date is None else day_of(date)
        if scores is not None:
            scores = list(map(float, lobby.numbers(scores, teams, "score")))
            ranks = [-score for score in scores] if ranks is None else ranks
        if ranks is not None:
            ranks = lobby.numbers(ranks, teams, "rank")
        with self._lock:
            latest = self._day
            day = latest if date is None or not self._settings.get("idle_days") else day
            if weights is not None or first is not None or (scores and "margin" in self._settings):
                self._record_in_full(teams, ranks, scores, weights, first, day)
            else:
                if ranks is not None and ranks != (ranked := sorted(ranks)):
                    teams, ranks = teams[::-1] if len(ranks) == 2 else _by(ranks, teams), ranked
                seats, ends = self._seated(teams)
                if dated := day != _NO_DAY:
                    ends += (-1,)
                seat, rank, in_order, days, play = self._shapes.get(ends) or self._shape(ends)
                seat(*seats)
                rank(*(ranks or in_order))
                if dated:
                    days.fill(day)
                play()
                played = self._played
                for number in seats:
                    played[number] += 1
            if day > latest:
                self._day = day

    def win_probabilities(
        self, teams: Sequence[Side], *, first: int | None = None, date: Date | None = None
    ) -> list[float]:
        """Each team's chance of finishing first, draws aside. Unknown players count as new."""
        line_ups = lobby.line_ups(teams)
        rows = self._rows([player for team in line_ups for player in team], date)
        known = {str(seat): row[:3] for seat, row in enumerate(rows.tolist())}
        ratings = replace(Ratings.of(self.system, known, **self._settings), _learned=self._learned)
        names = iter(known)
        sides = [[next(names) for _ in team] for team in line_ups]
        return ratings.win_probabilities(sides, first=first)

    def quality(self, teams: Sequence[Side], *, date: Date | None = None) -> float:
        """How even the game is, from 0 to 1, where 1 is between teams known to be equal."""
        return math.exp(matchmaking.log_quality(self._totals(teams, date), self._settings))

    def draw_probability(
        self, teams: Sequence[Side], *, among_equals: float | None = None, date: Date | None = None
    ) -> float:
        """The chance of a draw. Of more than two teams, the mean over their pairs.

        `among_equals` is how often teams of the same skill draw in this game.
        """
        if among_equals is not None and not (
            lobby.is_number(among_equals) and 0 <= among_equals < 1
        ):
            raise SpikerateError(f"among_equals is {among_equals!r}. Choose from 0 to below 1.")
        return matchmaking.draw_probability(self._totals(teams, date), self._settings, among_equals)

    def balance(
        self,
        players: Sequence[Id],
        teams: int = 2,
        *,
        together: Sequence[Sequence[Id]] = (),
        date: Date | None = None,
    ) -> list[list[Id]]:
        """The split of the highest `quality`, into teams whose sizes differ by at most one.

        Each group in `together` stays on one team. Past 400,000 possible splits the search is
        narrowed, and the split is close to the best.
        """
        ids, friends = lobby.waiting(players, teams, together)
        party = matchmaking.parties(len(ids), friends)
        team = matchmaking.best_split(self._rows(ids, date), party, teams, self._settings)
        split: dict[int, list[Id]] = {}
        for player, own in zip(ids, team.tolist(), strict=True):
            split.setdefault(own, []).append(player)
        return list(split.values())

    def table(self, *, date: Date | None = None) -> pd.DataFrame:
        """`player, mu, sigma, games`, by `mu` from the best. `sigma` is NaN where there is none."""
        with self._lock:
            players, played = list(self._numbers), np.array(self._played, int)
            rows = self._rested(self._sound(), date)
        sigma = rows[:, 1] if self._system.has_sigma else np.nan
        columns = {"player": pd.Series(players, dtype=object), "mu": rows[:, 0], "sigma": sigma}
        table = pd.DataFrame(columns | {"games": played})
        return table.sort_values("mu", ascending=False, kind="stable", ignore_index=True)

    def rating(self, player: Id, *, date: Date | None = None) -> Rating:
        """A player's rating on a date, or else on that of the latest game. Anyone unknown is new."""
        mu, sigma = self._rows([lobby.checked_id(player)], date)[0, :2].tolist()
        return Rating(mu, sigma if self._system.has_sigma else None)

    @property
    def settings(self) -> Mapping[str, float]:
        return MappingProxyType(self._settings)

    @property
    def advantage(self) -> float | None:
        """What each player of a first side gains, in units of `mu`. None unless `first_side` is on."""
        return self._learned.advantage if "first_side" in self._settings else None

    def __getitem__(self, player: Id) -> Rating:
        if player not in self._numbers:
            raise KeyError(player)
        return self.rating(player)

    def __setitem__(self, player: Id, rating: Any) -> None:
        """From `mu`, from `(mu, sigma, volatility)` or its start, or from another library's rating."""
        player = lobby.checked_id(player)
        values = lobby.rating_values(player, rating, self._fields)
        with self._lock:
            self._enrol([player])
            row = self._state[self._numbers[player]]
            row[:] = self._newcomer
            row[: len(values)] = values

    def __contains__(self, player: object) -> bool:
        return player in self._numbers

    def __iter__(self) -> Iterator[Id]:
        with self._lock:
            return iter(list(self._numbers))

    def __len__(self) -> int:
        return len(self._numbers)

    def __repr__(self) -> str:
        return f"<{self.system} ladder of {len(self):,} players>"

    def __getstate__(self) -> dict[str, Any]:
        """A copy, or a pickle, has players and a lock of its own."""
        with self._lock:
            own = {name: getattr(self, name).copy() for name in ("_numbers", "_played", "_state")}
            return vars(self) | own | {"_shapes": {}, "_lock": None, "_system": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _lock=threading.RLock(), _system=SYSTEMS[state["system"]])

    def _seated(self, teams: Sequence[Side]) -> tuple[list[int], tuple[int, ...]]:
        """The players' numbers, and where each team ends. Newcomers join if the teams are sound."""
        numbers, seats, ends = self._numbers, [], [0]
        try:
            for team in teams if type(teams) is list or type(teams) is tuple else ():
                for player in team if type(team) is list or type(team) is tuple else (team,):
                    seats.append(numbers[player])
                if not team:
                    break
                ends.append(len(seats))
            else:
                if len(ends) > 2 and len(set(seats)) == len(seats):
                    return seats, tuple(ends)
        except (KeyError, TypeError):
            pass
        line_ups = lobby.line_ups(teams)
        self._enrol([player for team in line_ups for player in team])
        return self._seated(line_ups)

    def _enrol(self, players: Sequence[Id]) -> None:
        for player in players:
            if player not in self._numbers:
                if len(self._played) == len(self._state):  # doubling keeps the mean cost constant
                    room = self._system.fresh(len(self._state), self._settings)
                    self._state, self._shapes = np.concatenate([self._state, room]), {}
                self._numbers[player] = len(self._played)
                self._played.append(0)

    def _shape(self, key: tuple[int, ...]) -> _Shape:
        """`key` is where each team ends, and then -1 if the game is dated."""
        ends = [end for end in key if end >= 0]
        count, seats = len(ends) - 1, ends[-1]
        layout = Layout.of(
            np.array([0, count]), np.array(ends), np.zeros(seats, int), np.zeros(count)
        )
        sides = np.tile([1.0, 0.0, 0.0], (count if key[-1] < 0 else 0, 1))
        order, before = np.zeros(1, int), np.zeros((0, 3))
        advantage = self._system.advantage(self._settings, Learned())
        play = self._system.step(
            layout, order, self._state, before, sides, advantage, self._settings
        )
        if len(self._shapes) >= _MOST_SHAPES:
            self._shapes.clear()
        self._shapes[key] = _Shape(
            partial(struct.Struct(f"{seats}i").pack_into, layout.player.data, 0),
            partial(struct.Struct(f"{count}d").pack_into, layout.rank.data, 0),
            range(count),
            sides[:, 2],
            play,
        )
        return self._shapes[key]

    def _record_in_full(
        self, teams: Sequence[Side], ranks: Sequence[float] | None, scores: Sequence[float] | None,
        weights: Sequence[float | Sequence[float]] | None, first: int | None, day: float,
    ) -> None:  # fmt: skip
        """A game with a margin, a first side or weights."""
        line_ups, shares = lobby.taking_part(lobby.line_ups(teams), weights)
        ranks = list(map(float, ranks or range(len(line_ups))))
        listed_first, order = marked(first, ranks), np.argsort(ranks, kind="stable")
        seats, ends = self._seated([line_ups[at] for at in order])
        layout = Layout.of(
            np.array([0, len(order)]), np.array(ends), np.arange(len(seats)), np.sort(ranks)
        )
        scored = None if scores is None else np.array(scores)[order]
        sides = Sides.of(
            Games((), layout, scores=scored, listed_first=listed_first), self._settings
        )
        rows = self._system.rested(self._state[seats], self._settings, day)
        if weights is None:
            _, self._learned = self._system.play(
                layout, np.zeros(1, int), rows, self._settings, sides=sides, learned=self._learned
            )
        else:
            share = np.concatenate([shares[at] for at in order])
            self._learned = partial_play.play(
                self._system, layout, rows, share, self._settings, sides, self._learned
            )
        if day != _NO_DAY:
            rows[:, 3] = np.where(rows[:, 3] == UNDATED, day, np.maximum(rows[:, 3], day))
        self._state[seats] = rows
        for number in seats:
            self._played[number] += 1

    def _sound(self) -> Floats:
        """Everyone's state, unless it is one that `load` would refuse."""
        state = self._state[: len(self)]
        if not lobby.in_range(state[:, : len(self._fields)]):
            raise SpikerateError(
                f"{self._system.label} is unstable on these games with these settings. Load the "
                "last save, and start from it with the default settings or with wl-pl."
            )
        return state

    def _rows(self, players: Sequence[Id], date: Date | None) -> Floats:
        with self._lock:
            numbers = map(self._numbers.get, players)
            rows = [self._newcomer if at is None else self._state[at] for at in numbers]
            return self._rested(np.array(rows), date)

    def _rested(self, rows: Floats, date: Date | None) -> Floats:
        return self._system.rested(
            rows, self._settings, self._day if date is None else day_of(date)
        )

    def _totals(self, teams: Sequence[Side], date: Date | None) -> matchmaking.Totals:
        line_ups = lobby.line_ups(teams)
        rows = self._rows([player for team in line_ups for player in team], date)
        team = np.arange(len(line_ups)).repeat([len(each) for each in line_ups])
        sums = (np.bincount(team, of) for of in (rows[:, 0], rows[:, 1] ** 2, np.ones(len(team))))
        return matchmaking.Totals._make(sums)


def _by(ranks: Sequence[float], teams: Sequence[Side]) -> list[Side]:
    return [teams[at] for at in sorted(range(len(ranks)), key=ranks.__getitem__)]
