"""The readings of a log that its cells propose, whatever its headers are."""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spikerate.common.arrays import Ints
from spikerate.common.tables import checks, vocabulary
from spikerate.common.tables.cells import flag
from spikerate.common.tables.outcomes import outcome, points
from spikerate.common.tables.vocabulary import OPPONENT_WORDS, SCORE_WORDS, mentions, words
from spikerate.games.logs import headers, values
from spikerate.games.logs.sample import Sample, parts, sizes
from spikerate.games.logs.shapes import Columns

_MOST_NUMBERS = 12
_HOST = vocabulary.NAMED_SIDES[0][0]
_NO_SCORES = {
    "id", "no", "num", "number", "round", "week", "year", "elo", "rating", "seed", "odds", "age",
}  # fmt: skip


class Proposal(NamedTuple):
    """One that is not `sure` is offered in a question, and never taken unasked."""

    shape: str
    columns: Columns
    sure: bool = True


def proposals(sample: Sample) -> Iterator[Proposal]:
    by_player = list(itertools.islice(_row_per_player(sample), 50))
    yield from by_player
    if by_player:
        return
    given = [sample.chosen.get(f"player{n}", ()) for n in (1, 2)]
    named = [
        own or side for own, side in zip(given, vocabulary.two_sides(sample.free)[0], strict=True)
    ]
    sides = [header for side in named for header in side]
    groups = (*sample.pools, headers.numbered(sample.free, ("player", "p", "name")))
    in_a_larger_pool = any(set(sides) < set(group) for group in groups)
    if all(given) or (all(named) and set(sides) <= set(sample.texts) and not in_a_larger_pool):
        yield from _two_sides(sample, named[0], named[1], sure=True)
        return
    pairs = [list(pair) for header in sample.texts if (pair := sample.named_by(header))]
    for pool in sample.pools or pairs:
        yield from _row_per_game(sample, pool)
    if not sample.pools and not pairs and len(sample.texts) == 2:
        yield from _two_sides(sample, sample.texts[:1], sample.texts[1:], sure=False)


def _row_per_game(sample: Sample, pool: list[str]) -> Iterator[Proposal]:
    half, order = len(pool) // 2, sample.table.headers
    if len(pool) == 2:
        yield from _two_sides(sample, pool[:1], pool[1:], sure=True)
        return
    beside = [h for at in map(order.index, pool) for h in order[at + 1 : at + 2]]
    if len(beside) == len(pool) and set(beside) <= set(sample.numbers):
        field = "rank" if sample.are_places(beside) else "score"
        columns = {"player": tuple(pool), field: tuple(beside)}
        yield Proposal("column-per-seat", columns, sample.alike_in_size(beside))
        return
    if len(pool) % 2 == 0:
        stems = [[w for w in words(header) if not w.isdigit()] for header in pool]
        parted = order.index(pool[half]) - order.index(pool[half - 1]) > 1
        paired = stems[0] == stems[half - 1] != stems[half] == stems[-1]
        yield from _two_sides(sample, pool[:half], pool[half:], sure=parted or paired)
        if parted or paired:
            return
        yield from _two_sides(sample, pool[::2], pool[1::2], sure=False)
    else:
        yield from _two_sides(sample, pool[:1], pool[1:2], sure=False)
    yield Proposal("column-per-seat", {"player": tuple(pool)}, sure=False)


def _two_sides(
    sample: Sample, one: Sequence[str], other: Sequence[str], *, sure: bool
) -> Iterator[Proposal]:
    """A proposal for each column, or pair of them, that could say who won."""
    sides = {"player1": tuple(one), "player2": tuple(other)}
    both = [*one, *other]
    free = [header for header in sample.free if header not in both]
    called = all(vocabulary.two_sides(both)[0]) or any(mentions(h, _HOST) for h in both)
    found = list(_score_pairs(sample, one, other, free))
    naming = [h for h in free if sample.overlap(h, both) > 0.85]
    naming = [h for h in naming if max(sample.overlap(h, one), sample.overlap(h, other)) < 1]
    for header in free:
        worded = sample.mostly(header, lambda c: flag(c) is None and outcome(c) is not None, 0.8)
        lines = sample.mostly(header, values.scores)
        if worded or (lines and not sample.mostly(header, values.clock, 0.95)):
            found.append(({"winner": (header,)}, True))
    for header in naming:
        # A column that names one of the two may as well hold the loser, or who won the toss.
        won, lost = (mentions(header, own) for own in vocabulary.WINNER_LOSER)
        alone = not found
        if not lost:
            found.append(({"winner": (header,)}, won))
        if lost or (alone and not won):
            found.append(({"loser": (header,)}, lost))
    used = {header for columns, _ in found for own in columns.values() for header in own}
    for header in (h for h in free if h not in used and not mentions(h, _NO_SCORES)):
        short = all(len(cell) == 1 for cell in sample.filled(header))
        if sample.is_marks(header) and not sample.is_sorted(header) and (short or not found):
            found.append(({"winner": (header,)}, False))
    for columns, certain in found:
        if "score1" in columns and mentions(other[0], _HOST):
            turned = {"score1": columns["score2"], "score2": columns["score1"]}
            columns = turned | {"player1": tuple(other), "player2": tuple(one)}
        yield Proposal("duels", sides | dict(columns), sure and certain)
    if not naming and not any(certain for _, certain in found) and not called:
        for winner, loser in ((one, other), (other, one)):
            yield Proposal("winner-loser", {"winner": tuple(winner), "loser": tuple(loser)}, False)


