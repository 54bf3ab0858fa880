"""A file of games: one row per player and game, or Halite's own JSON."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.errors import Problem, SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables.cells import MISSING, number, read_dates
from spikerate.common.tables.columns import match_columns, missing_column
from spikerate.common.tables.table import Table, read_table
from spikerate.common.tables.upload import GAMES, Upload
from spikerate.games import assembly, halite
from spikerate.games.records import Games

FIELDS = {
    "game": ("game id", "match id", "race id", "match", "race", "game no", "game number", "round"),
    "player": (
        "player name",
        "driver",
        "name",
        "username",
        "user",
        "bot",
        "player id",
        "competitor",
    ),
    "rank": ("position", "place", "placement", "finish", "pos", "finishing position"),
    "score": ("player score", "points", "pts"),
    "team": ("team id", "team name", "side"),
    "date": ("end time", "time", "timestamp", "datetime", "played at", "start time", "game date"),
    "flag": ("flags", "flagged"),
}

_UNFINISHED = {"dnf", "nc", "dsq", "dq", "ret"}
_DID_NOT_START = {"dnq", "dnpq", "dns", "dnp", "ex"}
_LAST = 1e18
_MOST_LISTED = 1000
_MOST_FLAGS = 20
_FATES = {
    assembly.KEPT_THE_BETTER: "{} is in this game twice. The better result was kept.",
    assembly.ALONE: "this game has fewer than two sides. Add the opponents of {}.",
    assembly.ON_TWO_TEAMS: "{} is on two teams of this game. List each player once.",
    assembly.TOO_LARGE: f"this game has over {assembly.MOST_SEATS:,} players. Check the game column.",
}


def read_games(
    file: str | Path | Upload,
    columns: Mapping[str, str] | None = None,
    *,
    date_order: str | None = None,
    encoding: str | None = None,
) -> Games:
    """Games in date order, else in the file's. What could not be used is in their `problems`.

    A text file's `encoding` is detected unless it is given.
    """
    table = games_table(file, columns, encoding)
    return games_from(
        table, match_columns(table.headers, FIELDS, columns), date_order, release=True
    )


def games_table(
    file: str | Path | Upload, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> Table:
    upload = file if isinstance(file, Upload) else Upload.of(file, GAMES)
    upload = upload._replace(encoding=encoding or upload.encoding)
    return read_table(upload, FIELDS, GAMES, columns, flatten=halite.flattened)


def games_from(
    table: Table,
    columns: Mapping[str, str],
    date_order: str | None = None,
    *,
    release: bool = False,
) -> Games:
    """With `release`, each column leaves the table once it is read, which halves peak memory."""
    for field in ("game", "player"):
        if field not in columns:
            raise missing_column(field, table.headers)
    if "rank" not in columns and "score" not in columns:
        raise missing_column("rank", table.headers, "score")
    result = "rank" if "rank" in columns else "score"

    def take(field: str) -> tuple[Ints, Any]:
        encoded = table.encoded(columns[field], in_runs=field in ("game", "date"))
        if release and list(columns.values()).count(columns[field]) == 1:
            del table.columns[columns[field]]
            pa.default_memory_pool().release_unused()
        return encoded

    problems: list[Problem] = []

    def report(rows: Ints, message: str, codes: Ints, cells: Any, *, skipped: bool = True) -> None:
        for row in rows[:_MOST_LISTED].tolist():
            text = message.format(cells[int(codes[row])].as_py()[:60])
            problems.append(Problem(f"Row {table.first_row + row}", text, skipped))
        if len(rows) > _MOST_LISTED:
            problems.append(
                Problem(f"{len(rows) - _MOST_LISTED:,} more rows", "likewise.", skipped)
            )

    player, names = _joined(*take("player"))
    codes, cells = take(result)
    value, readable = _values(cells, result, decimal_comma=table.decimal_comma)
    game, game_ids = take("game")
    nameless, gameless = _blank(player, names), _blank(game, game_ids)
    report(
        np.flatnonzero(gameless & ~nameless), "the game of {} is empty. Fill it in.", player, names
    )
    unread = np.flatnonzero(~readable[codes] & ~nameless & ~gameless)
    fix = "Write a number, or DNF" if result == "rank" else "Write a number"
    report(unread, f"the {result} is {{!r}}, so its game is left out. {fix}.", codes, cells)
    unnamed = np.flatnonzero(nameless & ~gameless)
    report(
        unnamed, "the player is empty, so game {} is left out. Fill in the name.", game, game_ids
    )
    usable = np.ones(len(game_ids), bool)
    usable[game[unread]] = usable[game[unnamed]] = usable[game[gameless]] = False
    value = value[codes]
    del codes, game_ids, nameless, gameless

    order = np.flatnonzero(usable)
    if "date" in columns:
        codes, cells = take("date")
        times = _times(cells, date_order)[codes]
        when = np.full(len(usable), np.nan)
        np.fmin.at(when, game, times)
        if not np.isnan(when).all() or len(cells) > 1 or (len(cells) and cells[0].as_py()):
            undated = np.flatnonzero(np.isnan(when[game]) & usable[game])
            report(
                undated,
                "{!r} is not a date, so its game is left out. Use YYYY-MM-DD.",
                codes,
                cells,
            )
            order = order[~np.isnan(when[order])]
            order = order[np.argsort(when[order], kind="stable")]
    team: Ints = np.zeros(0, np.int32)
    if "team" in columns:
        codes, cells = _joined(*take("team"))
        team = np.where(_blank(codes, cells), -1, codes)

    layout, fate, blamed = assembly.assemble(
        game, player, team, value, order, summed=result == "score"
    )
    for outcome, message in _FATES.items():
        rows = blamed[fate == outcome]
        report(rows, message, player, names, skipped=outcome != assembly.KEPT_THE_BETTER)
    order = order[fate[order] <= assembly.KEPT_THE_BETTER]
    if not len(order):
        causes = "".join(f" {problem}" for problem in problems[:3])
        raise SpikerateError(f"No game could be read.{causes or ' The file has no rows.'}")
    flags = _flags(*take("flag"), game, len(usable)) if "flag" in columns else {}

    present = np.zeros(len(names), bool)
    present[layout.player] = True
    if not present.all():
        layout = layout._replace(player=(present.cumsum(dtype=np.int32) - 1)[layout.player])
    marked = {flag: games[order] for flag, games in flags.items()}
    return Games(
        tuple(names.filter(present).to_pylist()), layout, marked, tuple(problems), table.encoding
    )


def _blank(codes: Ints, cells: Any) -> Bools:
    return np.asarray(codes == pc.index(cells, "").as_py())


def _joined(codes: Ints, names: Any) -> tuple[Ints, Any]:
    """Names that differ only in case or accents are one, spelled as it first was."""
    plain = pc.all(pc.string_is_ascii(names)).as_py()
    folded = pc.ascii_lower(names) if plain else pa.array(map(fold, names.to_pylist()), pa.string())
    distinct = folded.dictionary_encode()
    if len(distinct.dictionary) == len(names):
        return codes, names
    joined = distinct.indices.to_numpy()
    return joined[codes], names.take(np.unique(joined, return_index=True)[1])


def _values(cells: Any, field: str, *, decimal_comma: bool) -> tuple[Floats, Bools]:
    """For each distinct cell: a value of which less is better, and whether it was understood."""

    def value(cell: str) -> float | None:
        if field == "score":
            score = number(cell, decimal_comma=decimal_comma)
            return None if score is None else -score
        if (word := cell.lower()) in _UNFINISHED or word in _DID_NOT_START:
            return _LAST if word in _UNFINISHED else np.nan
        return number(re.sub(r"^[#=tp]-?|(st|nd|rd|th|=)$", "", word), decimal_comma=decimal_comma)

    values = [value(cell) for cell in cells.to_pylist()]
    return np.array(values, dtype=float), np.array([v is not None for v in values], dtype=bool)


def _times(cells: Any, order: str | None) -> Floats:
    """Seconds for each distinct cell, or NaN."""
    try:
        return np.asarray(cells.cast(pa.timestamp("us")).cast(pa.int64()).to_numpy() / 1e6)
    except pa.ArrowInvalid:
        texts = cells.to_pylist()
    dates = read_dates(texts, order)
    moments = np.array([dates.get(text) for text in texts], dtype="datetime64[us]")
    return np.asarray((moments - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def _flags(codes: Ints, cells: Any, game: Ints, games: int) -> dict[str, Bools]:
    """A cell names flags, or just says yes or no. A game has the flags of any of its rows."""
    holders: dict[str, list[int]] = {}
    for code, cell in enumerate(cells.to_pylist()):
        for word in (word.strip() for word in re.split(r"[|;,]", cell.lower())):
            if word not in MISSING and word not in ("0", "0.0", "false", "no", "n"):
                name = "flag" if word in ("1", "1.0", "true", "yes", "y", "x") else word
                holders.setdefault(name, []).append(code)
    if len(holders) > _MOST_FLAGS:
        raise SpikerateError(
            f"The flag column names over {_MOST_FLAGS} flags. Leave it out with --column flag=."
        )
    return {
        name: np.bincount(game[np.isin(codes, own)], minlength=games) > 0
        for name, own in sorted(holders.items())
    }
