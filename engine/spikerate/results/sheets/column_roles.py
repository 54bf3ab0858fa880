"""Which column holds which field. Headers propose, and the cells must bear them out.

A field that no header names goes to the one column whose cells fit it. If several do, the user is
asked. What the user has chosen is never overruled.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import combinations

from spikerate.common.errors import ChoiceError, SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables import vocabulary
from spikerate.common.tables.cells import flag, number
from spikerate.common.tables.checks import filled, mostly, share_names
from spikerate.common.tables.columns import match_columns, missing_column, simplified
from spikerate.common.tables.table import Table
from spikerate.common.tables.vocabulary import words
from spikerate.common.words import listed
from spikerate.results.identity.pro_scene import TAGS
from spikerate.results.sheets.fields import FIELDS
from spikerate.results.sheets.kinds import Kind, kind_of, scale_of, scale_of_cells
from spikerate.results.sheets.rows import Row, is_scrim, listed_team, two_teams

_SAMPLE = 300
_MOST_COMPARED = 40
_NO_NAMES: tuple[Kind, ...] = ("time", "score", "date")
_NEVER: dict[str, tuple[Kind, ...]] = {
    **dict.fromkeys(("team1", "team2"), _NO_NAMES),
    **dict.fromkeys(("score1", "score2"), (*_NO_NAMES, "map", "number")),
    **dict.fromkeys(("event", "stage", "series_id", "round", "patch"), ("score", "map")),
    **dict.fromkeys(("map", "player"), (*_NO_NAMES, "count", "verdict")),
    "score": ("number", "map", "time"),
    "winner": (*_NO_NAMES, "map"),
    "picked_by": ("map", "agent"),
    "time": ("date", "score", "count", "number", "map", "name"),
}
"""What a column cannot hold if it is that field, whatever its header says."""

_RESULT = ("score", "score1", "score2", "winner")
_OURS = {*vocabulary.NAMED_SIDES[-1][0], "for", "won", "your", "own", "rw", "rf"}
_THEIRS = {
    *vocabulary.NAMED_SIDES[-1][1],
    *vocabulary.OPPONENT_WORDS,
    "against",
    "lost",
    "rl",
    "ra",
}
_NO_TEAM = vocabulary.PERSON_WORDS | {
    "note", "notes", "comment", "comments", "vod", "link", "mvp", "igl", "captain", "caster",
    "referee", "comp", "server", "venue", "type", "week", "day",
}  # fmt: skip
_NO_SCORE = {
    "atk", "attack", "def", "defence", "defense", "half", "pistol", "pistols", "kills", "deaths",
    "assists", "week", "seed",
}  # fmt: skip
_OF_TEAMS = {"team", "esports", "gaming", "academy", "university", "college"}
_ROUND_TIME = re.compile(r"[05\D]$")
_VETOED = {"ban", "bans", "banned", "veto"}
_MAP_NUMBER = re.compile(r"\b(?:map|game|m|g|karte|mapa|carte) (\d)\b")
_Pair = tuple[str, str]


class OpenColumnsError(ChoiceError):
    """Each of the `answers` is a choice of columns that settles it. The likeliest is first."""

    def __init__(self, cause: str, answers: Sequence[Mapping[str, str]], also: str = "") -> None:
        offered = filter(None, (also, *map(_options, answers)))
        super().__init__(cause, f"Settle it with {' or with '.join(offered)}.")
        self.answers = answers


def columns_of(table: Table, chosen: Mapping[str, str], team: str) -> dict[str, str]:
    """Field to header. Team 2 is missing if other rows name it, and both are if `team` met no one.

    A row that lists the maps of a series has the fields `map1_name`, `map1_score` and so on.
    """
    roles = _Roles(table, chosen)
    if any(map(roles.is_data, table.headers)) and len(roles.columns) < 2:
        raise SpikerateError(
            f"The file has no header: its first row is {', '.join(table.headers)[:80]!r}. Add a row "
            "above it that names the columns, such as date, team1, team2, score1, score2."
        )
    roles.find_date()
    roles.find_teams(team)
    roles.find_result()
    roles.find_details()
    return roles.columns


class _Roles:
    def __init__(self, table: Table, chosen: Mapping[str, str]) -> None:
        self.headers, self.chosen = table.headers, chosen
        self.cells = {
            header: [cell if cell != header else "" for cell in table.cells(header, _SAMPLE)]
            for header in self.headers
        }
        self.kinds = {header: kind_of(cells) for header, cells in self.cells.items()}
        self.columns = {
            field: header
            for field, header in match_columns(self.headers, FIELDS, chosen).items()
            if field in chosen or self.kinds[header] not in _NEVER.get(field, ())
        }
        if self.guessed("kind"):
            header = self.columns["kind"]
            if not _tells_scrims(header, set(table.cells(header))):
                del self.columns["kind"]

    def guessed(self, field: str, *kinds: Kind) -> bool:
        """Whether only its header gave the field a column, and one of these `kinds` if any."""
        header = self.columns.get(field)
        if header is None or field in self.chosen:
            return False
        return not kinds or self.kinds[header] in kinds

    def is_data(self, header: str) -> bool:
        """Whether the header is itself a date, a score or a map, as its cells are."""
        kind = self.kinds[header]
        return kind in ("date", "score", "count", "map") and kind_of([header]) == kind

    def open(self, *fields: str) -> bool:
        return not any(field in self.columns or field in self.chosen for field in fields)

    def spare(self, *kinds: Kind) -> list[str]:
        free = (header for header in self.headers if header not in self.columns.values())
        return [h for h in free if not kinds or self.kinds[h] in kinds][:_MOST_COMPARED]

    def headed(self, *names: str) -> str | None:
        return next((h for h in self.spare() if simplified(h) in map(simplified, names)), None)

    @contextmanager
    def doubting(self, fields: Sequence[str], instead: Sequence[str]) -> Iterator[None]:
        """The fields give up their columns, and get them back unless one found `instead` is new."""
        held = {field: self.columns.pop(field) for field in fields}
        before = set(self.columns)
        yield
        if (set(self.columns) - before).isdisjoint(instead):
            self.columns |= {f: h for f, h in held.items() if h not in self.columns.values()}

    def find_date(self) -> None:
        doubtful = self.guessed("date") and not self.guessed("date", "date")
        with self.doubting(["date"] if doubtful else [], ["date"]):
            if self.open("date") and (dates := self.spare("date")):
                dates = [h for h in dates if "date" in words(h)] or dates
                if dates[1:]:
                    raise _question("the date", [{"date": header} for header in dates])
                self.columns["date"] = dates[0]
        if "date" not in self.columns:
            self.columns.pop("time", None)
        elif self.open("time"):  # unlike its start, the length of a match is seldom a round number
            times = [
                h for h in self.spare("time") if mostly(self.cells[h], _ROUND_TIME.search, 0.9)
            ]
            if len(times) == 1:
                self.columns["time"] = times[0]

    def find_teams(self, team: str) -> None:
        columns = self.columns
        for field in ("team1", "team2"):  # one team may well be called Summit
            if self.guessed(field, "map", "flag") and not self._is_one_name(columns[field]):
                del columns[field]
        numbers = [f for f in ("team1", "team2") if self.guessed(f, "count")]
        # Teams may go by numbers only where the scores have columns of their own.
        scored = "score2" in columns or self.guessed("score", "score")
        for field in numbers:
            if not (scored and (numbers[1:] or self._is_one_name(columns[field]))):
                del columns[field]
        loser = self.headed(*vocabulary.LOSER)
        if loser and "winner" in columns and self.open("team1", "team2", "teams"):
            columns |= {"team1": columns["winner"], "team2": loser}
        if "teams" not in self.chosen:
            headed = columns.pop("teams", None)
            if "team2" not in columns:
                if headed and (
                    "team1" in columns or not mostly(self.cells[headed], two_teams, 0.5)
                ):
                    headed = None
                versus = (h for h in self.headers if self.kinds[h] == "versus")
                if both := next(versus, headed):
                    columns["teams"] = both
        if "teams" in columns:
            own, _ = columns.pop("team1", None), columns.pop("team2", None)
            if own and own != columns["teams"]:
                columns.setdefault("own_team", own)
            return
        if not (team and "team2" in columns and "team1" not in columns):
            self._find_rivals()
        if team and "team2" not in columns:
            self._find_opponent(team)
        elif "team1" not in columns and not team:
            raise missing_column("team1", self.headers)

    def _find_rivals(self) -> None:
        """Two columns that draw on one set of names, and differ in each row."""
        given = {f: header for f, header in self.columns.items() if f in ("team1", "team2")}
        if "" in (self.chosen.get("team1"), self.chosen.get("team2")):
            return
        loose = {self.columns[f]: f for f in ("map", "event", "stage") if self.guessed(f, "name")}
        names = [h for h in (*self.spare("name"), *loose) if _NO_TEAM.isdisjoint(words(h))]
        pool = [h for h in self.headers if h in names or h in given.values()]
        if len(given) == 2:
            one_team = self._is_one_name(given["team1"])
            if one_team or not all(map(self.guessed, given)) or self._are_rivals(*given.values()):
                return
            text = [h for h in self.headers if self.kinds[h] == "name"][:_MOST_COMPARED]
            near = (
                p
                for p in combinations(text, 2)
                if set(p) <= set(pool) or set(p) & set(given.values())
            )
            if pairs := [pair for pair in near if self._are_rivals(*pair)]:
                raise _question("the teams", [given, *(_as("team", pair) for pair in pairs)])
            return
        pairs = [p for p in combinations(pool, 2) if set(given.values()) <= set(p)]
        found = [p for p in pairs if self._are_rivals(*p)] or [p for p in pairs if _are_twins(*p)]
        if not found and (won := self.columns.get("winner")) and not given:
            found = [(won, header) for header in names if self._are_rivals(won, header)]
            if found and self.guessed("winner"):
                teams = _as("team", found[0])
                raise OpenColumnsError(
                    f"{won[:40]!r} is never the team in {found[0][1][:40]!r}, so it may name the "
                    "winners, or only the other team.",
                    [teams | {"winner": won}, teams],
                )
        found = [
            p[::-1] if given.get("team1") == p[1] or given.get("team2") == p[0] else p
            for p in found
        ]
        if found[1:]:
            raise _question("the teams", [_as("team", pair) for pair in found])
        if found:
            self.columns |= _as("team", found[0])
            for header in loose.keys() & found[0]:
                del self.columns[loose[header]]

    def _is_one_name(self, header: str) -> bool:
        return len(set(filled(self.cells[header]))) < 2

    def _are_rivals(self, one: str, other: str) -> bool:
        both = [pair for pair in zip(self.cells[one], self.cells[other], strict=True) if all(pair)]
        same = sum(fold(first) == fold(second) for first, second in both)
        return same <= 0.05 * len(both) and share_names(self.cells[one], self.cells[other])

    def _find_opponent(self, team: str) -> None:
        """In a team's own log. Any text might be the opponent, so its cells must look like teams."""
        if header := self.columns.get("team1"):
            names = set(map(fold, filled(self.cells[header])))
            if fold(team) not in names and self.guessed("team1") and self.open("team2"):
                self.columns["team2"] = self.columns.pop("team1")
            if names != {fold(team)}:
                return
            del self.columns["team1"]
        found = [
            header
            for header in self.spare("name")
            if _NO_TEAM.isdisjoint(words(header))
            and fold(team) not in map(fold, self.cells[header])
            and not mostly(self.cells[header], _is_kind)
        ]
        if found and self.open("team2"):
            sure = [header for header in found if mostly(self.cells[header], _is_team, 0.4)]
            if len(sure) != 1:
                raise OpenColumnsError(
                    f"No column is headed as the opponent, but {listed(map(repr, found[:3]))} may "
                    "name them. If none does, leave team2 empty.",
                    [{"team2": header} for header in (*found[:3], "")],
                )
            self.columns["team2"] = sure[0]

    def find_result(self) -> None:
        columns = self.columns
        worded = self.guessed("score", "name") and "score2" in columns
        if (worded or self.guessed("score", "verdict", "flag")) and self.open("winner"):
            columns["winner"] = columns.pop("score")
        won = self.headed("won", "win") if self.open("winner", "score", "score1") else None
        if won and (self.kinds[won] != "count" or _all_flags(self.cells[won])):
            columns["winner"] = won
        self._find_paired_maps()
        doubtful = [f for f in _RESULT[:3] if self.guessed(f, "name")]
        if self.guessed("score", "count") and self.open("score1"):
            doubtful.append("score")  # one of two, perhaps under the same header
            if columns.get("score2") == f"{columns['score']} 2" and self.guessed("score2"):
                doubtful.append("score2")
        with self.doubting(list(dict.fromkeys(doubtful)), _RESULT[:3]):
            whole = "score" in columns or {"score1", "score2"} <= set(columns)
            if self.open("map1_score") and not whole:
                self._find_scores()
        self._find_listed_maps()
        self._follow_columns()
        scored = not {"score", "score2", "map1_score"}.isdisjoint(columns)
        if scored and self.guessed("winner", "name") and not any(self._winners(columns["winner"])):
            del columns["winner"]
        if self.open(*_RESULT) and not scored:
            verdicts = self.spare("verdict")
            if len(verdicts) == 1:
                columns["winner"] = verdicts[0]
            elif naming := verdicts or [h for h in self.spare("name") if self._names_a_side(h)]:
                raise _question("the winner", [{"winner": header} for header in naming])

    def _follow_columns(self) -> None:
        """Under Away and Home, a score such as 13-7 is in that order too."""
        if not (self.guessed("score", "score") and self.guessed("team1") and self.guessed("team2")):
            return
        first, second = self.columns["team1"], self.columns["team2"]
        if any(field[-1] in "12" for field in self.columns.keys() - {"team1", "team2"}):
            return
        fixed = names_opponents(second) or first == self.columns.get("winner")
        fixed = fixed or self.guessed("winner", "verdict", "count", "flag", "side")
        if self.headers.index(second) < self.headers.index(first) and not fixed:
            self.columns |= _as("team", (second, first))

    def _find_scores(self) -> None:
        given = {f: self.columns[f] for f in ("score1", "score2") if f in self.columns}
        if "" in (self.chosen.get("score1"), self.chosen.get("score2")):
            return
        counts = [header for header in self.spare("count") if _NO_SCORE.isdisjoint(words(header))]
        pool = [header for header in self.headers if header in counts or header in given.values()]
        ranked: dict[tuple[bool, bool], list[dict[str, str]]] = {}
        for pair in (p for p in combinations(pool, 2) if set(given.values()) <= set(p)):
            sides = [self._side_of(header) for header in pair]
            named = set(sides) == {1, 2} or pair[1] == f"{pair[0]} 2"
            played = [both for both in self._numbers(pair) if both]
            if scale := scale_of(played, 0.5 if named else 0.75):
                for field, header in given.items():
                    sides = [int(field[-1]) if h == header else None for h in pair]
                ways = self._ways_round(pair, sides, of_maps=scale == "maps")
                ranked.setdefault((scale == "rounds", named), []).extend(
                    _as("score", way) for way in ways
                )
        lines = [] if given or not self.open("score") else self.spare("score")
        scales = {header: scale_of_cells(self.cells[header]) for header in lines}
        for header, scale in scales.items():
            if scale == "maps" or (scale and list(scales.values()).count(scale) == 1):
                ranked.setdefault((scale == "rounds", scale == "maps"), []).append(
                    {"score": header}
                )
        found = next((ranked[rank] for rank in sorted(ranked, reverse=True) if ranked[rank]), [])
        if len(found) == 1:
            self.columns |= found[0]
        elif found and "winner" not in self.columns:
            raise _question("the scores, with team 1's first", found)

    def _numbers(self, pair: _Pair) -> list[tuple[float, float] | None]:
        first, second = (map(number, self.cells[header]) for header in pair)
        both = zip(first, second, strict=True)
        return [None if one is None or other is None else (one, other) for one, other in both]

    def _side_of(self, header: str) -> int | None:
        """The team whose own header this one echoes, as Tore Heim does Heim."""
        teams = [self.columns.get(field, "") for field in ("team1", "team2")]
        one, other = ({word[:4] for word in words(each)} for each in teams)
        own = words(header)
        stems = {word[:4] for word in own}
        first, second = bool(stems & one - other), bool(stems & other - one)
        if not teams[0] or names_opponents(teams[1]):
            first = first or not _OURS.isdisjoint(own)
            second = second or not _THEIRS.isdisjoint(own)
            first = first and not second  # such as Opponent rounds won
        return None if first == second else 1 if first else 2

    def _ways_round(self, pair: _Pair, sides: list[int | None], *, of_maps: bool) -> list[_Pair]:
        """The orders of two scores that survive the winners, the headers and the layout."""
        scores, ways = self._numbers(pair), [pair, pair[::-1]]
        ahead = [1 + (both[0] < both[1]) if both and both[0] != both[1] else 0 for both in scores]

        def agreement(header: str) -> float | None:
            said = zip(self._winners(header), ahead, strict=True)
            agreed = [winner == leader for winner, leader in said if winner and leader]
            return sum(agreed) / len(agreed) if agreed else None

        winner = self.columns.get("winner")
        if winner and (share := agreement(winner)) is not None:
            if not 0.15 < share < 0.85:
                return [ways[share < 0.5]]
            leaders = set(ahead) - {0}  # the winner's score may always come first
            return [ways[2 in leaders]] if len(leaders) == 1 and not of_maps else []
        if sides[0] != sides[1]:
            return [ways[sides[0] == 2 or sides[1] == 1]]
        for header in self.spare("verdict"):
            if (share := agreement(header)) in (0, 1) and len(self.spare("verdict")) == 1:
                return [ways[not share]]
        if not {"team1", "team2"} <= set(self.columns):
            return [pair] if "teams" in self.columns else ways
        teams = [self.headers.index(self.columns[field]) for field in ("team1", "team2")]
        way = ways[teams[0] > teams[1]]
        first, second = map(self.headers.index, way)
        in_step = abs(first - second) == 1 or abs(first - teams[0]) == abs(second - teams[1])
        # A column that names one of the two teams is far likelier the winner than the loser.
        losers = (
            agreement(h) == (way != pair) for h in self.spare("name") if self._names_a_side(h)
        )
        return [way] if in_step and not any(losers) else ways

    def _winners(self, header: str) -> list[int | None]:
        """The team that each cell names. A 1 or a yes may speak for either."""
        if self.kinds[header] in ("count", "flag") and "2" not in self.cells[header]:
            return [None] * len(self.cells[header])
        fields = {f: h for f, h in self.columns.items() if f.startswith("team")} | {"it": header}
        rows = zip(*(self.cells[each] for each in fields.values()), strict=True)
        return [listed_team(_with_teams(Row(0, zip(fields, r, strict=True))), "it") for r in rows]

    def _names_a_side(self, header: str) -> bool:
        return sum(map(bool, self._winners(header))) > 0.8 * len(filled(self.cells[header]))

    def _find_listed_maps(self) -> None:
        """A row may give a series map by map."""
        lines = [h for h in self.spare("score") if scale_of_cells(self.cells[h]) == "rounds"]
        first = self.columns.get("score", "")
        if self.guessed("score", "score") and scale_of_cells(self.cells[first]) == "rounds":
            lines = [header for header in lines if header.startswith(first)]
            lines = [self.columns.pop("score"), *lines] if lines else []
        if len(lines) > 1 and "score" not in self.chosen and self.open("map1_score"):
            self._list_maps([(header,) for header in lines])

    def _find_paired_maps(self) -> None:
        """Likewise with two columns for each map, such as Map 1 home and Map 1 away."""
        numbered: dict[str, list[str]] = {}
        for header in self.spare("count", "empty"):
            if found := _MAP_NUMBER.search(" ".join(words(header))):
                numbered.setdefault(found[1], []).append(header)
        pairs = [(each[0], each[1]) for each in numbered.values() if len(each) == 2]
        if len(pairs) < 2 or not self.chosen.keys().isdisjoint(_RESULT[:3]):
            return
        if scale_of([both for pair in pairs for both in self._numbers(pair) if both]) == "rounds":
            winner = self.columns.pop("winner", None)  # of the series, and not of its first map
            ways = self._ways_round(pairs[0], list(map(self._side_of, pairs[0])), of_maps=False)
            self.columns |= {"winner": winner} if winner else {}
            if len(ways) == 1:
                self._list_maps([pair if ways[0] == pairs[0] else pair[::-1] for pair in pairs])

    def _list_maps(self, scores: Sequence[tuple[str, ...]]) -> None:
        if self.guessed("map"):
            del self.columns["map"]
        names = [header for header in self.spare("map") if _VETOED.isdisjoint(words(header))]
        for n, headers in enumerate(scores, 1):
            self.columns |= zip((f"map{n}_score", f"map{n}_against"), headers, strict=False)
        if len(names) == sum(self.kinds[headers[0]] != "empty" for headers in scores):
            self.columns |= {f"map{n}_name": header for n, header in enumerate(names, 1)}

    def find_details(self) -> None:
        columns = self.columns
        with self.doubting(
            ["map"] if self.guessed("map") and not self.guessed("map", "map") else [], ["map"]
        ):
            maps = [header for header in self.spare("map") if _VETOED.isdisjoint(words(header))]
            if self.open("map", "map1_score") and len(maps) == 1:
                columns["map"] = maps[0]
        kinds = [h for h in self.spare("name") if mostly(self.cells[h], _is_kind)]
        if self.open("kind") and len(kinds) == 1:
            columns["kind"] = kinds[0]
        if self.open("player", "round"):
            self._find_player()

    def _find_player(self) -> None:
        """Where the rows of a map are alike but for a name."""
        of_map = ("date", "series_id", "map", "team1", "team2", "teams", *_RESULT)
        headers = [self.columns[field] for field in of_map if field in self.columns]
        maps = list(zip(*(self.cells[header] for header in headers), strict=True))
        if self.open("date", "series_id", "map") or 4 * len(set(maps)) > len(maps):
            return

        def tells_apart(header: str) -> bool:
            return len(set(zip(maps, self.cells[header], strict=True))) >= 0.8 * len(maps)

        if len(maps) <= 10 * len(set(maps)):
            for field, found in (("player", self.spare("name")), ("agent", self.spare("agent"))):
                if self.open(field) and len(found := list(filter(tells_apart, found))) == 1:
                    self.columns[field] = found[0]


