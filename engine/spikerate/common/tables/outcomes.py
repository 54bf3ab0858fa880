"""Scores, results, forfeits and byes as people write them in cells."""

import re
from collections.abc import Container
from functools import lru_cache
from typing import NamedTuple

from spikerate.common.names import fold
from spikerate.common.tables.cells import MISSING, flag, number

WON = frozenset({"w", "win", "won", "winner", "victory"})
LOST = frozenset({"l", "loss", "lose", "lost", "loser", "defeat"})
DRAWN = frozenset({"d", "draw", "drawn", "drew", "t", "tie", "tied", "0.5", "0,5", "½", "1/2", "="})
UNPLAYED = MISSING | {"tbd", "tba", "vs", "vs.", "v", "upcoming", "scheduled", "not played"}
QUOTES = "='\"`\u2018\u2019“” "
"""What people put round a score to keep a spreadsheet from taking it for a date."""

FORFEIT_MARK = re.compile(
    r"(?i)[(\[]?(?:\b(?:by|via) )?(?<!\w)(?:ff|forfeit(?:ed|s)?|dq|disqualified|no[ -]?show|walk-?over"
    r"|w/o|w\.o\.)(?!\w)[)\]]?"
)
BOTH = ("both", "double", "both teams")
_FORFEITS = frozenset(
    {
        "ff",
        "f",
        "ffl",
        "forfeit",
        "forfeited",
        "dq",
        "dsq",
        "disqualified",
        "-1",
        "no show",
        "noshow",
    }
)
_WALKOVERS = frozenset({"ffw", "wo", "w/o", "w.o.", "walkover", "+"})
_WORD = "|".join(sorted(WON | LOST | {"d", "t", "draw", "tie"}))
_POINTS = r"\d{1,4}(?:[.,]5)?"
_SCORE = re.compile(
    rf"(?:({_WORD})[ ,]*)?\(?({_POINTS}) ?[-–—−:/x] ?({_POINTS})\)?"
    rf"(?: ?\(?\d?ot\)?)?(?: ?\(?({_WORD})\)?)?"
)
_MARKS = re.compile(r"(-1|[\w/+]+|-) ?[-–—:/] ?(-1|[\w/+]+|-)")


class ScoreLine(NamedTuple):
    """`said` is a word beside the score, such as the W of `W 13-9`, in lower case."""

    first: float
    second: float
    said: str = ""


def points(cell: str, *, decimal_comma: bool = False) -> float | None:
    """One side's score, which may be ½ or 2½."""
    return number(_halves(cell), decimal_comma=decimal_comma)


@lru_cache(maxsize=1024)
def score_line(cell: str) -> ScoreLine | None:
    """Both sides' scores in one cell, such as 13-9, `W 13:9 (OT)` or ½-½."""
    if not (found := _SCORE.fullmatch(_halves(cell[:80].strip(QUOTES).lower()))):
        return None
    first, second = (float(score.replace(",", ".")) for score in found.group(2, 3))
    return ScoreLine(first, second, found[1] or found[4] or "")


def outcome(cell: str) -> int | None:
    """0 for a win, 1 for a draw and 2 for a loss. A yes is a win, and a no a loss."""
    if (word := cell.lower()) in DRAWN:
        return 1
    won = True if word in WON else False if word in LOST else flag(word)
    return None if won is None else 0 if won else 2


def is_forfeit(cell: str) -> bool:
    """Whether the cell, in place of a side's score, says that this side forfeited."""
    return cell.lower().replace("−", "-").strip("()'").removesuffix(".0") in _FORFEITS


def forfeits(first: str, second: str = "") -> tuple[bool, bool]:
    """Which sides forfeited, by their two scores, or by one cell such as W-FF or +/-."""
    if not second and first.lower() not in _WALKOVERS and (both := _MARKS.fullmatch(first[:40])):
        first, second = both[1], both[2]
    return (
        is_forfeit(first) or second.lower() in _WALKOVERS,
        is_forfeit(second) or first.lower() in _WALKOVERS,
    )


def unmarked(cell: str) -> str:
    """Without its word for a forfeit."""
    return FORFEIT_MARK.sub("", cell[:300]).strip(" ,:;.-–")


def says_forfeit(note: str, names: Container[str] = ()) -> bool:
    """Whether a note tells of a forfeit, and of nothing else but which of the folded `names`."""
    if not FORFEIT_MARK.search(note):
        return False
    return (rest := fold(unmarked(note))) in ("", "won", *BOTH) or rest in names


def is_bye(cell: str) -> bool:
    """Whether the cell, in place of a name, says that there was no opponent."""
    return cell.lower().strip("()[]<>*-–— ") in ("bye", "bye week", "freilos", "spielfrei")


def _halves(cell: str) -> str:
    cell = re.sub(r"(?<![\d/])1/2(?= ?[-–—:])|(?<=[-–—: ])1/2$", "½", cell)
    return re.sub(r"(\d*) ?½", lambda half: f"{half[1] or 0}.5", cell)
