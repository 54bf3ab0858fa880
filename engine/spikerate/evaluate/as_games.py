"""Valorant results as games: each map is one, between two teams or between their line-ups."""

import numpy as np

from spikerate.common.arrays import Bools, Ints
from spikerate.games.records import Games, Layout
from spikerate.results.line_ups.squads import FIVE, Squads
from spikerate.results.panel import NONE, Panel


def games_of(panel: Panel, *, by_player: bool) -> Games:
    """With `by_player`, only maps count for which both teams have a known line-up."""
    entries, drawn = winners_first(panel), panel.maps["drawn"].to_numpy()
    scores = -np.sort(-panel.maps[["score1", "score2"]].to_numpy(float))
    if not by_player:
        teams = panel.entries["team"].to_numpy()[entries][:, None]
        return Games(panel.teams, duels(teams, drawn), scores=scores.ravel())
    fives = Squads.entering(panel, foreseen=False).players[entries].reshape(-1, 2, FIVE)
    shared = ((fives[:, 0, :, None] == fives[:, 1, None]) & (fives[:, 0, :, None] != NONE)).any(
        axis=(1, 2)
    )
    known: Bools = (fives[:, :, 0] != NONE).all(axis=1) & ~shared
    layout = duels(fives[known].reshape(-1, FIVE), drawn[known])
    return Games(panel.players, layout, scores=scores[known].ravel())


def winners_first(panel: Panel) -> Ints:
    """For each map, the rows of `panel.entries` of its winner and then its loser, if it had them."""
    series, won = panel.maps["series"].to_numpy(), panel.maps["won"].to_numpy()
    return np.column_stack([2 * series + ~won, 2 * series + won]).ravel()


def duels(sides: Ints, drawn: Bools | bool = False) -> Layout:
    """From rows of players padded with NONE, in which each first side beats the next or ties."""
    seated = sides != NONE
    starts = np.append(0, seated.sum(axis=1).cumsum())
    ranks = np.zeros(len(sides))
    ranks[1::2] = np.logical_not(drawn)
    return Layout.of(np.arange(0, len(sides) + 1, 2), starts, sides[seated], ranks)
