"""The readings of a log that its headers propose, likeliest first."""

from collections.abc import Iterator

from spikerate.common.tables import vocabulary
from spikerate.common.tables.cells import flag, name_separator
from spikerate.common.tables.checks import share_names
from spikerate.common.tables.columns import simplified
from spikerate.common.tables.outcomes import outcome
from spikerate.common.tables.vocabulary import (
    RANK_WORDS,
    SCORE_WORDS,
    WINNER_LOSER,
    mentions,
    words,
)
from spikerate.games.logs import headers, values
from spikerate.games.logs.sample import Sample
from spikerate.games.logs.shapes import Columns


def proposals(sample: Sample) -> Iterator[tuple[str, Columns]]:
    chosen, named, free = sample.chosen, sample.named, sample.free
    if any(len(chosen.get(field, ())) > 1 for field in ("player", "rank", "score")):
        yield "column-per-seat" if chosen.get("player") else "column-per-player", {}
        return

    long = _row_per_player(sample)
    ids = [sample[h] for h in {**long, **chosen}.get("game", ())[:1]]
    if grouped := any(len(set(cells)) < len(cells) for cells in ids):
        yield "row-per-player", long

    players, scores = vocabulary.two_sides(free)
    if not all(players):
        players = _against(sample)
    seats = headers.numbered(free, ("player", "p", "name"))
    if len(seats) > 2 and set(players[0] + players[1]) <= set(seats):
        results = {"rank": headers.numbered(free, RANK_WORDS)}
        results["score"] = headers.numbered(free, SCORE_WORDS)
        if any(results.values()):
            yield "column-per-seat", {**results, "player": seats}
        players = (), ()  # nothing says who of them played together
    if all(players) or sample.has_chosen("player1", "player2", "team1", "team2"):
        duel = {"player1": players[0], "player2": players[1]}
        duel |= {f"score{n}": scores[n - 1] or named.get(f"score{n}", ()) for n in (1, 2)}
        scored = all({**duel, **chosen}[field] for field in ("score1", "score2"))
        duel["winner"] = named.get("winner") or (() if scored else _verdict(sample))
        yield "duels", duel

    players, scores = vocabulary.marked(free, WINNER_LOSER)
    people = [[h for h in side if not sample.mostly(h, _yes_or_no)] for side in players]
    if not all(people):
        people = _winner_and_loser(sample)
    if all(people) or sample.has_chosen("loser", "winner"):
        sides = {"winner": tuple(people[0]), "loser": tuple(people[1])}
        if all(scores):
            sides |= {"score1": scores[0], "score2": scores[1]}
        yield "winner-loser", sides | {"draw": named.get("draw", ())}
    if len(places := headers.places(free)) > 1:
        yield "column-per-seat", {"player": places}
    if "player" not in named and (own := _column_per_player(sample)):
        yield "column-per-player", own
    if not grouped:
        yield "row-per-player", long
    if sample.has_chosen("score1", "score2"):
        yield "duels", {}


def _against(sample: Sample) -> vocabulary.Sides:
    """An opponent's column, and the player's, or else the names that stand just before it."""
    for header in (h for h in sample.free if simplified(h) in vocabulary.OPPONENT):
        before = sample.texts[: sample.texts.index(header)] if header in sample.texts else []
        before = [h for h in before if "name" in words(h) or share_names(sample[h], sample[header])]
        if own := sample.named.get("player") or tuple(before[-1:]):
            return own, (header,)
    return (), ()


def _verdict(sample: Sample) -> tuple[str, ...]:
    """A result, both scores in a cell, a column such as `home_won`, or else one for each set."""
    lines = [h for h in sample.named.get("score", ()) if sample.mostly(h, values.scores)]
    won = [h for h in sample.free if mentions(h, WINNER_LOSER[0]) and sample.mostly(h, outcome)]
    if found := (*sample.named.get("result", ()), *lines, *won):
        return found[:1]
    sets = headers.numbered(sample.free, ("set", "game", "leg"))
    return sets if sets and sample.mostly(sets[0], values.scores) else ()


def _winner_and_loser(sample: Sample) -> list[list[str]]:
    """Two headers that differ only in that, such as `map_winner` and `map_loser`."""
    won, lost = (
        {tuple(w for w in words(h) if w not in own): h for h in sample.free if mentions(h, own)}
        for own in WINNER_LOSER
    )
    pairs = ([[won[rest]], [lost[rest]]] for rest in won if rest in lost)
    return next((pair for pair in pairs if {*pair[0], *pair[1]} <= set(sample.texts)), [[], []])


def _row_per_player(sample: Sample) -> Columns:
    """A position may be a role or a seat, and a rank may be a standing."""
    chosen, named = sample.chosen, sample.named
    columns = {**named, **sample.common}
    if len(ids := headers.game_numbers(sample.free)) > 1:
        columns["game"] = tuple(h for h in ids if h not in sample.texts or "id" in h.lower()) or ids
    if not {"player", "team"} & set(chosen) and "player" not in named:
        line_ups = tuple(h for h in sample.texts if name_separator(sample.filled(h)))
        columns["player"] = line_ups[:1] or columns.pop("team", ())
    results = (*columns.pop("result", ()), *named.get("winner", ()))
    outcomes = [h for h in results if sample.mostly(h, outcome, share=0.9)]
    if sample.has_chosen("rank", "result", "score"):
        return columns
    for header in named.get("rank", ()):
        if sample.mostly(header, values.value_of("rank"), share=0.4) and not (
            outcomes and _contradicts(sample, header, outcomes[0], columns)
        ):
            return columns
        if outcomes or results or "score" in named:
            del columns["rank"]
    if outcomes:
        return columns | {"result": (outcomes[0],)}
    if "score" not in named and "rank" not in chosen and "rank" not in columns:
        timed = (h for h in sample.free if mentions(h, ("time", "result")))
        columns["rank"] = tuple([h for h in timed if sample.mostly(h, values.seconds)][:1])
        columns["result"] = tuple(h for h in results if sample.is_marks(h))[:1]
    return columns


def _contradicts(sample: Sample, rank: str, result: str, columns: Columns) -> bool:
    key = sample.chosen.get("game") or columns.get("game") or columns.get("date", ())
    ranks, results = sample.values(rank, "rank"), sample.values(result, "result")
    return sample.agreement(ranks, results, sample.runs(*key)) < 0.9


def _column_per_player(sample: Sample) -> Columns:
    numeric = [header for header in sample.free if sample.mostly(header, values.value_of("rank"))]
    for field, kinds in (("rank", RANK_WORDS), ("score", SCORE_WORDS)):
        own = [h for h in sample.free if mentions(h, kinds) and headers.owner(h) != h]
        own = [h for h in own if _could_be_a_name(headers.owner(h))]
        if len(set(own) & set(numeric)) > 1 and not sample.pools:
            return {field: tuple(own)}
    own = [h for h in numeric if _could_be_a_name(h) and not sample.counts_rows(h)]
    if len(own) < 2 or "rank" in sample.named or sample.pools:
        return {}
    places = [h for h in own if not (sample.values(h, "rank") > len(own)).any()]
    for each in (own, places):
        if len(each) > 1 and sample.are_places(each):
            return {"rank": tuple(each)}
    return {"score": tuple(own)}


def _yes_or_no(cell: str) -> bool:
    return flag(cell) is not None and cell not in ("y", "n")


def _could_be_a_name(header: str) -> bool:
    return any(map(str.isalpha, words(header))) and not mentions(header, headers.NOT_PLAYERS)
