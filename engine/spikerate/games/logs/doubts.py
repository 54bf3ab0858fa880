"""What the cells add to a proposed reading, and what they say against it."""

import itertools
import re
from collections import Counter

import numpy as np

from spikerate.common.arrays import Ints
from spikerate.common.tables import checks, vocabulary
from spikerate.common.tables.outcomes import DRAWN
from spikerate.common.tables.vocabulary import OPPONENT_WORDS, PERSON_WORDS, mentions, words
from spikerate.common.words import listed
from spikerate.games.logs import headers, values
from spikerate.games.logs.headers import NOT_PLAYERS
from spikerate.games.logs.sample import Sample, parts, sizes
from spikerate.games.logs.shapes import Plan

_NO_NAMES = {"for", "against", "scored", "conceded", "home", "away", "us", "them", *OPPONENT_WORDS}
_TABLE_WORDS = {"table", "heat", "lobby", "board", "court", "pod"}


def completed(sample: Sample, plan: Plan) -> list[Plan]:
    """With the columns that part its games and teams. There are several if that is left open."""
    if plan.shape == "row-per-player":
        return _with_teams(sample, _with_games(sample, plan))
    if plan.shape == "column-per-player" and "score" in plan.columns:
        return [plan] if "score" in sample.chosen else _without_odd_columns(sample, plan)
    if plan.shape.startswith("column"):
        return [plan]
    if plan.shape != "winner-loser" and "winner" in plan.columns:
        one, other, [header, *_] = (plan.columns[f] for f in ("player1", "player2", "winner"))
        turned = sample.table.headers.index(one[0]) > sample.table.headers.index(other[0])
        by_line = "score1" not in plan.columns and sample.mostly(header, values.scores)
        if turned and by_line and "player1" not in sample.chosen and "white" not in words(one[0]):
            return [plan.but(player1=other, player2=one), plan]
        if "team1" not in sample.chosen and (teams := _team_names(sample, plan, header)):
            plan = plan.but(team1=(teams[turned],), team2=(teams[not turned],))
    return [plan] if "game" in sample.chosen else _with_repeats(sample, plan)


def doubt(sample: Sample, plan: Plan) -> str | None:
    """Why the cells do not bear a reading out. What the user chose is not doubted."""
    if plan.shape == "column-per-player":
        return _not_names(sample, plan)
    if plan.shape == "row-per-player":
        return _not_games(sample, plan)
    sides = plan.sides()
    if sample.taken >= set(sides):
        return None
    shown = listed(repr(header[:40]) for header in sides[:4])
    if plan.shape == "column-per-seat" and len(plan.headers("rank", "score")) % len(sides):
        return f"Only some of {shown} have a result. For two teams, name player1 and player2."
    called_people = all(mentions(header, {"id", *PERSON_WORDS}) for header in sides)
    cells = [cell for header in sides for cell in sample.filled(header)]
    if checks.holds_small_numbers(cells) and not called_people:
        level = sample.overlap(sides[0], sides[1:]) > 0
        if level or sample.texts or "0" in cells:
            return f"{shown} hold small numbers, which look more like scores than names."
    if words(sides[0]) == ["side"] and not checks.share_names(sample[sides[0]], sample[sides[-1]]):
        return (
            f"{sides[0]!r} holds none of the names of {sides[-1][:40]!r}, so may hold no players."
        )
    if len(sample) > 4 and sample.overlap(sides[0], sides[1:]) > 0.5:
        return f"{shown} often hold the same name, so they are not opponents."
    if len(sample.table.headers) == len(plan.headers()):
        return None
    for pool in sample.pools:
        others = [h for h in pool if h not in plan.headers() and not mentions(h, NOT_PLAYERS)]
        if sides[-1] in pool and sides[0] not in pool and others:
            return f"{sides[-1][:40]!r} holds the names of {others[0][:40]!r}, not of {sides[0][:40]!r}."
        if others and set(pool) & set(sides):
            return (
                f"{others[0][:40]!r} holds the same names as {shown}, but has no place in a game."
            )
    return None


def _team_names(sample: Sample, plan: Plan, winner: str) -> tuple[str, ...]:
    """The columns that name the two line-ups, where the winner is given by such a name."""
    if sample.overlap(winner, plan.sides()) < 0.5 and winner in sample.texts:
        unused = [header for header in sample.texts if header not in plan.headers()]
        for one, other in itertools.combinations(unused, 2):
            shared = checks.share_names(sample[one], sample[other])
            if shared and sample.overlap(winner, (one, other)) > 0.85:
                return one, other
    return ()


