"""The rows of a comparison, and how one is fitted, replayed and scored."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.scoring.metrics import log_losses
from spikerate.common.scoring.search import Knob
from spikerate.games.ratings import Ratings
from spikerate.games.records import Games
from spikerate.games.systems import SYSTEMS, Settings

_REFITS = 20


class Pairs(NamedTuple):
    """Each two rated teams of a game that did not tie, from the side of the one that won."""

    p: Floats
    wrong: Floats
    game: Ints
    better: Ints
    worse: Ints

    @property
    def losses(self) -> Floats:
        return log_losses(self.p, np.ones(len(self.p), bool))

    @property
    def error(self) -> float:
        return float(self.wrong.mean()) if len(self.wrong) else np.nan


@dataclass(frozen=True)
class Entrant:
    label: str
    system: str
    settings: Settings

    @property
    def is_global(self) -> bool:
        return SYSTEMS[self.system].kernel is None

    @property
    def knobs(self) -> dict[str, Knob]:
        """What tuning may move. A setting that the entrant holds at zero is what defines it."""
        return {k: knob for k, knob in SYSTEMS[self.system].knobs.items() if self.settings[k]}

    def using(self, settings: Settings) -> "Entrant":
        return replace(self, settings={**self.settings, **settings})

    def fit(self, games: Games) -> Ratings:
        return Ratings.of(self.system, None, **self.settings).add_games(games)

    def replay(self, games: Games, first: int = 0) -> Floats:
        """`mu, sigma` of each seat as its game began, from game `first` on.

        A global fit is renewed twenty times along the way, not after every game.
        """
        system, layout = SYSTEMS[self.system], games.layout
        if system.kernel:
            state = system.fresh(len(games.players), self.settings)
            before = system.play(layout, np.arange(len(games)), state, self.settings, record=True)
            return before[layout.teams[layout.games[first]] :]
        ratings, seats = self.fit(games.take(np.arange(first))), []
        for block in np.array_split(np.arange(first, len(games)), min(_REFITS, len(games) - first)):
            played = games.take(block)
            seats.append(ratings.state[played.layout.player, :2])
            ratings = ratings.add_games(played)
        return np.concatenate(seats)

    def pairs(self, games: Games, seats: Floats) -> Pairs:
        """As the Halite article scores: by `mu - 3 sigma`, with equal ratings counted wrong."""
        system, (better, worse, game) = SYSTEMS[self.system], games.pairs
        p = system.chances(system.teams(games.layout, seats, self.settings), better, worse)
        cautious = np.column_stack([seats[:, 0] - 3 * seats[:, 1], seats[:, 1]])
        rating = system.teams(games.layout, cautious, self.settings)[0]
        wrong = ~(rating[better] > rating[worse])
        return Pairs(np.nan_to_num(p, nan=0.5), wrong * 1.0, game, better, worse)

    def test(self, ratings: Ratings, games: Games) -> Pairs:
        """Score fixed ratings, skipping teams with a player whom they have never seen."""
        player = games.layout.player
        pairs = self.pairs(games, ratings.state[player, :2])
        rated = np.logical_and.reduceat(ratings.played[player] > 0, games.layout.teams[:-1])
        keep = rated[pairs.better] & rated[pairs.worse]
        return Pairs._make(column[keep] for column in pairs)


def _entrants() -> dict[str, Entrant]:
    rows = {}
    for name, system in SYSTEMS.items():
        rows[name] = Entrant(system.label, name, system.settled({}))
        if name == "trueskill":
            rows["trueskill-tau0"] = Entrant("TrueSkill, tau 0", name, system.settled({"tau": 0}))
    return rows


ENTRANTS = _entrants()
