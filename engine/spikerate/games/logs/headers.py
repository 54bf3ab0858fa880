"""What the words of a header say: whose column it is, and what it holds."""

import re
from collections.abc import Sequence

from spikerate.common.names import fold

FIELDS = {
    "game": (
        "game id", "match id", "race id", "match", "race", "game no", "game number", "round",
        "match no", "match number", "race no", "race number", "heat", "play id", "event",
    ),
    "player": (
        "player name", "driver", "name", "username", "user", "bot", "player id", "competitor",
        "driver name", "driver id", "runner", "athlete", "rider", "racer",
    ),
    "rank": ("position", "place", "placement", "finish", "pos", "finishing position", "placing"),
    "score": ("player score", "points", "pts", "goals", "total", "strokes"),
    "result": ("outcome", "won", "win", "is winner", "w/l", "win/loss"),
    "team": ("team id", "team name", "side"),
    "date": ("end time", "time", "timestamp", "datetime", "played at", "start time", "game date"),
    "flag": ("flags", "flagged"),
    "player1": (),
    "player2": (),
    "score1": ("fthg", "hg"),
    "score2": ("ftag", "ag"),
    "winner": ("winner name", "winning team", "won by", "ftr"),
    "loser": (),
    "draw": ("tie", "drawn", "tied", "is draw"),
}  # fmt: skip
USUAL = (
    "home", "away", "home team", "away team", "home score", "away score", "white", "black", "team1",
    "team2", "team a", "team b", "player a", "player b", "loser name", "opponent",
)  # fmt: skip
"""Other headers by which the header row is known."""

WINNER_LOSER = (
    {"winner", "winners", "winning", "win", "won"},
    {"loser", "losers", "losing", "lose", "lost", "loss"},
)
_NAMED_SIDES = (
    ({"home", "host"}, {"away", "visitor", "visiting", "guest"}),
    ({"white"}, {"black"}),
    ({"red"}, {"blue"}),
    ({"left"}, {"right"}),
)
_COUNTED_SIDES = (({"a"}, {"b"}), ({"1", "one"}, {"2", "two"}))
_COUNTS = {"a", "b", "one", "two"}
_OPPONENT = {"opponent", "opp"}
_TEAM = {"team", "t", "side", "pair", "club"}
_PERSON = {
    "player", "players", "p", "partner", "front", "back", "attack", "attacker", "defence",
    "defense", "defender", "offence", "offense", "keeper", "goalie", "striker", "fighter", "user",
    "username", "driver",
}  # fmt: skip
SCORE_WORDS = ("score", "goals", "goal", "points", "pts", "runs", "sets", "games", "strokes")
RANK_WORDS = ("rank", "place", "placement", "position", "pos", "finish", "placing")
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")

Sides = tuple[tuple[str, ...], tuple[str, ...]]
_Markers = tuple[set[str], set[str]]


def words(header: str) -> list[str]:
    """`teamA_Player1` is team, a, player, 1."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", header[:80])
    spaced = re.sub(r"^(home|away|winner|loser)(?=team|score|goal|name)", r"\1 ", fold(spaced))
    spaced = re.sub(r"^(team|player|score)(?=[ab](?![a-z]))", r"\1 ", spaced)
    return re.findall(r"\d+|[^\W\d_]+", spaced)


def two_sides(headers: Sequence[str]) -> tuple[Sides, Sides]:
    """The columns of each side's players and of its score, where sides are told apart by a name."""
    for markers in (*_NAMED_SIDES, *_COUNTED_SIDES):
        players, scores = marked(headers, markers)
        if all(players):
            others = (marked(headers, other)[1] for other in _COUNTED_SIDES)
            return players, next((each for each in (scores, *others) if all(each)), ((), ()))
    split = {header: words(header) for header in headers}
    own = {h: w for h, w in split.items() if not _OPPONENT & set(w)}
    theirs = {h: [x for x in w if x not in _OPPONENT] for h, w in split.items() if h not in own}
    players = _players(own)[:1], _players(theirs)[:1]
    return (players, (_scores(own), _scores(theirs))) if all(players) else (((), ()), ((), ()))


def marked(headers: Sequence[str], markers: _Markers) -> tuple[Sides, Sides]:
    """Likewise for one pair of names, such as home and away."""
    sides: tuple[dict[str, list[str]], ...] = ({}, {})
    for header in headers:
        own = words(header)
        counts = [i for i, word in enumerate(own) if _is_count(word)]
        # In `player1_team2` the side is the team's number, and in `player1a` the first count.
        deciding = [i for i in counts if i and own[i - 1] in _TEAM][:1] or counts[:1]
        for at in deciding if markers in _COUNTED_SIDES else range(len(own)):
            for side, names in zip(sides, markers, strict=True):
                if own[at] in names:
                    side[header] = own[:at] + own[at + 1 :]
    return (_players(sides[0]), _players(sides[1])), (_scores(sides[0]), _scores(sides[1]))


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


def owner(header: str) -> str:
    """The player in a header such as `Ann's score` or `place_Ann`."""
    kind = "|".join((*RANK_WORDS, *SCORE_WORDS))
    pattern = rf"(?i:(['’]s)?[\W_]+({kind})\W*$|^({kind})[\W_]+)|(?<=[a-z])({kind.title()})$"
    return re.sub(pattern, "", header, count=1).strip("() ") or header


def _is_count(word: str) -> bool:
    return word.isdigit() or word in _COUNTS


def _players(side: dict[str, list[str]]) -> tuple[str, ...]:
    """People are preferred to their team or club, and names to ids."""
    tiers: dict[int, list[str]] = {}
    for header, own in side.items():
        rest = {word for word in own if not _is_count(word)}
        if rest <= _TEAM | _PERSON | {"name", "id"}:
            club = bool(rest & _TEAM) and (not rest & _PERSON or own[-1] in _TEAM)
            club = club and not any(map(_is_count, own))
            tiers.setdefault(2 * ("id" in rest) + club, []).append(header)
    return tuple(tiers[min(tiers)]) if tiers else ()


def _scores(side: dict[str, list[str]]) -> tuple[str, ...]:
    """Numbered ones, such as each player's, count only where the side has no total."""
    for kind in SCORE_WORDS:
        allowed = _TEAM | _PERSON | {kind, "final", "total", "ft"}
        found = [
            header
            for header, own in side.items()
            if kind in own and all(word in allowed or _is_count(word) for word in own)
        ]
        if found:
            return tuple([h for h in found if not any(map(_is_count, side[h]))][:1] or found)
    return ()
