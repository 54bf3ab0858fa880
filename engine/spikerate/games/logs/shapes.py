"""The shapes that a log of games can have, and the account of how one was read."""

from collections.abc import Mapping
from typing import NamedTuple

from spikerate.common.tables.columns import some_headers
from spikerate.common.tables.table import Tab, tab_sentences
from spikerate.common.words import counted

Columns = Mapping[str, tuple[str, ...]]
"""The headers that hold each field."""


class Shape(NamedTuple):
    """Every group of fields that it `needs` must have a column for one of them."""

    label: str
    fields: tuple[str, ...]
    needs: tuple[tuple[str, ...], ...]
    template: str


_ANY = ("date", "time", "forfeit", "flag")
_DUELS = Shape(
    "a row per duel",
    ("player1", "player2", "score1", "score2", "winner", "loser", "team1", "team2", "game", *_ANY),
    (("player1",), ("player2",), ("score1", "winner", "loser"), ("score2", "winner", "loser")),
    "date,player1,player2,score1,score2\n2025-03-01,Ann,Bo,3,1\n2025-03-08,Bo,Cy,2,2\n",
)
SHAPES = {
    "row-per-player": Shape(
        "a row per player",
        ("game", "player", "rank", "score", "result", "team", *_ANY),
        (("game", "date"), ("player",), ("rank", "score", "result")),
        "game,date,player,rank\n1,2025-03-01,Ann,1\n1,2025-03-01,Bo,2\n1,2025-03-01,Cy,3\n"
        "2,2025-03-08,Cy,1\n2,2025-03-08,Ann,2\n",
    ),
    "duels": _DUELS,
    "teams": _DUELS._replace(
        label="a row per team game",
        template="date,team1_player1,team1_player2,team2_player1,team2_player2,score1,score2\n"
        "2025-03-01,Ann,Bo,Cy,Dee,10,7\n2025-03-08,Ann,Cy,Bo,Dee,4,10\n",
    ),
    "winner-loser": Shape(
        "winners and losers",
        ("winner", "loser", "score1", "score2", "draw", "game", *_ANY),
        (("winner",), ("loser",)),
        "date,winner,loser\n2025-03-01,Ann,Bo\n2025-03-08,Cy,Ann\n",
    ),
    "column-per-player": Shape(
        "a column per player",
        ("rank", "score", *_ANY),
        (("rank", "score"),),
        "date,Ann place,Bo place,Cy place\n2025-03-01,1,3,2\n2025-03-08,2,1,\n",
    ),
    "column-per-seat": Shape(
        "a column per seat",
        ("player", "rank", "score", *_ANY),
        (("player",),),
        "date,player1,score1,player2,score2,player3,score3\n2025-03-01,Ann,41,Bo,37,Cy,52\n"
        "2025-03-08,Cy,44,Ann,48,,\n",
    ),
}


class Plan(NamedTuple):
    """How to read a table: one of `SHAPES`, and its columns."""

    shape: str
    columns: Columns

    def settled(self) -> "Plan":
        """With only the filled fields of its shape, and called a duel or a team game by them."""
        shape, given = self.shape, dict(self.columns)
        if shape in ("duels", "teams"):
            for n in "12":
                given[f"player{n}"] = given.get(f"player{n}") or given.pop(f"team{n}", ())
            shape = "teams" if len(given["player1"]) > 1 or len(given["player2"]) > 1 else "duels"
        return Plan(shape, {f: given[f] for f in SHAPES[shape].fields if given.get(f)})

    def lacking(self) -> list[tuple[str, ...]]:
        return [group for group in SHAPES[self.shape].needs if not set(group) & set(self.columns)]

    def headers(self, *fields: str) -> list[str]:
        """Those of some fields, or of all."""
        return [h for field in fields or self.columns for h in self.columns.get(field, ())]

    def sides(self) -> list[str]:
        """The headers of those who played."""
        return self.headers("player", "player1", "player2") or self.headers("winner", "loser")

    def key(self) -> tuple[str, ...]:
        """With a row per player, the headers that tell its games apart."""
        return tuple(self.headers("game") or self.headers("date"))

    def but(self, **columns: tuple[str, ...]) -> "Plan":
        return Plan(self.shape, {**self.columns, **columns})

    def described(self) -> str:
        return "; ".join(f"{field} = {some_headers(own)}" for field, own in self.columns.items())


class Conventions(NamedTuple):
    """What the user says of the cells. `results` are the words for a win, a loss and a draw."""

    date_order: str | None = None
    decimal: str | None = None
    results: tuple[str, ...] = ()
    low_wins: bool = False


class Reading(NamedTuple):
    """What was made of a file. `notes` tell of each judgement that its content called for.

    `examples` are its first games, as sentences, and `sheets` the tabs of a workbook.
    """

    shape: str
    columns: Columns
    unused: tuple[str, ...]
    order: str
    wins: str
    notes: tuple[str, ...]
    examples: tuple[str, ...] = ()
    sheets: tuple[Tab, ...] = ()

    def sentences(self, games: int, players: int, turn_round: str) -> list[str]:
        """`turn_round` tells the reader how to make low scores win."""
        used = Plan(self.shape, self.columns).described()
        wins = _WINS[self.wins]
        if self.wins == "high":
            wins += f" If a low one should, {turn_round}."
        return [
            f"Read {counted(games, 'game')} from {SHAPES[self.shape].label}, "
            f"with {counted(players, 'player')}.",
            *tab_sentences(self.sheets),
            f"Columns used: {used}. Unused: {some_headers(self.unused) or 'none'}.",
            f"{_ORDERS[self.order]} {wins}",
            *self.notes,
        ]


_ORDERS = {
    "date": "Games count in date order.",
    "reversed": "The file runs newest first, so games count from the bottom.",
    "file": "No dates were read, so games count in the file's order, from the top.",
}
_WINS = {
    "high": "A high score wins.",
    "low": "A low score wins.",
    "rank": "A low rank wins.",
    "named": "The file says who won.",
}
