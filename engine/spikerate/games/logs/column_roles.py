"""The shape of a log and the job of each column, from its headers and its first rows."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from spikerate.common.errors import ChoiceError, SpikerateError
from spikerate.common.tables.cells import DATE_ORDERS, MISSING, number, read_dates
from spikerate.common.tables.columns import match_columns, missing_column, simplified
from spikerate.common.tables.table import Table
from spikerate.games.logs import headers, values
from spikerate.games.logs.headers import FIELDS, RANK_WORDS, SCORE_WORDS, words
from spikerate.games.logs.shapes import SHAPES, Columns, Plan

Choices = Mapping[str, str | Sequence[str]]
"""A user's header, or headers, for some fields. An empty one leaves its field unused."""

_SAMPLE = 200
_SINGLE = ("result", "team", "date", "flag", "draw")
_DATE_WORDS = {"date", "day", "time", "timestamp", "datetime", "when", "played", "created", "datum"}
_BIRTH_WORDS = {"birth", "born", "dob", "birthday", "birthdate", "joined"}
_NOT_PLAYERS = {
    *RANK_WORDS, *SCORE_WORDS, "id", "no", "number", "game", "match", "race", "round", "week",
    "season", "year", "column", "unnamed", "index", "total", "laps", "players", "duration",
    "minutes", "hole", "par", "time",
}  # fmt: skip
_OTHER_SHAPES = "For a row per game, name player1, player2, score1 and score2, or winner and loser."


def listed_choices(choices: Choices | None) -> dict[str, tuple[str, ...]]:
    return {
        field: tuple(filter(None, [own] if isinstance(own, str) else own))
        for field, own in (choices or {}).items()
    }


def guess(table: Table, choices: Choices | None = None) -> Plan:
    """The first shape that the columns complete, or else the one that they come nearest to."""
    chosen = {}
    for field, own in listed_choices(choices).items():
        found = (match_columns(table.headers, FIELDS, {field: h})[field] for h in own if h)
        match_columns(table.headers, FIELDS, {field: ""})  # refuses an unknown field
        chosen[field] = tuple(dict.fromkeys(found))
    plans = []
    for shape, guessed in _candidates(table, chosen):
        columns = {**guessed, **chosen}
        if all(field in SHAPES[shape].fields for field, own in chosen.items() if own):
            fields = SHAPES[shape].fields
            plans.append(settled(Plan(shape, {f: columns.get(f, ()) for f in fields})))
    if not plans:
        raise SpikerateError(
            f"No shape of file has all of the fields {', '.join(chosen)}. For a row per player, "
            f"name game, player, and rank or score. {_OTHER_SHAPES}"
        )
    return min(plans, key=lambda plan: len(_lacking(plan)))


def settled(plan: Plan) -> Plan:
    """Without its empty fields, and called a duel or a team game by its columns."""
    shape, columns = plan.shape, {field: own for field, own in plan.columns.items() if own}
    if shape in ("duels", "teams"):
        several = any(len(columns.get(side, ())) > 1 for side in ("player1", "player2"))
        shape = "teams" if several else "duels"
    return Plan(shape, columns)


def check(plan: Plan, table: Table) -> None:
    for field, *others in _lacking(plan):
        error = missing_column(field, table.headers, others[0] if others else "")
        if plan.shape == "row-per-player":
            raise ChoiceError(error.cause, f"Name it with --column {field}=HEADER. {_OTHER_SHAPES}")
        raise error
    counts = {field: len(own) for field, own in plan.columns.items()}
    single = {"row-per-player": ("player", "rank", "score"), "duels": ("winner",)}
    for field in (*_SINGLE, *single.get(plan.shape.replace("teams", "duels"), ())):
        if counts.get(field, 0) > 1:
            raise SpikerateError(f"Only one column can hold the {field} here. Choose one of them.")
    for field in ("rank", "score") if plan.shape == "column-per-seat" else ():
        if counts.get(field, counts["player"]) != counts["player"]:
            raise SpikerateError(
                f"There are {counts['player']} columns of players but {counts[field]} of the "
                f"{field}. Give each player one. For two teams, name player1 and player2 once for "
                "each of their players."
            )


def _lacking(plan: Plan) -> list[tuple[str, ...]]:
    return [group for group in SHAPES[plan.shape].needs if not set(group) & set(plan.columns)]


def _candidates(table: Table, chosen: Columns) -> Iterator[tuple[str, Columns]]:
    taken = {header for own in chosen.values() for header in own}
    free = [header for header in table.headers if header not in taken]
    named: dict[str, tuple[str, ...]] = {
        field: (header,)
        for field, header in match_columns(free, FIELDS, dict.fromkeys(chosen, "")).items()
    }
    named["date"] = () if "date" in chosen else _date(table, free, named.get("date", ()))
    free = [header for header in free if header not in named["date"]]
    common = {field: named.get(field, ()) for field in ("date", "flag", "draw")}
    if any(len(chosen.get(field, ())) > 1 for field in ("player", "rank", "score")):
        yield "column-per-seat" if chosen.get("player") else "column-per-player", common
        return

    long = _row_per_player(table, free, named, chosen)
    ids = [table.cells(h, _SAMPLE) for h in {**long, **chosen}.get("game", ())[:1]]
    if grouped := any(len(set(cells)) < len(cells) for cells in ids):
        yield "row-per-player", long

    players, scores = headers.two_sides(free)
    seats = headers.numbered(free, ("player", "p", "name"))
    if len(seats) > 2 and set(players[0] + players[1]) <= set(seats):
        results = {"rank": headers.numbered(free, RANK_WORDS)}
        results["score"] = headers.numbered(free, SCORE_WORDS)
        if any(results.values()):
            yield "column-per-seat", {**common, **results, "player": seats}
        players = (), ()  # nothing says who of them played together
    if all(players) or chosen.get("player1") or chosen.get("player2"):
        duel = {"player1": players[0], "player2": players[1]}
        duel |= {f"score{n}": scores[n - 1] or named.get(f"score{n}", ()) for n in (1, 2)}
        if not all({**duel, **chosen}[field] for field in ("score1", "score2")):
            lines = [h for h in named.get("score", ()) if _mostly(table, h, values.score_line)]
            duel["winner"] = named.get("winner") or named.get("result") or tuple(lines)
        else:
            duel["winner"] = named.get("winner", ())
        yield "duels", common | duel

    players, scores = headers.marked(free, headers.WINNER_LOSER)
    people = [[h for h in side if not _mostly(table, h, _yes_or_no)] for side in players]
    if all(people) or chosen.get("loser") or chosen.get("winner"):
        sides = {"winner": tuple(people[0]), "loser": tuple(people[1])}
        if all(scores):
            sides |= {"score1": scores[0], "score2": scores[1]}
        yield "winner-loser", common | sides
    if len(places := headers.places(free)) > 1:
        yield "column-per-seat", {**common, "player": places}
    if "player" not in named and (own := _column_per_player(table, free, named)):
        yield "column-per-player", {**common, **own}
    if not grouped:
        yield "row-per-player", long
    if chosen.get("score1") or chosen.get("score2"):
        yield "duels", common


