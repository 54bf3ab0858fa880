"""The `spikerate` command."""

import os
import sys
from collections.abc import Callable
from typing import Any

import typer
from typer.core import TyperGroup

from spikerate.cli import (
    changes,
    data,
    events,
    forecasts,
    games,
    matches,
    output,
    players,
    preview,
    publish,
    scrape,
    season,
    serve,
    tournaments,
    track_record,
)
from spikerate.common.errors import SpikerateError


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except EOFError as error:  # Typer would take it for Ctrl+D, and say only "Aborted!"
            raise RuntimeError(
                "A file or stream ended too soon. The traceback above says which."
            ) from error


app = typer.Typer(
    cls=_Commands,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    help="Who wins this pro Valorant match, on this map, and how sure can we be?\n\n"
    "With no command, opens the dashboard.",
)

COMMANDS: dict[str, Callable[..., None]] = {
    "serve": serve.serve,
    "predict": forecasts.predict,
    "preview": preview.preview,
    "veto": preview.veto,
    "card": publish.card,
    "publish": publish.publish,
    "matches": matches.matches,
    "events": events.events,
    "event": events.event,
    "ratings": forecasts.ratings,
    "regions": forecasts.regions,
    "players": players.players,
    "player": players.player,
    "candidates": players.candidates,
    "agents": players.agents,
    "simulate": tournaments.simulate,
    "season": season.season,
    "fit": forecasts.fit,
    "backtest": track_record.backtest,
    "backtest-seasons": track_record.backtest_seasons,
    "ledger": track_record.ledger,
    "study": track_record.study,
    "info": data.info,
    "refresh": data.refresh,
    "import": data.import_file,
    "export": data.export,
    "merge": changes.merge,
    "scrims": changes.scrims,
    "undo": changes.undo,
    "redo": changes.redo,
    "delete": changes.delete,
    "scrape": scrape.scrape,
}
for name, command in COMMANDS.items():
    app.command(name)(command)
app.add_typer(games.app, name="games")


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments = ["serve", *arguments]
    # The matrices here are small, so BLAS's own threads cost more in waiting than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    output.tolerate_any_encoding()
    output.choose_style(markdown=False)
    try:
        app(arguments, prog_name="spikerate")
    except SpikerateError as error:
        output.warn(f"Error: {error}")
        sys.exit(2)
    except OSError as error:
        output.warn(f"Error: {error}. Check that the disk has room and the folder is writable.")
        sys.exit(2)
