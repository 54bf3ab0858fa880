"""Games as flat arrays, which is how the kernels read them."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.errors import Problem, SpikerateError

Team = str | Sequence[str]
"""One player's name, or several."""


class Layout(NamedTuple):
    """Game g has the teams `games[g]:games[g + 1]`, and team t the seats `teams[t]:teams[t + 1]`.

    `player` is per seat. `rank` is per team: low is good, equal is a tie, and within a game the
    teams are sorted by it.
    """

    games: Ints
    teams: Ints
    player: Ints
    rank: Floats

    @classmethod
    def of(cls, games: Ints, teams: Ints, player: Ints, rank: Floats) -> "Layout":
        """With the types that the kernels are compiled for."""
        whole = (np.require(array, np.int32, ["C", "W"]) for array in (games, teams, player))
        return cls._make([*whole, np.require(rank, float, ["C", "W"])])

    def take(self, games: Ints) -> "Layout":
        game_starts, teams = spans(self.games, games)
        team_starts, seats = spans(self.teams, teams)
        return Layout.of(game_starts, team_starts, self.player[seats], self.rank[teams])

    def then(self, other: "Layout") -> "Layout":
        return Layout.of(
            np.concatenate([self.games, other.games[1:] + self.games[-1]]),
            np.concatenate([self.teams, other.teams[1:] + self.teams[-1]]),
            np.concatenate([self.player, other.player]),
            np.concatenate([self.rank, other.rank]),
        )

    def pairs(self) -> tuple[Ints, Ints, Ints]:
        """Each two teams of a game that did not tie: the better, the worse, and the game."""
        game = np.repeat(np.arange(len(self.games) - 1), np.diff(self.games))
        teams = np.arange(len(game))
        behind = self.games[game + 1] - teams - 1
        better, worse = teams.repeat(behind), runs(teams + 1, behind)
        decided = self.rank[better] != self.rank[worse]
        return better[decided], worse[decided], game[better[decided]]


def runs(firsts: Ints, lengths: Ints) -> Ints:
    """`range(first, first + length)` for each pair, end to end."""
    ends = np.cumsum(lengths)
    return np.asarray(np.arange(lengths.sum()) + (firsts - ends + lengths).repeat(lengths))


def spans(starts: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """For some groups of a flat array: their new starts, and the positions of their members."""
    lengths = starts[chosen + 1] - starts[chosen]
    return np.concatenate([[0], np.cumsum(lengths)]), runs(starts[chosen], lengths)


@dataclass(frozen=True, eq=False)
class Games:
    """Games in the order that they count. `flags` mark some of them, by name, for subset training.

    `encoding` is the one that their file was read in, if it was text. `scores` and `listed_first`
    are per team, in the order of `layout.rank`, and None where the source does not say: what the
    team scored, as written or NaN, and whether it was the first side of its game, such as the host.
    """

    players: tuple[str, ...]
    layout: Layout
    flags: Mapping[str, Bools] = field(default_factory=dict)
    problems: tuple[Problem, ...] = ()
    encoding: str | None = None
    scores: Floats | None = None
    listed_first: Bools | None = None

    def __len__(self) -> int:
        return len(self.layout.games) - 1

    def __repr__(self) -> str:
        return f"<{len(self):,} games of {len(self.players):,} players>"

    @classmethod
    def of(
        cls,
        results: Iterable[tuple[Sequence[Team], Sequence[float]]],
        players: Sequence[str] = (),
    ) -> "Games":
        """From `(teams, ranks)` for each game. Any `players` given keep their positions."""
        numbers = {name: number for number, name in enumerate(players)}
        games, teams, ranks = [0], [0], []
        seats: list[int] = []
        for count, (sides, places) in enumerate(results, 1):
            line_ups = checked_teams(sides, f"Game {count}")
            if len(places) != len(sides) or not all(
                isinstance(p, int | float | np.number) and p == p for p in places
            ):
                raise SpikerateError(f"Game {count} needs one number as the rank of each team.")
            for place, position in sorted(zip(places, range(len(sides)), strict=True)):
                seats += [numbers.setdefault(name, len(numbers)) for name in line_ups[position]]
                teams.append(len(seats))
                ranks.append(place)
            games.append(len(ranks))
        return cls(tuple(numbers), Layout.of(*map(np.array, (games, teams, seats, ranks))))

    def take(self, chosen: Ints | Bools) -> "Games":
        """Some of the games, by position or by mask. Every player keeps their number."""
        positions = np.flatnonzero(chosen) if chosen.dtype == bool else chosen.astype(int)
        flags = {name: marked[positions] for name, marked in self.flags.items()}
        teams = spans(self.layout.games, positions)[1]
        return replace(
            self,
            layout=self.layout.take(positions),
            flags=flags,
            scores=None if self.scores is None else self.scores[teams],
            listed_first=None if self.listed_first is None else self.listed_first[teams],
        )

    @cached_property
    def pairs(self) -> tuple[Ints, Ints, Ints]:
        return self.layout.pairs()

    @cached_property
    def played(self) -> Ints:
        """How many games each player has."""
        return np.bincount(self.layout.player, minlength=len(self.players))

    @cached_property
    def fingerprint(self) -> str:
        sides = [array for array in (self.scores, self.listed_first) if array is not None]
        digest = hashlib.sha256(repr((list(self.flags), len(self.players))).encode())
        for array in (*self.layout, *self.flags.values(), *sides):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()


def checked_teams(sides: Sequence[Team], where: str) -> list[Sequence[str]]:
    line_ups = [[side] if isinstance(side, str) else side for side in sides]
    names = [name for team in line_ups for name in team]
    if len(line_ups) < 2 or not all(line_ups):
        raise SpikerateError(f"{where} needs at least two teams, each with a player.")
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise SpikerateError(f"{where} lists {twice} twice. List each player once.")
    return line_ups
