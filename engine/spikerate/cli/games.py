"""`games rate` and `games compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Argument, Option, Typer

from spikerate.cli.options import Columns, DateOrder, Encoding, Json, Markdown, Sheets, asking
from spikerate.cli.output import print_json, progress_bar, say, say_encoding, show, warn, warn_of
from spikerate.present.answer import Answer, Section

if TYPE_CHECKING:
    from spikerate.games import Games

app = Typer(help="Rating systems for any game.", rich_markup_mode=None, no_args_is_help=True)


class _Reading(NamedTuple):
    """How to read a log of games."""

    column: Columns = None
    date_order: DateOrder = None
    encoding: Encoding = None
    sheet: Sheets = None
    low_wins: Annotated[bool, Option("--low-wins", help="A low score wins, as in golf.")] = False
    decimal: Annotated[
        str | None,
        Option(metavar="point|comma", help="The decimal mark, if the numbers leave it open."),
    ] = None
    results: Annotated[
        str,
        Option(
            metavar="WON,LOST,DRAWN",
            help="The file's own words for the first side's result.",
            show_default=False,
        ),
    ] = ""


@app.command()
@asking()
def rate(
    reading: _Reading,
    file: Annotated[Path, Argument(help="A log of games, with a row per game or per player.")],
    system: Annotated[str, Option(metavar="NAME", help="Such as elo, trueskill or pl-ilsr.")],
    tau: Annotated[float | None, Option(help="How fast skills may change.")] = None,
    prior: Annotated[float | None, Option(help="Virtual wins and losses of a global fit.")] = None,
    setting: Annotated[
        list[str] | None, Option("--set", metavar="NAME=X", help="Any other setting. Repeatable.")
    ] = None,
    margin: Annotated[bool, Option("--margin", help="Count the margin of victory.")] = False,
    first_side: Annotated[
        bool, Option("--first-side", help="Learn an advantage for the side listed first.")
    ] = False,
    out: Annotated[Path | None, Option(metavar="F.csv", help="Write every rating.")] = None,
    json: Json = False,
    markdown: Markdown = False,
) -> None:
    """Rate every player, best first."""
    from spikerate.common.errors import SpikerateError
    from spikerate.common.tables.spreadsheet import save_table
    from spikerate.games.options import require
    from spikerate.games.ratings import Ratings, advantage_note, cautions
    from spikerate.present.answers.game_ratings import leaderboard

    options = {"margin": margin, "first_side": first_side}
    try:
        others = {name: float(x) for name, _, x in (pair.partition("=") for pair in setting or [])}
    except ValueError:
        raise SpikerateError("--set takes NAME=NUMBER, such as beta=6.") from None
    unrated = Ratings.of(system, None, **{"tau": tau, "prior": prior} | options | others)
    games = _read(file, reading)
    require(games, unrated.settings)
    ratings = unrated.add_games(games)
    warnings, table = [*cautions(games, ratings.system), *ratings.warnings], ratings.table()
    for warning in warnings:
        warn(f"Warning: {warning}")
    if out:
        save_table(table, out)
    if json:
        facts = {"system": ratings.system, "games": len(games), "converged": ratings.converged}
        facts["advantage"] = ratings.advantage
        notes = {"warnings": warnings, "problems": [str(problem) for problem in games.problems]}
        return print_json(facts | notes | _as_read(games) | {"players": table.to_dict("records")})
    _say_what_was_read(games)
    best = leaderboard(table.head(_PLAYERS_SHOWN))
    count = f"{len(best.rows):,} of {len(table):,} players, from {len(games):,} games."
    return show(Answer(None, [Section(tables=[best])]), advantage_note(ratings) or "", count)


_PLAYERS_SHOWN = 1000


@app.command()
@asking()
def compare(
    reading: _Reading,
    file: Annotated[Path, Argument(help="A file of games, or `ladder` for the simulated one.")],
    systems: Annotated[str | None, Option(metavar="LIST", help="Default: all.")] = None,
    protocol: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="forecast, options, holdout, cv, flags, order, groups, outcomes, timing. "
            "Default: all.",
        ),
    ] = None,
    json: Json = False,
    markdown: Markdown = False,
) -> None:
    """Say which rating system suits these games."""
    from spikerate.games import simulate_ladder
    from spikerate.games.comparison import compare as comparing
    from spikerate.present.answers import lab

    if simulated := str(file) == "ladder" and not file.exists():
        warn("These games are simulated.")
    games = simulate_ladder() if simulated else _read(file, reading)
    with progress_bar() as progress:
        found = comparing.compare(games, systems, protocol, progress)
    if json:
        return print_json(found.as_json() | _as_read(games))
    _say_what_was_read(games)
    return show(lab.comparison(found))


def _read(file: Path, reading: _Reading) -> "Games":
    from spikerate.common.tables.cells import split_names
    from spikerate.common.tables.columns import parse_repeated_choices
    from spikerate.games import read_games

    games = read_games(
        file,
        parse_repeated_choices(reading.column or []),
        date_order=reading.date_order,
        encoding=reading.encoding,
        sheets=reading.sheet,
        low_wins=reading.low_wins,
        decimal=reading.decimal,
        results=split_names(reading.results, ","),
    )
    warn_of(games.problems)
    return games


def _as_read(games: "Games") -> dict[str, object]:
    facts: dict[str, object] = {"games": len(games), "encoding": games.encoding}
    if not games.reading:
        return facts
    found = games.reading._asdict()
    found["sheets"] = [tab._asdict() for tab in games.reading.sheets]
    return facts | {"reading_notes": found.pop("notes")} | found


def _say_what_was_read(games: "Games") -> None:
    say_encoding(games.encoding)
    if games.reading:
        count, *rest = games.reading.sentences(len(games), len(games.players), "add --low-wins")
        say("\n".join([count, *(f"  {game}" for game in games.reading.examples), *rest]))
        say()
