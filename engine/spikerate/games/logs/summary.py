"""The first games of a log as sentences, by which a wrong reading is seen at once."""

from datetime import date, timedelta

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.common.words import listed, written
from spikerate.games.logs.values import DAY
from spikerate.games.records import Games

_GAMES, _NAMES = 3, 5


def first_games(games: Games, when: Floats | None) -> tuple[str, ...]:
    """`when` is each game's time in seconds."""
    sentences = []
    for game in range(min(len(games), _GAMES)):
        text = _result(games, *games.layout.games[game : game + 2])
        if when is not None:
            text += f", {written(date(1970, 1, 1) + timedelta(days=when[game] // DAY))}"
        sentences.append(f"{text}.")
    return tuple(sentences)


def _result(games: Games, first: int, end: int) -> str:
    at = games.layout
    teams = [
        [games.players[player][:40] for player in at.player[at.teams[team] : at.teams[team + 1]]]
        for team in range(first, end)
    ]
    winners = int((at.rank[first:end] == at.rank[first]).sum())
    if len(teams) == 2:
        text = f"{_some(teams[0])} {'beat' if winners == 1 else 'drew with'} {_some(teams[1])}"
        if games.scores is None or np.isnan(scores := games.scores[first:end]).any():
            return text
        between = "-" if (scores >= 0).all() else " to "
        return f"{text} {between.join(f'{score + 0:.10g}' for score in scores)}"
    sides = [" + ".join(team[:_NAMES]) for team in teams]
    text = f"{_some(sides[:winners])} {'won' if winners == 1 else 'tied'}"
    return f"{text} ahead of {_some(sides[winners:])}" if sides[winners:] else text


def _some(names: list[str]) -> str:
    if len(names) > _NAMES + 1:
        names = [*names[:_NAMES], f"{len(names) - _NAMES:,} others"]
    return listed(names)