def _without_odd_columns(sample: Sample, plan: Plan) -> list[Plan]:
    """A column may be no player's if it is of another size, or always filled among gaps."""
    own = plan.headers("score")
    if len(own) < 3 or len(sample) < 5 or headers.owner(own[0]) != own[0]:
        return [plan]
    played = {header: np.mean(~np.isnan(sample.values(header))) for header in own}
    if np.median(list(played.values())) < 0.75:
        usual = [header for header in own if played[header] < 1]
    else:
        usual = [
            h for h in own if 2 * sum(sample.alike_in_size((h, o)) for o in own[:9]) > len(own[:9])
        ]
    return [plan.but(score=tuple(usual)), plan] if 1 < len(usual) < len(own) else [plan]


def _not_names(sample: Sample, plan: Plan) -> str | None:
    """Bare headers are players only where nothing else in the file could be."""
    own = plan.headers("rank", "score")
    if sample.taken & set(own):
        return None
    if opponents := sample.opponents:
        return f"{opponents[0][:40]!r} names one side of each game, but no column names the other."
    unnamed = any(set(words(headers.owner(header))) <= _NO_NAMES for header in own)
    if not unnamed and all(headers.owner(header) != header for header in own):
        return None
    texts = [
        h for h in sample.texts if not mentions(h, NOT_PLAYERS) and len(set(sample.filled(h))) > 1
    ]
    unlike = texts or any(map(sample.is_sorted, own)) or not sample.alike_in_size(own)
    if not unnamed and ("rank" in plan.columns or not unlike):
        return None
    return f"The headers {listed(repr(h[:40]) for h in own[:4])} may not be the names of players."


def _not_games(sample: Sample, plan: Plan) -> str | None:
    key, player = plan.key(), plan.columns["player"][0]
    game, who = sample.key(*key), sample.key(player)
    repeats = sample.distinct(game, player) < 0.9
    if not sample.chosen.get("game"):
        if "game" not in plan.columns and repeats:
            return "Players recur within a date, and no header names the game."
        if "game" not in plan.columns and (sizes(game) == 1).mean() > 0.4:
            return "Many dates have one row, so a date is not a game, and no header names one."
        for date in plan.headers("date") if not repeats and "date" not in sample.chosen else ():
            days = [cell.partition(":")[0].removesuffix("t")[:10] for cell in sample[date]]
            if not checks.one_per_game(days, game.tolist()):
                return (
                    f"The rows of one {key[0][:40]!r} have several dates, so may be several games."
                )
    if not sample.chosen.get("player"):
        dated = sample.key(*key, *plan.headers("date"))
        unnamed = (player,) != sample.named.get("player") and len(sample) > 3
        if unnamed and (np.diff(values.within(dated, who)) == 0).mean() > 0.3:
            return f"{player[:40]!r} repeats within a game, as a team does and a player does not."
        for header in (h for h in sample.opponents if h not in key):
            own = sample[(plan.headers("team") or [player])[0]]
            sides = {*zip(dated.tolist(), own, strict=True)}
            met = [side in sides for side in zip(dated.tolist(), sample[header], strict=True)]
            crowded = len(sides) > 2.5 * (dated.max() + 1)
            if crowded or np.mean(met) < 0.8:
                return f"{header[:40]!r} names an opponent who is not the other side of the game."
    for rank in plan.headers("rank") if "rank" not in sample.chosen else ():
        if not sample.mostly(rank, values.value_of("rank"), 0.4):
            return f"{rank[:40]!r} holds no finishing order."
        standing = len(sample) > 3 * (who.max() + 1) and (parts(who, sample.key(rank)) == 1).all()
        if standing and not sample.is_order(sample.runs(*key), rank):
            return f"Each player always has the same {rank[:40]!r}, so it is no finishing order."
    return None


def _with_games(sample: Sample, plan: Plan) -> Plan:
    """A round may have several tables, and a number may start again in each season."""
    if "game" in sample.chosen:
        return plan
    key, player = plan.key(), plan.columns["player"][0]
    dated = sample.key(*key, *plan.headers("date"))
    recur = sample.distinct(dated, player) < 0.9
    for header in sample.opponents if "game" not in plan.columns else ():
        rows = {*zip(dated.tolist(), sample[player], sample[header], strict=True)}
        if sum((day, other, own) in rows for day, own, other in rows) > 0.8 * len(rows):
            return plan.but(game=(*key, player, header))
    for header in (*_unused(sample, plan), *plan.headers("time")):
        split = sample.key(*key, header)
        if split.max(initial=0) <= dated.max(initial=0) or (sizes(split) > 1).mean() < 0.9:
            continue
        if sample.distinct(split, player) < 0.97 or not sample.varies(split, _result(plan)):
            continue
        ranked = any(sample.is_order(split, rank) for rank in plan.headers("rank"))
        together = sample.runs(*key, header).max() == split.max()
        if ranked or (recur and together) or mentions(header, _TABLE_WORDS):
            return plan.but(game=(*key, header))
    return plan


