"""The words of headers, for sheets of results and logs of games alike.

They only propose a reading, which `checks` holds against the cells.
"""

import re
from collections.abc import Iterable, Sequence

from spikerate.common.names import fold

# Whole headers, best first.
DATE = (
    "date", "match date", "game date", "datetime", "date time", "played at", "played", "timestamp",
    "match timestamp", "date utc", "utc date", "day", "when", "datum", "fecha",
)  # fmt: skip
TIME = ("time", "start time", "utc time", "time utc", "match time", "start", "kick off", "end time")
MATCH_ID = ("match id", "series id", "series", "match no", "match number", "match num")
GAME_ID = ("game id", "map id", "game number", "game no", "game num")
PLAYER = (
    "player", "player name", "ign", "handle", "nickname", "riot id", "username", "user", "driver",
    "driver name", "competitor", "runner", "athlete", "rider", "racer", "bot",
)  # fmt: skip
TEAM = ("team", "team name", "player team", "org", "club")
OPPONENT = ("opponent", "opponents", "opposition", "enemy", "them", "vs", "versus", "opp")
RESULT = ("result", "outcome", "w/l", "win/loss")
WINNER = ("winner", "winner name", "winning team", "won by")
LOSER = ("loser", "loser name", "losing team")
FORFEIT = ("forfeit", "forfeited", "forfeited by", "is forfeit", "ff", "walkover", "w/o")
REMARKS = ("status", "note", "notes", "comment", "comments", "remark", "remarks")

# Single words of a header.
WINNER_LOSER = (
    {"winner", "winners", "winning", "win", "won"},
    {"loser", "losers", "losing", "lose", "lost", "loss"},
)
NAMED_SIDES = (
    ({"home", "host"}, {"away", "visitor", "visiting", "guest"}),
    ({"white"}, {"black"}),
    ({"red"}, {"blue"}),
    ({"left"}, {"right"}),
    ({"our", "us", "we", "you", "my"}, {"their", "them", "they", "enemy"}),
)
COUNTED_SIDES = (({"a"}, {"b"}), ({"1", "one"}, {"2", "two"}))
OPPONENT_WORDS = {"opponent", "opponents", "opp", "opposition", "enemy"}
TEAM_WORDS = {"team", "t", "side", "pair", "club"}
PERSON_WORDS = {
    "player", "players", "p", "partner", "front", "back", "attack", "attacker", "defence",
    "defense", "defender", "offence", "offense", "keeper", "goalie", "striker", "fighter", "user",
    "username", "driver",
}  # fmt: skip
SCORE_WORDS = (
    "score", "goals", "goal", "points", "pts", "runs", "sets", "games", "strokes", "rounds", "maps",
)  # fmt: skip
RANK_WORDS = ("rank", "place", "placement", "position", "pos", "finish", "placing")
DATE_WORDS = {"date", "day", "time", "timestamp", "datetime", "when", "played", "created", "datum"}
_COUNTS = {"a", "b", "one", "two"}

Sides = tuple[tuple[str, ...], tuple[str, ...]]
_Markers = tuple[set[str], set[str]]


def words(header: str) -> list[str]:
    """`teamA_Player1` is team, a, player, 1."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", header[:80])
    spaced = re.sub(r"^(home|away|winner|loser)(?=team|score|goal|name)", r"\1 ", fold(spaced))
    spaced = re.sub(r"^(team|player|score)(?=[ab](?![a-z]))", r"\1 ", spaced)
    return re.findall(r"\d+|[^\W\d_]+", spaced)


def mentions(header: str, any_of: Iterable[str]) -> bool:
    return not set(any_of).isdisjoint(words(header))


def two_sides(headers: Sequence[str]) -> tuple[Sides, Sides]:
    """The columns of each side's players and of its score, where sides are told apart by a name."""
    for markers in (*NAMED_SIDES, *COUNTED_SIDES):
        players, scores = marked(headers, markers)
        if all(players):
            others = (marked(headers, other)[1] for other in COUNTED_SIDES)
            return players, next((each for each in (scores, *others) if all(each)), ((), ()))
    own = {h: words(h) for h in headers if not mentions(h, OPPONENT_WORDS)}
    theirs = {h: [w for w in words(h) if w not in OPPONENT_WORDS] for h in headers if h not in own}
    players = _players(own)[:1], _players(theirs)[:1]
    return (players, (_scores(own), _scores(theirs))) if all(players) else (((), ()), ((), ()))


def marked(headers: Sequence[str], markers: _Markers) -> tuple[Sides, Sides]:
    """Likewise for one pair of names, such as home and away."""
    sides: tuple[dict[str, list[str]], ...] = ({}, {})
    for header in headers:
        own = words(header)
        counts = [i for i, word in enumerate(own) if _is_count(word)]
        # In `player1_team2` the side is the team's number, and in `player1a` the first count.
        deciding = [i for i in counts if i and own[i - 1] in TEAM_WORDS][:1] or counts[:1]
        for at in deciding if markers in COUNTED_SIDES else range(len(own)):
            for side, names in zip(sides, markers, strict=True):
                if own[at] in names:
                    side[header] = own[:at] + own[at + 1 :]
    return (_players(sides[0]), _players(sides[1])), (_scores(sides[0]), _scores(sides[1]))


def _is_count(word: str) -> bool:
    return word.isdigit() or word in _COUNTS


def _players(side: dict[str, list[str]]) -> tuple[str, ...]:
    """People are preferred to their team or club, and names to ids."""
    tiers: dict[int, list[str]] = {}
    for header, own in side.items():
        rest = {word for word in own if not _is_count(word)}
        if rest <= TEAM_WORDS | PERSON_WORDS | {"name", "id"}:
            club = bool(rest & TEAM_WORDS) and (not rest & PERSON_WORDS or own[-1] in TEAM_WORDS)
            club = club and not any(map(_is_count, own))
            tiers.setdefault(2 * ("id" in rest) + club, []).append(header)
    return tuple(tiers[min(tiers)]) if tiers else ()


def _scores(side: dict[str, list[str]]) -> tuple[str, ...]:
    """Numbered ones, such as each player's, count only where the side has no total."""
    for kind in SCORE_WORDS:
        allowed = TEAM_WORDS | PERSON_WORDS | {kind, "final", "total", "ft"}
        found = [
            header
            for header, own in side.items()
            if kind in own and all(word in allowed or _is_count(word) for word in own)
        ]
        if found:
            return tuple([h for h in found if not any(map(_is_count, side[h]))][:1] or found)
    return ()
