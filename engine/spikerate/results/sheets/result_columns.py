"""Which columns of a sheet hold the result, and whose score is whose."""

import re
from collections.abc import Sequence

from spikerate.common.tables import vocabulary
from spikerate.common.tables.cells import number
from spikerate.common.tables.checks import filled
from spikerate.common.tables.vocabulary import mentions, words
from spikerate.results.sheets.kinds import scale_of, scale_of_cells
from spikerate.results.sheets.proposal import (
    RESULT,
    THEIRS,
    VETOED,
    Pair,
    Proposal,
    all_flags,
    as_fields,
    names_opponents,
    question,
)
from spikerate.results.sheets.rows import Row, listed_team, two_teams

_OURS = {*vocabulary.NAMED_SIDES[-1][0], "for", "won", "your", "own", "rw", "rf"}
_NO_SCORE = {
    "atk", "attack", "def", "defence", "defense", "half", "pistol", "pistols", "kills", "deaths",
    "assists", "week", "seed",
}  # fmt: skip
_MAP_NUMBER = re.compile(r"\b(?:map|game|m|g|karte|mapa|carte) (\d)\b")


def find_result(roles: Proposal) -> None:
    columns = roles.columns
    worded = roles.guessed("score", "name") and "score2" in columns
    if (worded or roles.guessed("score", "verdict", "flag")) and roles.open("winner"):
        columns["winner"] = columns.pop("score")
    won = roles.headed("won", "win") if roles.open("winner", "score", "score1") else None
    if won and (roles.kinds[won] != "count" or all_flags(roles.cells[won])):
        columns["winner"] = won
    _find_paired_maps(roles)
    doubtful = [f for f in RESULT[:3] if roles.guessed(f, "name")]
    if roles.guessed("score", "count") and roles.open("score1"):
        doubtful.append("score")  # one of two, perhaps under the same header
        if columns.get("score2") == f"{columns['score']} 2" and roles.guessed("score2"):
            doubtful.append("score2")
    held = {field: columns.pop(field) for field in dict.fromkeys(doubtful)}
    columns |= _scores(roles) or held
    _find_listed_maps(roles)
    _follow_columns(roles)
    scored = not {"score", "score2", "map1_score"}.isdisjoint(columns)
    if scored and roles.guessed("winner", "name") and not any(_winners(roles, columns["winner"])):
        del columns["winner"]
    if roles.open(*RESULT) and not scored:
        verdicts = roles.spare("verdict")
        roles.settle("winner", verdicts, "the winner")
        if not verdicts and (naming := _naming_a_side(roles)):
            raise question("the winner", [{"winner": header} for header in naming])


def _follow_columns(roles: Proposal) -> None:
    """Under Away and Home, a score such as 13-7 is in that order too."""
    if not (roles.guessed("score", "score") and roles.guessed("team1") and roles.guessed("team2")):
        return
    first, second = roles.columns["team1"], roles.columns["team2"]
    if any(field[-1] in "12" for field in roles.columns.keys() - {"team1", "team2"}):
        return
    fixed = names_opponents(second) or first == roles.columns.get("winner")
    fixed = fixed or roles.guessed("winner", "verdict", "count", "flag", "side")
    if roles.headers.index(second) < roles.headers.index(first) and not fixed:
        roles.columns |= as_fields("team", (second, first))


def _scores(roles: Proposal) -> dict[str, str]:
    """The columns that complete the score. Rounds go before maps, and named pairs before others."""
    given = {f: roles.columns[f] for f in ("score1", "score2") if f in roles.columns}
    whole = "score" in roles.columns or len(given) == 2 or not roles.open("map1_score")
    if whole or "" in (roles.chosen.get("score1"), roles.chosen.get("score2")):
        return {}
    counts = {*roles.spare("count", but=_NO_SCORE), *given.values()}
    ranked: dict[tuple[bool, bool], list[dict[str, str]]] = {}
    for pair in roles.pairs(counts, given.values()):
        sides = [_side_of(roles, header) for header in pair]
        named = set(sides) == {1, 2} or pair[1] == f"{pair[0]} 2"
        played = [both for both in _numbers(roles, pair) if both]
        if scale := scale_of(played, 0.5 if named else 0.75):
            for field, header in given.items():
                sides = [int(field[-1]) if h == header else None for h in pair]
            for way in _ways_round(roles, pair, sides, of_maps=scale == "maps"):
                ranked.setdefault((scale == "rounds", named), []).append(as_fields("score", way))
    lines = [] if given or not roles.open("score") else roles.spare("score")
    scales = {header: scale_of_cells(roles.cells[header]) for header in lines}
    for header, scale in scales.items():
        if scale == "maps" or (scale and list(scales.values()).count(scale) == 1):
            ranked.setdefault((scale == "rounds", scale == "maps"), []).append({"score": header})
    found = ranked[max(ranked)] if ranked else []
    if found[1:] and "winner" not in roles.columns:
        raise question("the scores, with team 1's first", found)
    return found[0] if len(found) == 1 else {}


def _numbers(roles: Proposal, pair: Pair) -> list[tuple[float, float] | None]:
    first, second = (map(number, roles.cells[header]) for header in pair)
    both = zip(first, second, strict=True)
    return [None if one is None or other is None else (one, other) for one, other in both]