def _with_teams(sample: Sample, plan: Plan) -> list[Plan]:
    """A column that parts each game evenly holds teams if each part has one result."""
    if "team" in plan.columns or "team" in sample.chosen:
        return [plan]
    key = plan.key()
    game = sample.runs(*key, *plan.headers("date"))
    for header in _unused(sample, plan):
        team = values.within(game, sample.key(header))
        mates = sizes(team)[team]
        even = (mates > 1) & (parts(game, team)[game] > 1) & (parts(game, mates)[game] == 1)
        if not len(even) or even.mean() < 0.8:
            continue
        if (parts(team, sample.key(_result(plan))) == 1).mean() > 0.95:
            return [plan.but(team=(header,))]
        if not plan.headers("rank", "result"):
            tables = plan.but(game=(*key, header), team=())
            return [plan.but(team=(header,)), plan.but(team=()), tables]
    return [plan]


def _result(plan: Plan) -> str:
    return plan.headers("rank", "result", "score")[0]


def _unused(sample: Sample, plan: Plan) -> list[str]:
    return [header for header in sample.free if header not in plan.headers()][:60]


def _with_repeats(sample: Sample, plan: Plan) -> list[Plan]:
    """A game may have a row from each side, or one for each of its rounds."""
    sides = plan.sides()
    one, other = sample[sides[0]], sample[sides[-1]]
    pair = values.numbered(
        np.array(["\0".join(sorted(p)) for p in zip(one, other, strict=True)], object)
    )
    ids = tuple(h for h in headers.game_numbers(sample.free) if h not in plan.headers())
    if ids and (game := sample.key(*ids)).max(initial=0) + 1 < len(sample):
        dated = checks.one_per_game(sample.key(*plan.headers("date")).tolist(), game.tolist())
        result = sample.key(*sides, *plan.headers("winner", "loser", "score1", "score2"))
        if (parts(game, pair) == 1).all() and not _is_title(sample, ids):
            if _mirrored(sample, plan, game) and sizes(game).max() == 2 and _by_side(plan):
                return [plan.but(game=(*ids, *sides))]
            per_game = any(mentions(header, ("game", "map")) for header in ids)
            if (parts(game, result) == 1).all() and (dated or per_game):
                unused = [h for h in _unused(sample, plan) if h not in ids]
                differing = [h for h in unused if (parts(game, sample.key(h)) > 1).any()]
                if per_game:
                    return [plan.but(game=ids)]
                if not any(mentions(h, ("map", "set", "leg", "frame")) for h in differing):
                    return [plan.but(game=ids), plan.but(game=())]
    if _by_side(plan) and _mirrored(sample, plan, sample.key(*plan.headers("date"))):
        merged = plan.but(game=(*plan.headers("date"), *sides))
        return [merged] if mentions(sides[-1], OPPONENT_WORDS) else [merged, plan.but(game=())]
    if ids and any(a == b and a in DRAWN for a, b in zip(one, other, strict=True)):
        return [plan.but(game=ids)]
    return [plan]


def _is_title(sample: Sample, ids: tuple[str, ...]) -> bool:
    return not any(char.isdigit() for h in ids for cell in sample.filled(h) for char in cell)


def _by_side(plan: Plan) -> bool:
    """Whether the first column could be whoever wrote the row, and not the host or the winner."""
    return plan.shape == "duels" and not any(
        all(vocabulary.marked(plan.sides(), markers)[0])
        for markers in (*vocabulary.NAMED_SIDES[:4], *vocabulary.COUNTED_SIDES)
    )


def _mirrored(sample: Sample, plan: Plan, key: Ints) -> bool:
    """Whether nearly every opponent who has rows of their own has one for the same game."""
    sides = plan.sides()
    results = zip(
        *(sample[h] for h in plan.headers("score1", "score2", "winner", "loser")), strict=True
    )
    scores = (tuple(sorted(re.findall(r"\d+", " ".join(row)))) for row in results)
    keys = [(at, own if len(own) > 1 else ()) for at, own in zip(key.tolist(), scores, strict=True)]
    rows = Counter(zip(keys, sample[sides[0]], sample[sides[-1]], strict=True))
    writers = set(sample[sides[0]])
    due = [(n, rows[key, b, a]) for (key, a, b), n in rows.items() if b in writers and a != b]
    return sum(own for own, theirs in due if own == theirs) > 0.8 * sum(own for own, _ in due)