def names_opponents(header: str) -> bool:
    """Whether the sheet speaks for the team that is not in this column."""
    return not (_THEIRS | {"vs", "versus"}).isdisjoint(words(header))


def _with_teams(row: Row) -> Row:
    found = two_teams(row["teams"])
    return row.but(team1=found[1], team2=found[3]) if found else row


def _as(field: str, pair: _Pair) -> dict[str, str]:
    return {f"{field}1": pair[0], f"{field}2": pair[1]}


def _are_twins(one: str, other: str) -> bool:
    """Such as Equipo 1 and Equipo 2."""
    (*stem, first), (*same, second) = words(one) or [""], words(other) or [""]
    return bool(stem) and stem == same != ["column"] and (first, second) in (("1", "2"), ("a", "b"))


def _is_team(cell: str) -> bool:
    return cell.upper() in TAGS or cell in TAGS.values() or not _OF_TEAMS.isdisjoint(words(cell))


def _is_kind(cell: str) -> bool:
    return len(cell.split()) == 1 and (is_scrim(cell) or fold(cell) in ("official", "match"))


def _all_flags(cells: Sequence[str]) -> bool:
    return all(flag(cell) is not None for cell in filled(cells))


def _tells_scrims(header: str, cells: set[str]) -> bool:
    """A column headed Type may as well hold the stage, or how a round ended."""
    given = filled(cells - {header})
    if _all_flags(given):
        return not given or "scrim" in simplified(header)
    worded = [cell for cell in given if flag(cell) is None]
    return any(is_scrim(cell) or fold(cell).startswith("official") for cell in worded)


def _options(reading: Mapping[str, str]) -> str:
    pairs = (f"{field}={header}" for field, header in reading.items())
    return " ".join(
        f"--column {pair}" if pair.replace("=", "_").isidentifier() else f'--column "{pair}"'
        for pair in pairs
    )


def _question(what: str, readings: Sequence[Mapping[str, str]]) -> OpenColumnsError:
    shown = readings[:4]
    named = ", or ".join(" and ".join(repr(h[:40]) for h in each.values()) for each in shown)
    return OpenColumnsError(f"The file leaves open where to find {what}: it may be {named}.", shown)