def _side_of(roles: Proposal, header: str) -> int | None:
    """The team whose own header this one echoes, as Tore Heim does Heim."""
    teams = [roles.columns.get(field, "") for field in ("team1", "team2")]
    one, other = ({word[:4] for word in words(each)} for each in teams)
    stems = {word[:4] for word in words(header)}
    first, second = bool(stems & one - other), bool(stems & other - one)
    if not teams[0] or names_opponents(teams[1]):
        second = second or mentions(header, THEIRS)
        first = (first or mentions(header, _OURS)) and not second  # such as Opponent rounds won
    return None if first == second else 1 if first else 2


def _ways_round(
    roles: Proposal, pair: Pair, sides: list[int | None], *, of_maps: bool
) -> list[Pair]:
    """The orders of two scores that survive the winners, the headers and the layout."""
    scores, ways = _numbers(roles, pair), [pair, pair[::-1]]
    ahead = [1 + (both[0] < both[1]) if both and both[0] != both[1] else 0 for both in scores]

    def agreement(header: str) -> float | None:
        said = zip(_winners(roles, header), ahead, strict=True)
        agreed = [winner == leader for winner, leader in said if winner and leader]
        return sum(agreed) / len(agreed) if agreed else None

    winner = roles.columns.get("winner")
    if winner and (share := agreement(winner)) is not None:
        if not 0.15 < share < 0.85:
            return [ways[share < 0.5]]
        leaders = set(ahead) - {0}  # the winner's score may always come first
        return [ways[2 in leaders]] if len(leaders) == 1 and not of_maps else []
    if sides[0] != sides[1]:
        return [ways[sides[0] == 2 or sides[1] == 1]]
    if len(verdicts := roles.spare("verdict")) == 1 and (share := agreement(verdicts[0])) in (0, 1):
        return [ways[not share]]
    if not {"team1", "team2"} <= set(roles.columns):
        return [pair] if "teams" in roles.columns else ways
    teams = [roles.headers.index(roles.columns[field]) for field in ("team1", "team2")]
    way = ways[teams[0] > teams[1]]
    first, second = map(roles.headers.index, way)
    in_step = abs(first - second) == 1 or abs(first - teams[0]) == abs(second - teams[1])
    # A column that names one of the two teams is far likelier the winner than the loser.
    losers = (agreement(h) == (way != pair) for h in _naming_a_side(roles))
    return [way] if in_step and not any(losers) else ways


def _winners(roles: Proposal, header: str) -> list[int | None]:
    """The team that each cell names. A 1 or a yes may speak for either."""
    if roles.kinds[header] in ("count", "flag") and "2" not in roles.cells[header]:
        return [None] * len(roles.cells[header])
    fields = {f: h for f, h in roles.columns.items() if f.startswith("team")} | {"it": header}
    rows = zip(*(roles.cells[each] for each in fields.values()), strict=True)
    return [listed_team(_with_teams(Row(0, zip(fields, r, strict=True))), "it") for r in rows]


def _naming_a_side(roles: Proposal) -> list[str]:
    named = {header: sum(map(bool, _winners(roles, header))) for header in roles.spare("name")}
    return [h for h, count in named.items() if count > 0.8 * len(filled(roles.cells[h]))]


def _find_listed_maps(roles: Proposal) -> None:
    """A row may give a series map by map."""
    lines = [h for h in roles.spare("score") if scale_of_cells(roles.cells[h]) == "rounds"]
    first = roles.columns.get("score", "")
    if roles.guessed("score", "score") and scale_of_cells(roles.cells[first]) == "rounds":
        lines = [header for header in lines if header.startswith(first)]
        lines = [roles.columns.pop("score"), *lines] if lines else []
    if len(lines) > 1 and "score" not in roles.chosen and roles.open("map1_score"):
        _list_maps(roles, [(header,) for header in lines])


def _find_paired_maps(roles: Proposal) -> None:
    """Likewise with two columns for each map, such as Map 1 home and Map 1 away."""
    numbered: dict[str, list[str]] = {}
    for header in roles.spare("count", "empty"):
        if found := _MAP_NUMBER.search(" ".join(words(header))):
            numbered.setdefault(found[1], []).append(header)
    pairs = [(each[0], each[1]) for each in numbered.values() if len(each) == 2]
    if len(pairs) < 2 or not roles.chosen.keys().isdisjoint(RESULT[:3]):
        return
    if scale_of([both for pair in pairs for both in _numbers(roles, pair) if both]) == "rounds":
        winner = roles.columns.pop("winner", None)  # of the series, and not of its first map
        ways = _ways_round(roles, pairs[0], [_side_of(roles, h) for h in pairs[0]], of_maps=False)
        roles.columns |= {"winner": winner} if winner else {}
        if len(ways) == 1:
            _list_maps(roles, [pair if ways[0] == pairs[0] else pair[::-1] for pair in pairs])


def _list_maps(roles: Proposal, scores: Sequence[tuple[str, ...]]) -> None:
    if roles.guessed("map"):
        del roles.columns["map"]
    names = roles.spare("map", but=VETOED)
    for n, headers in enumerate(scores, 1):
        roles.columns |= zip((f"map{n}_score", f"map{n}_against"), headers, strict=False)
    if len(names) == sum(roles.kinds[headers[0]] != "empty" for headers in scores):
        roles.columns |= {f"map{n}_name": header for n, header in enumerate(names, 1)}


def _with_teams(row: Row) -> Row:
    found = two_teams(row["teams"])
    return row.but(team1=found[1], team2=found[3]) if found else row