def _row_per_player(table: Table, free: list[str], named: Columns, chosen: Columns) -> Columns:
    columns = dict(named)
    if not {"player", "team"} & set(chosen) and "player" not in named:
        columns["player"] = columns.pop("team", ())
    results = (*columns.pop("result", ()), *named.get("winner", ()))
    if chosen.get("rank") or chosen.get("result") or "rank" in named:
        return columns
    if chosen.get("score"):
        return columns
    if outcomes := [h for h in results if _mostly(table, h, values.outcome, share=0.9)]:
        return columns | {"result": (outcomes[0],)}
    if "score" not in named and "rank" not in chosen:
        timed = (h for h in free if {"time", "result"} & set(words(h)))
        columns["rank"] = tuple([h for h in timed if _mostly(table, h, values.seconds)][:1])
    return columns


def _column_per_player(table: Table, free: list[str], named: Columns) -> Columns:
    value = values.value_of("rank", decimal_comma=table.decimal_comma)
    numeric = [header for header in free if _mostly(table, header, value)]
    for field, kinds in (("rank", RANK_WORDS), ("score", SCORE_WORDS)):
        own = [h for h in free if set(kinds) & set(words(h)) and headers.owner(h) != h]
        own = [h for h in own if _could_be_a_name(headers.owner(h))]
        if len(set(own) & set(numeric)) > 1 and not _mostly_text(table, free, own):
            return {field: tuple(own)}
    own = [header for header in numeric if _could_be_a_name(header)]
    if len(own) < 2 or "rank" in named or _mostly_text(table, free, own):
        return {}
    rows = zip(*(table.cells(header, _SAMPLE) for header in own), strict=True)
    played = [[v for v in map(value, row) if v is not None and v < values.LAST] for row in rows]
    ranked = [min(row) == 1 and max(row) <= len(own) for row in played if row]
    return {"rank" if sum(ranked) >= 0.8 * len(ranked) else "score": tuple(own)}


def _could_be_a_name(header: str) -> bool:
    own = words(header)
    return any(map(str.isalpha, own)) and not _NOT_PLAYERS & set(own)


def _mostly_text(table: Table, free: list[str], players: list[str]) -> bool:
    """Two columns that share their words hold the players, whatever the numbers are called."""
    texts = [
        {cell for cell in _filled(table, header) if number(cell) is None}
        for header in free
        if header not in players
    ]
    return sum(map(len, texts)) > len(set().union(*texts)) + 1


def _date(table: Table, free: list[str], named: tuple[str, ...]) -> tuple[str, ...]:
    """A column called Time may hold finishing times, and one called anything may hold dates."""
    if named and simplified(named[0]) in ("date", "gamedate"):
        return named
    free = [header for header in free if not _BIRTH_WORDS & set(words(header))]
    hinted = [h for h in free if "date" in simplified(h) or _DATE_WORDS & set(words(h))]
    hinted.sort(key=lambda header: "date" not in words(header))

    def is_date(cell: str, *, serial: bool) -> bool | None:
        if len(re.findall(r"\d+", cell)) < 2 + (cell.count(".") == 1) and not (
            serial or (len(cell) > 7 and not cell[-7:].replace(".", "").isdigit())
        ):
            return None
        return any(read_dates([cell], order) for order in DATE_ORDERS[:2]) or None

    for header in (*named, *hinted, *free):
        # A bare number is a date only under a header that says so: a time may be in milliseconds.
        dated = header in hinted or header in named
        cells = _filled(table, header)[:10]
        serial = dated and ("time" not in words(header) or all(len(c) > 7 for c in cells))
        if 2 * sum(bool(is_date(cell, serial=serial)) for cell in cells) > len(cells):
            return (header,)
    return ()


def _yes_or_no(cell: str) -> bool | None:
    return cell.lower() in ("0", "1", "yes", "no", "true", "false") or None


def _filled(table: Table, header: str) -> list[str]:
    return [cell for cell in table.cells(header, _SAMPLE) if cell.lower() not in MISSING]


def _mostly(table: Table, header: str, read: Callable[[str], object], share: float = 0.6) -> bool:
    cells = _filled(table, header) or [
        cell for cell in table.columns[header].unique()[:_SAMPLE].to_pylist() if cell.strip()
    ]
    return sum(read(cell) is not None for cell in cells) > share * len(cells)