def _may_score(sample: Sample, among: Sequence[str]) -> list[str]:
    own = (h for h in sample.numbers if h in among and not mentions(h, _NO_SCORES))
    return [header for header in own if not sample.counts_rows(header)]


def _score_pairs(
    sample: Sample, one: Sequence[str], other: Sequence[str], free: list[str]
) -> Iterator[tuple[Columns, bool]]:
    """And whether their places in the row say which side each belongs to."""
    own = [h for h in _may_score(sample, free) if not sample.is_sorted(h)][:_MOST_NUMBERS]
    if len(called := [h for h in own if mentions(h, SCORE_WORDS)]) == 2:
        own = called
    at = sample.table.headers.index
    a, b = at(one[-1]), at(other[-1])
    for pair in itertools.combinations(own, 2):
        if sample.alike_in_size(pair):
            first, second = pair if a < b else pair[::-1]
            x, y = at(first), at(second)
            yield {"score1": (first,), "score2": (second,)}, abs(x - y) == 1 or x - a == y - b


def _row_per_player(sample: Sample) -> Iterator[Proposal]:
    pooled = [header for pool in sample.pools for header in pool]
    people = [h for h in sample.texts if h not in pooled and sample.overlap(h, pooled) < 0.1]
    named = [h for h in sample.named.get("player", ()) if h not in pooled]
    for player in sample.chosen.get("player") or named or people:
        if len(sample) > 12 and sample.key(player).max() + 1 > 0.9 * len(sample):
            continue
        for key in _game_columns(sample, player):
            game = sample.runs(*key)
            # Beside two sides, a row is a player's only if a game's rows are all of the same two.
            teams = [h for h in pooled if (parts(game, sample.key(h)) == 2).mean() > 0.9]
            if pooled and (len(teams) < 2 or not (sizes(game) > 2).any()):
                continue
            columns = {"player": (player,), "team": tuple(teams[:1])}
            if key != sample.common["date"]:
                columns["game"] = key
            for result in _results(sample, game, (player, *key)):
                yield Proposal("row-per-player", columns | dict(result))


def _game_columns(sample: Sample, player: str) -> list[tuple[str, ...]]:
    """Those that hold runs of rows in which no player recurs, and which have one date."""
    if chosen := sample.chosen.get("game"):
        return [chosen]
    date = sample.common["date"]
    found: list[tuple[str, ...]] = []
    keys = [(header,) for header in sample.free if header != player]
    keys.sort(key=lambda key: bool((sample.key(*key) != sample.runs(*key)).any()))
    for key in (*keys, date, *((*date, *each) for each in (*keys, sample.common["time"]))):
        game = sample.runs(*key)
        if (
            key
            and (sizes(game) > 1).mean() > 0.85
            and sample.distinct(game, player) > 0.97
            and checks.one_per_game(sample.key(*date).tolist(), game.tolist())
            and not any((game == sample.runs(*other)).all() for other in found)
        ):
            found.append(key)
    return [key for key in found if key == sample.named.get("game")] or found


def _results(sample: Sample, game: Ints, taken: Sequence[str]) -> list[Columns]:
    """The columns that could decide a game. A finishing order that a score bears out is alone."""
    if sample.has_chosen("rank", "result", "score"):
        return [{}]
    own = [h for h in sample.free if h not in taken and not sample.counts_rows(h)]
    own = [h for h in own if sample.varies(game, h)]
    results = [h for h in own if sample.mostly(h, outcome, 0.95)]
    ranks = [h for h in own if h not in results and sample.is_order(game, h)]
    scores = _may_score(sample, [h for h in own if h not in (*results, *ranks)])
    called = [h for h in scores if mentions(h, SCORE_WORDS) and not mentions(h, OPPONENT_WORDS)]
    scores = (called or scores)[:_MOST_NUMBERS]
    found = [(f, h) for f, each in (("rank", ranks), ("result", results)) for h in each]
    for field, header in found:
        order = sample.values(header, field)
        for score in scores if len(sample) > 5 else ():
            if sample.agreement(order, sample.values(score), game) == 1:
                return [{field: (header,), "score": (score,)}]
            if field == "rank" and sample.agreement(order, -sample.values(score), game) == 1:
                return [{field: (header,)}]
    worded = any(not sample.mostly(header, points) for header in results)
    if not found:
        found = [("rank", h) for h in own if sample.mostly(h, values.seconds)]
    found += [] if worded else [("score", header) for header in scores]
    found = found or [("result", h) for h in own if sample.is_marks(h) and h not in sample.numbers]
    return [{field: (header,)} for field, header in found]
