"""The order of a table, for real results and for many simulated runs at once."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Ints
from spikerate.common.names import choose_one

VCT = ("head-to-head", "head-to-head-maps", "head-to-head-rounds", "maps", "rounds")
"""Every tie-breaker, in the order of the VCT leagues."""

OUTSIDE = -1


class Game(NamedTuple):
    """A series between two rows of a table, one of which may be `OUTSIDE` it.

    The others are the first team's leads in each run. `series` is 1 for a win, 0 for a draw and -1.
    """

    one: int
    other: int
    series: Ints
    maps: Ints
    rounds: Ints
    both_lost: bool = False


def parse_tiebreakers(typed: Iterable[object]) -> tuple[str, ...]:
    names = ("-".join(str(name).replace("_", " ").split()) for name in typed)
    return tuple(dict.fromkeys(choose_one(name, "tie-breaker", VCT) for name in names))


def chosen_tiebreakers(typed: str | Iterable[str] | None) -> tuple[str, ...]:
    """From a sequence, a comma list or the word none. Without a choice they are VCT's."""
    if isinstance(typed, str):
        typed = typed.strip(", ").split(",") if typed.strip().casefold() != "none" else ()
    return VCT if typed is None else parse_tiebreakers(typed)


def counts(tiebreaker: str) -> str:
    """The field of a `Game` that it adds up."""
    return tiebreaker.removeprefix("head-to-head").strip("-") or "series"


def ahead_of(teams: int, games: Sequence[Game], tiebreakers: Sequence[str], runs: int = 1) -> Ints:
    """How many teams each is ahead of, with shape (teams, runs). Teams that are level have the same.

    Series won come first, a draw counting as half. A head-to-head rule counts only the games among
    the teams that all earlier rules left level.
    """
    points = np.zeros((teams + 1, runs), np.int32)  # the last row collects what is OUTSIDE
    for game in games:
        if not game.both_lost:
            points[game.one] += 1 + game.series
            points[game.other] += 1 - game.series
    rank = _beaten(points[:-1])
    for rule in tiebreakers:
        gain = np.zeros_like(points)
        for game in games:
            lead = getattr(game, counts(rule))
            if rule.startswith("head-to-head"):
                if OUTSIDE in (game.one, game.other):
                    continue
                lead = lead * (rank[game.one] == rank[game.other])
            gain[game.one] += lead
            gain[game.other] -= lead
        rank = _beaten(rank * (2 * np.abs(gain).max() + 1) + gain[:-1])
    return rank


def _beaten(merit: Ints) -> Ints:
    beaten = np.zeros(merit.shape, np.int32)
    for row in merit:
        beaten += merit > row
    return beaten
