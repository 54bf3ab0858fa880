"""The maps of a match: scores, sides and rounds, each checked against the others."""

from typing import NamedTuple

from spikerate.results import scores
from spikerate.results.records import BoxScore
from spikerate.results.sources.vlr import markup
from spikerate.results.sources.vlr.markup import Node, PageError, not_understood
from spikerate.results.sources.vlr.scoreboard import read_box_scores

_SIDES = {"mod-t": "attack", "mod-ct": "defence"}
_OTHER_SIDE = {"attack": "defence", "defence": "attack"}


class Sides(NamedTuple):
    """The rounds that one team won."""

    attack: int
    defence: int
    overtime: int


class Round(NamedTuple):
    winner: int
    team1_side: str


class PlayedMap(NamedTuple):
    """Sides, rounds and box scores are empty where the site recorded none."""

    game_id: int
    name: str
    picked_by: int | None
    score: tuple[int, int]
    sides: tuple[Sides, Sides] | None
    team1_start_side: str | None
    rounds: tuple[Round, ...]
    box_scores: tuple[BoxScore, ...]

    @property
    def winner(self) -> int:
        return 1 if self.score[0] > self.score[1] else 2


def map_blocks(page: Node) -> list[Node]:
    """The blocks of maps that were started. "All Maps" and the other tabs have no map header."""
    return [
        block
        for block in page.css(".vm-stats-game")
        if markup.attribute(block, "data-game-id") != "all"
        and block.css(".vm-stats-game-header")
        and [markup.text(score) for score in block.css(".vm-stats-game-header .score")]
        != ["0", "0"]
    ]


def unplayed_game_ids(page: Node) -> tuple[int, ...]:
    return tuple(map(_game_id, page.css('.vm-stats-gamesnav-item[data-disabled="1"]')))


def read_map(block: Node) -> PlayedMap:
    header = markup.one(block, ".vm-stats-game-header")
    name = _map_name(header)
    teams = markup.two(header, ".team")
    first, second = (markup.whole(markup.text(markup.one(t, ".score")), "a score") for t in teams)
    if not scores.is_possible(first, second):
        raise PageError(
            f"{name} ended {first}-{second}, which is not the score of a map played to its end."
        )
    sides = _sides(teams, (first, second))
    rounds = _rounds(block)
    start = _side(markup.one(teams[0], "span.mod-t, span.mod-ct")) if sides else None
    played = PlayedMap(
        game_id=_game_id(block),
        name=name,
        picked_by=next((team for team in (1, 2) if header.css(f".picked.mod-{team}")), None),
        score=(first, second),
        sides=sides,
        team1_start_side=start or (rounds[0].team1_side if rounds else None),
        rounds=rounds,
        box_scores=read_box_scores(block),
    )
    if rounds:
        _check_rounds(played)
    return played


def _map_name(header: Node) -> str:
    places = header.css(".map .map-name, .map span:not(.picked)")
    if name := next(filter(None, map(markup.own_text, places)), None):
        return name
    raise not_understood("a map has no name")


def _game_id(node: Node) -> int:
    return markup.whole(markup.attribute(node, "data-game-id"), "a map's id")


def _side(node: Node) -> str:
    for mark, side in _SIDES.items():
        if markup.has_class(node, mark):
            return side
    raise not_understood("a round has no side")


def _sides(teams: tuple[Node, Node], score: tuple[int, int]) -> tuple[Sides, Sides] | None:
    def won(team: Node, mark: str) -> int:
        return markup.whole(markup.text(team.css_first(f"span.{mark}")) or "0", "a half's score")

    first, second = (Sides(won(t, "mod-t"), won(t, "mod-ct"), won(t, "mod-ot")) for t in teams)
    if not any(first + second):
        return None
    for sides, (own, other) in ((first, score), (second, score[::-1])):
        if sum(sides) != own or not scores.sides_add_up(own, other, sides.attack, sides.defence):
            raise not_understood("a map's rounds by side do not make its score")
    return first, second


def _rounds(block: Node) -> tuple[Round, ...]:
    rounds: list[Round] = []
    for column in block.css(".vlr-rounds-row-col"):
        if not column.css(".rnd-sq.mod-win"):
            continue
        squares = markup.two(column, ".rnd-sq")
        winners = [team for team in (1, 2) if markup.has_class(squares[team - 1], "mod-win")]
        number = markup.whole(markup.text(column.css_first(".rnd-num")), "a round's number")
        if len(winners) != 1 or number != len(rounds) + 1:
            raise not_understood(f"round {len(rounds) + 1} of a map has no single winner")
        side = _side(squares[winners[0] - 1])
        rounds.append(Round(winners[0], side if winners == [1] else _OTHER_SIDE[side]))
    return tuple(rounds)


def _check_rounds(played: PlayedMap) -> None:
    winners = [round_.winner for round_ in played.rounds]
    if (winners.count(1), winners.count(2)) != played.score:
        raise not_understood(f"the rounds of {played.name} do not make its score")
    if played.sides:
        regulation = played.rounds[: 2 * scores.HALF]
        on_attack = regulation.count((1, "attack")), regulation.count((2, "defence"))
        if on_attack != (played.sides[0].attack, played.sides[1].attack):
            raise not_understood(f"the rounds of {played.name} do not agree with its sides")
