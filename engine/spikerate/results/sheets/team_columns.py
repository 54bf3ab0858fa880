"""Which columns of a sheet name the teams."""

from spikerate.common.names import fold
from spikerate.common.tables import vocabulary
from spikerate.common.tables.checks import filled, mostly, share_names
from spikerate.common.tables.columns import missing_column
from spikerate.common.tables.vocabulary import mentions, words
from spikerate.common.words import listed
from spikerate.results.identity.pro_scene import TAGS
from spikerate.results.sheets.proposal import (
    MOST_COMPARED,
    OpenColumnsError,
    Proposal,
    as_fields,
    is_kind,
    question,
)
from spikerate.results.sheets.rows import two_teams

_NO_TEAM = vocabulary.PERSON_WORDS | {
    "note", "notes", "comment", "comments", "vod", "link", "mvp", "igl", "captain", "caster",
    "referee", "comp", "server", "venue", "type", "week", "day",
}  # fmt: skip
_OF_TEAMS = {"team", "esports", "gaming", "academy", "university", "college"}


def find_teams(roles: Proposal, team: str) -> None:
    columns = roles.columns
    for field in ("team1", "team2"):  # one team may well be called Summit
        if roles.guessed(field, "map", "flag") and not _is_one_name(roles, columns[field]):
            del columns[field]
    numbers = [f for f in ("team1", "team2") if roles.guessed(f, "count")]
    # Teams may go by numbers only where the scores have columns of their own.
    scored = "score2" in columns or roles.guessed("score", "score")
    for field in numbers:
        if not (scored and (numbers[1:] or _is_one_name(roles, columns[field]))):
            del columns[field]
    loser = roles.headed(*vocabulary.LOSER)
    if loser and "winner" in columns and roles.open("team1", "team2", "teams"):
        columns |= {"team1": columns["winner"], "team2": loser}
    if "teams" not in roles.chosen:
        headed = columns.pop("teams", None)
        if "team2" not in columns:
            if headed and ("team1" in columns or not mostly(roles.cells[headed], two_teams, 0.5)):
                headed = None
            versus = (h for h in roles.headers if roles.kinds[h] == "versus")
            if both := next(versus, headed):
                columns["teams"] = both
    if "teams" in columns:
        own, _ = columns.pop("team1", None), columns.pop("team2", None)
        if own and own != columns["teams"]:
            columns.setdefault("own_team", own)
        return
    if not (team and "team2" in columns and "team1" not in columns):
        _find_rivals(roles)
    if team and "team2" not in columns:
        _find_opponent(roles, team)
    elif "team1" not in columns and not team:
        raise missing_column("team1", roles.headers)


def _find_rivals(roles: Proposal) -> None:
    """Two columns that draw on one set of names, and differ in each row."""
    given = {f: header for f, header in roles.columns.items() if f in ("team1", "team2")}
    if "" in (roles.chosen.get("team1"), roles.chosen.get("team2")):
        return
    loose = {roles.columns[f]: f for f in ("map", "event", "stage") if roles.guessed(f, "name")}
    names = [h for h in (*roles.spare("name"), *loose) if not mentions(h, _NO_TEAM)]
    pool = {*names, *given.values()}
    if len(given) == 2:
        one_team = _is_one_name(roles, given["team1"])
        if one_team or not all(map(roles.guessed, given)) or _are_rivals(roles, *given.values()):
            return
        text = [h for h in roles.headers if roles.kinds[h] == "name"][:MOST_COMPARED]
        near = (p for p in roles.pairs(text) if set(p) <= pool or set(p) & set(given.values()))
        if pairs := [pair for pair in near if _are_rivals(roles, *pair)]:
            raise question("the teams", [given, *(as_fields("team", pair) for pair in pairs)])
        return
    pairs = roles.pairs(pool, given.values())
    found = [p for p in pairs if _are_rivals(roles, *p)] or [p for p in pairs if _are_twins(*p)]
    if not found and (won := roles.columns.get("winner")) and not given:
        found = [(won, header) for header in names if _are_rivals(roles, won, header)]
        if found and roles.guessed("winner"):
            teams = as_fields("team", found[0])
            raise OpenColumnsError(
                f"{won[:40]!r} is never the team in {found[0][1][:40]!r}, so it may name the "
                "winners, or only the other team.",
                [teams | {"winner": won}, teams],
            )
    found = [
        p[::-1] if given.get("team1") == p[1] or given.get("team2") == p[0] else p for p in found
    ]
    if found[1:]:
        raise question("the teams", [as_fields("team", pair) for pair in found])
    if found:
        roles.columns |= as_fields("team", found[0])
        for header in loose.keys() & found[0]:
            del roles.columns[loose[header]]


def _is_one_name(roles: Proposal, header: str) -> bool:
    return len(set(filled(roles.cells[header]))) < 2


def _are_rivals(roles: Proposal, one: str, other: str) -> bool:
    both = [pair for pair in zip(roles.cells[one], roles.cells[other], strict=True) if all(pair)]
    same = sum(fold(first) == fold(second) for first, second in both)
    return same <= 0.05 * len(both) and share_names(roles.cells[one], roles.cells[other])


def _find_opponent(roles: Proposal, team: str) -> None:
    """In a team's own log. Any text might be the opponent, so its cells must look like teams."""
    if header := roles.columns.get("team1"):
        names = set(map(fold, filled(roles.cells[header])))
        if fold(team) not in names and roles.guessed("team1") and roles.open("team2"):
            roles.columns["team2"] = roles.columns.pop("team1")
        if names != {fold(team)}:
            return
        del roles.columns["team1"]
    found = [
        header
        for header in roles.spare("name", but=_NO_TEAM)
        if fold(team) not in map(fold, roles.cells[header])
        and not mostly(roles.cells[header], is_kind)
    ]
    if found and roles.open("team2"):
        sure = [header for header in found if mostly(roles.cells[header], _is_team, 0.4)]
        if len(sure) != 1:
            raise OpenColumnsError(
                f"No column is headed as the opponent, but {listed(map(repr, found[:3]))} may "
                "name them. If none does, leave team2 empty.",
                [{"team2": header} for header in (*found[:3], "")],
            )
        roles.columns["team2"] = sure[0]


def _are_twins(one: str, other: str) -> bool:
    """Such as Equipo 1 and Equipo 2."""
    (*stem, first), (*same, second) = words(one) or [""], words(other) or [""]
    return bool(stem) and stem == same != ["column"] and (first, second) in (("1", "2"), ("a", "b"))


def _is_team(cell: str) -> bool:
    return cell.upper() in TAGS or cell in TAGS.values() or mentions(cell, _OF_TEAMS)
