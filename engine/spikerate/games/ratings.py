"""One interface to every system: rate games, add one more, and ask who wins."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import log_ndtr, softmax

from spikerate.common.arrays import Floats, Ints
from spikerate.common.errors import SpikerateError
from spikerate.common.names import choose_one
from spikerate.games import plackett_luce
from spikerate.games.records import Games, Layout, Team, checked_teams
from spikerate.games.systems import SYSTEMS, Settings

_DIVERGED = 100
"""Ratings this many starting deviations from the start mean that a rule has run away."""


@dataclass(frozen=True, eq=False)
class Ratings:
    """Everyone's rating under one system. `converged` is False if a fit stopped short or ran away.

    A global fit keeps its `games`, since adding one more means fitting them all again.
    """

    system: str
    settings: Settings
    players: tuple[str, ...] = field(repr=False)
    state: Floats = field(repr=False)
    played: Ints = field(repr=False)
    games: Layout | None = field(default=None, repr=False)
    converged: bool = True

    @classmethod
    def of(
        cls,
        system: str,
        known: Mapping[str, Sequence[float]] | None = None,
        **settings: float | None,
    ) -> "Ratings":
        """Ratings to start from: `mu`, then perhaps `sigma` and Glicko-2's volatility, by player."""
        system, known = choose_one(system, "system", list(SYSTEMS)), known or {}
        chosen = SYSTEMS[system].settled(settings)
        state = SYSTEMS[system].fresh(len(known), chosen)
        for row, values in zip(state, known.values(), strict=True):
            row[: len(values)] = values
        return cls(system, chosen, tuple(known), state, np.zeros(len(known), int))

    def __getitem__(self, player: str) -> tuple[float, float | None]:
        """`mu` and `sigma`, which is None for a system that has none."""
        mu, sigma = self.state[self._numbers[player], :2].tolist()
        return mu, sigma if SYSTEMS[self.system].has_sigma else None

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.players)}

    def table(self) -> pd.DataFrame:
        """`player, mu, sigma, games`, by `mu` from the best. `sigma` is NaN where there is none."""
        sigma = self.state[:, 1] if SYSTEMS[self.system].has_sigma else np.nan
        columns = {"player": self.players, "mu": self.state[:, 0], "sigma": sigma}
        table = pd.DataFrame(columns | {"games": self.played})
        return table.sort_values("mu", ascending=False, kind="stable", ignore_index=True)

    def add_game(self, teams: Sequence[Team], ranks: Sequence[float] | None = None) -> "Ratings":
        """New ratings after one more game. Without `ranks`, the teams are listed best first."""
        places = range(len(teams)) if ranks is None else ranks
        return self.add_games(Games.of([(teams, places)]))

    def add_games(self, games: Games) -> "Ratings":
        """New ratings after these games. A global fit starts from the present ones."""
        system, (grown, layout) = SYSTEMS[self.system], self._seated(games)
        state = grown.state
        grown = replace(
            grown, played=grown.played + np.bincount(layout.player, minlength=len(state))
        )
        if system.kernel:
            system.play(layout, np.arange(len(games), dtype=np.int32), state, self.settings)
            reach = _DIVERGED * self.settings.get("sigma", np.inf)
            sane = bool((abs(state[:, 0] - self.settings["mu"]) < reach).all())
            return replace(grown, converged=sane)

        grown = replace(grown, games=layout if self.games is None else self.games.then(layout))
        prior, most = self.settings["prior"], int(self.settings["iterations"])
        if not prior and (faults := grown._unanchored()):
            raise SpikerateError(
                f"With no prior, some ratings would be infinite or arbitrary. {' '.join(faults)} "
                "Use a prior above 0."
            )
        spectral = self.system == "pl-ilsr"
        fitted = plackett_luce.fit(
            grown._rankings, state[:, 0].copy(), prior, most, spectral=spectral
        )
        state[:, 0] = fitted.log_strength
        return replace(grown, converged=fitted.converged)

    def win_probabilities(self, teams: Sequence[Team]) -> list[float]:
        """Each team's chance of finishing first, draws aside. Unknown players count as new."""
        system = SYSTEMS[self.system]
        grown, layout = self._seated(
            Games.of([(checked_teams(teams, "A game"), range(len(teams)))])
        )
        mean, variance = system.teams(layout, grown.state[layout.player], self.settings)
        if not system.gaussian:
            return list(softmax(mean / np.sqrt(2 * variance.mean())).tolist())
        nodes, weights = np.polynomial.hermite_e.hermegauss(80)
        performances = mean[:, None] + np.sqrt(variance)[:, None] * nodes
        ahead = log_ndtr((performances[:, None] - mean[:, None]) / np.sqrt(variance)[:, None])
        chances = np.exp(ahead.sum(axis=1) - log_ndtr(nodes)) @ weights
        return list((chances / chances.sum()).tolist())

    @cached_property
    def warnings(self) -> list[str]:
        """What to know before trusting these ratings."""
        label, notes = SYSTEMS[self.system].label, []
        if not self.converged and self.games is None:
            notes.append(f"{label} diverged on these games, so its ratings mean nothing.")
        elif not self.converged:
            notes.append(
                f"{label} did not converge in {self.settings['iterations']:,.0f} iterations."
            )
        if faults := self._unanchored():
            notes.append(f"Only the prior keeps some ratings finite. {' '.join(faults)}")
        return notes

    @cached_property
    def _rankings(self) -> plackett_luce.Rankings:
        assert self.games
        return plackett_luce.rankings_of(self.games)

    def _unanchored(self) -> list[str]:
        if self.games is None or not len(self.games.player):
            return []
        unbeaten, apart, loose = plackett_luce.unanchored(self._rankings, len(self.players))
        groups = {
            "Never lost": unbeaten,
            "Never met the main group": apart,
            "Did not both beat and lose to the main group": np.setdiff1d(
                loose, [*unbeaten, *apart]
            ),
        }
        return [f"{what}: {self._some(who)}." for what, who in groups.items() if len(who)]

    def _some(self, players: Ints, most: int = 12) -> str:
        more = f" and {len(players) - most:,} more" if len(players) > most else ""
        return ", ".join(self.players[player] for player in players[:most]) + more

    def _seated(self, games: Games) -> tuple["Ratings", Layout]:
        """A copy with any new players added, and the games in its numbering."""
        players, layout = games.players, games.layout
        if self.players and players is not self.players:
            new = [name for name in players if name not in self._numbers]
            late = {name: len(self.players) + i for i, name in enumerate(new)}
            numbers = np.array([self._numbers.get(n, late.get(n)) for n in players], np.int32)
            players, layout = (*self.players, *new), layout._replace(player=numbers[layout.player])
        added = len(players) - len(self.players)
        state = np.concatenate([self.state, SYSTEMS[self.system].fresh(added, self.settings)])
        played = np.concatenate([self.played, np.zeros(added, int)])
        return replace(self, players=players, state=state, played=played), layout


def rate(games: Games, system: str, **settings: float | None) -> Ratings:
    """Rate everyone from scratch. `settings` are the system's own, such as `tau` or `prior`."""
    return Ratings.of(system, None, **settings).add_games(games)


def cautions(games: Games, system: str) -> list[str]:
    """Known quirks of a system that these games will bring out."""
    rank, starts = games.layout.rank, games.layout.games
    if system != "wl-pl" or not len(games):
        return []
    tied = np.append(rank[1:] == rank[:-1], False)
    tied[starts[1:] - 1] = False
    share = (np.logical_or.reduceat(tied, starts[:-1]) & (np.diff(starts) > 2)).mean()
    warning = (
        f"{share:.0%} of these games have ties among three or more teams. The published "
        "Plackett-Luce rule can reward tied winners less than the player behind them; prefer "
        "wl-bt-full or trueskill."
    )
    return [warning] if share >= 0.1 else []
