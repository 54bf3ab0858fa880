"""The shapes that a log of games can have, and the account of how one was read."""

from collections.abc import Mapping
from typing import NamedTuple

from spikerate.common.words import counted

Columns = Mapping[str, tuple[str, ...]]
"""The headers that hold each field."""


class Shape(NamedTuple):
    """Every group of fields that it `needs` must have a column for one of them."""

    label: str
    fields: tuple[str, ...]
    needs: tuple[tuple[str, ...], ...]
    template: str


SHAPES = {
    "row-per-player": Shape(
        "a row per player",
        ("game", "player", "rank", "score", "result", "team", "date", "flag"),
        (("game", "date"), ("player",), ("rank", "score", "result")),
        "game,date,player,rank\n1,2025-03-01,Ann,1\n1,2025-03-01,Bo,2\n1,2025-03-01,Cy,3\n"
        "2,2025-03-08,Cy,1\n2,2025-03-08,Ann,2\n",
    ),
    "duels": Shape(
        "a row per duel",
        ("player1", "player2", "score1", "score2", "winner", "date", "flag"),
        (("player1",), ("player2",), ("score1", "winner"), ("score2", "winner")),
        "date,player1,player2,score1,score2\n2025-03-01,Ann,Bo,3,1\n2025-03-08,Bo,Cy,2,2\n",
    ),
    "teams": Shape(
        "a row per team game",
        ("player1", "player2", "score1", "score2", "winner", "date", "flag"),
        (("player1",), ("player2",), ("score1", "winner"), ("score2", "winner")),
        "date,team1_player1,team1_player2,team2_player1,team2_player2,score1,score2\n"
        "2025-03-01,Ann,Bo,Cy,Dee,10,7\n2025-03-08,Ann,Cy,Bo,Dee,4,10\n",
    ),
    "winner-loser": Shape(
        "winners and losers",
        ("winner", "loser", "score1", "score2", "draw", "date", "flag"),
        (("winner",), ("loser",)),
        "date,winner,loser\n2025-03-01,Ann,Bo\n2025-03-08,Cy,Ann\n",
    ),
    "column-per-player": Shape(
        "a column per player",
        ("rank", "score", "date", "flag"),
        (("rank", "score"),),
        "date,Ann place,Bo place,Cy place\n2025-03-01,1,3,2\n2025-03-08,2,1,\n",
    ),
    "column-per-seat": Shape(
        "a column per seat",
        ("player", "rank", "score", "date", "flag"),
        (("player",),),
        "date,player1,score1,player2,score2,player3,score3\n2025-03-01,Ann,41,Bo,37,Cy,52\n"
        "2025-03-08,Cy,44,Ann,48,,\n",
    ),
}


class Plan(NamedTuple):
    """How to read a table: one of `SHAPES`, and its columns."""

    shape: str
    columns: Columns


class Reading(NamedTuple):
    """What was made of a file. `notes` tell of each judgement that its content called for."""

    shape: str
    columns: Columns
    unused: tuple[str, ...]
    order: str
    wins: str
    notes: tuple[str, ...]

    def sentences(self, games: int, turn_round: str) -> list[str]:
        """`turn_round` tells the reader how to make low scores win."""
        used = "; ".join(f"{field} = {_some(own)}" for field, own in self.columns.items())
        wins = _WINS[self.wins]
        if self.wins == "high":
            wins += f" If a low one should, {turn_round}."
        return [
            f"Read {counted(games, 'game')} from {SHAPES[self.shape].label}.",
            f"Columns used: {used}. Unused: {_some(self.unused) or 'none'}.",
            f"{_ORDERS[self.order]} {wins}",
            *self.notes,
        ]


_ORDERS = {
    "date": "Games count in date order, and in the file's order where dates are equal.",
    "file": "No dates were read, so games count in the file's order, from the top.",
}
_WINS = {
    "high": "A high score wins.",
    "low": "A low score wins.",
    "rank": "A low rank wins.",
    "named": "The file says who won.",
}


def _some(headers: tuple[str, ...], most: int = 30) -> str:
    more = f" and {len(headers) - most} more" if len(headers) > most else ""
    return ", ".join(header[:40] for header in headers[:most]) + more
