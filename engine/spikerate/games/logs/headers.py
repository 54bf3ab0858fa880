"""What the words of a header say: whose column it is, and what it holds."""

import re
from collections.abc import Sequence

from spikerate.common.tables import vocabulary
from spikerate.common.tables.vocabulary import RANK_WORDS, SCORE_WORDS, words

FIELDS = {
    "game": (
        "game id", "match id", "race id", "match", "race", *vocabulary.GAME_ID, "round",
        *vocabulary.MATCH_ID[3:], "race no", "race number", "heat", "play id", "event",
    ),
    "player": (*vocabulary.PLAYER, "name", "player id", "driver id"),
    "rank": ("position", "place", "placement", "finish", "pos", "finishing position", "placing"),
    "score": ("player score", "points", "pts", "goals", "total", "strokes"),
    "result": (*vocabulary.RESULT, "won", "win", "is winner"),
    "team": ("team id", "team name", "side"),
    "date": (*vocabulary.DATE, "end time", "time", "start time"),
    "time": vocabulary.TIME,
    "forfeit": vocabulary.FORFEIT,
    "flag": ("flags", "flagged"),
    "player1": (),
    "player2": (),
    "team1": (),
    "team2": (),
    "score1": ("fthg", "hg"),
    "score2": ("ftag", "ag"),
    "winner": (*vocabulary.WINNER, "ftr"),
    "loser": (),
    "draw": ("tie", "drawn", "tied", "is draw"),
}  # fmt: skip
USUAL = (
    "home", "away", "home team", "away team", "home score", "away score", "white", "black", "team1",
    "team2", "team a", "team b", "player a", "player b", "loser name", "opponent",
)  # fmt: skip
"""Other headers by which the header row is known."""

NOT_PLAYERS = {
    *RANK_WORDS, *SCORE_WORDS, "id", "no", "number", "game", "match", "race", "round", "week",
    "season", "year", "column", "unnamed", "index", "total", "laps", "players", "duration",
    "minutes", "hole", "par", "time", "track", "map", "course", "venue", "location", "event", "note",
    "notes", "comment", "comments", "title", "referee", "ref", "umpire", "scorer", "by",
}  # fmt: skip
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


def numbered(headers: Sequence[str], kinds: Sequence[str]) -> tuple[str, ...]:
    """Such as `Player 1`, `Player 2` and `Player 3`, in that order, for the first kind that fits."""
    for kind in kinds:
        found = {}
        for header in headers:
            own = words(header)
            numbers, rest = [w for w in own if w.isdigit()], {w for w in own if not w.isdigit()}
            if len(numbers) == 1 and kind in rest and rest <= {kind, "player", "p", "name"}:
                found[int(numbers[0])] = header
        if len(found) > 1:
            return tuple(found[number] for number in sorted(found))
    return ()


def places(headers: Sequence[str]) -> tuple[str, ...]:
    """Such as `1st`, `2nd` and `3rd`, best first."""
    found = {}
    for header in headers:
        own = " ".join(word for word in words(header) if word != "place")
        if own in _PLACES:
            found[_PLACES.index(own) + 1] = header
        elif place := re.fullmatch(r"(\d+) (st|nd|rd|th)", own):
            found[int(place[1])] = header
    return tuple(found[place] for place in sorted(found)) if 1 in found else ()


def game_numbers(headers: Sequence[str]) -> tuple[str, ...]:
    """Such as `match_id` and `Game no`."""
    units, counts = {"game", "match", "series", "map"}, {"id", "no", "num", "number", "nr"}
    split = {header: set(words(re.sub("(?i)id$", " id", header))) for header in headers}
    return tuple(h for h, own in split.items() if own & units and own <= units | counts)


def owner(header: str) -> str:
    """The player in a header such as `Ann's score` or `place_Ann`."""
    kind = "|".join((*RANK_WORDS, *SCORE_WORDS))
    pattern = rf"(?i:(['’]s)?[\W_]+({kind})\W*$|^({kind})[\W_]+)|(?<=[a-z])({kind.title()})$"
    return re.sub(pattern, "", header, count=1).strip("() ") or header
