"""`events` and `event`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from spikerate.cli.basis import open_dataset
from spikerate.cli.matches import print_results
from spikerate.cli.options import DatasetName, Json, LayerList, Markdown
from spikerate.cli.output import figure, print_json, print_table, say

if TYPE_CHECKING:
    import pandas as pd


def events(dataset: DatasetName = "vct", json: Json = False, markdown: Markdown = False) -> None:
    """List the events, from the latest."""
    rows = open_dataset(dataset).events().to_dict("records")
    if json:
        return print_json({"events": rows})
    return print_table(
        ["Event", "First", "Last", "Series", "Teams", "Fixtures"], (list(r.values()) for r in rows)
    )


def event(
    name: Annotated[
        str | None, Argument(help="Enough words to name one event. Default: the latest.")
    ] = None,
    tiebreakers: Annotated[
        str | None,
        Option(
            metavar="LIST",
            help="A comma list in order, or none. Default: head-to-head, head-to-head-maps, "
            "head-to-head-rounds, maps, rounds.",
        ),
    ] = None,
    layers: LayerList = None,
    dataset: DatasetName = "vct",
    json: Json = False,
    markdown: Markdown = False,
) -> None:
    """Show an event's standings, upsets and results, and how well it was forecast."""
    report = open_dataset(dataset, layers).event(name, tiebreakers=tiebreakers, layers=layers)
    if json:
        return print_json(report.as_json())
    say(f"{report.event.name}. {report.summary}\n")
    for titles, table in report.tables.groupby(["phase", "group"], sort=False):
        say(": ".join(dict.fromkeys(map(str, titles))))
        _print_standings(table)
    if len(report.upsets):
        say("Biggest upsets")
        print_table(
            ["Winner", "Chance", "Beat", "Score"],
            (
                [
                    row["winner"],
                    figure(row["chance"], ".0%"),
                    row["loser"],
                    f"{row['won']}-{row['lost']}",
                ]
                for row in report.upsets.to_dict("records")
            ),
        )
    if report.results:
        say("Results, with team 1's chance")
        print_results(report.results, "stage")
    if report.log_loss is not None:
        say(f"Log loss {report.log_loss:.3f}, where a coin scores 0.693.")
    return say(" ".join(report.notes))


def _print_standings(table: "pd.DataFrame") -> None:
    rows = [
        {
            "Place": figure(row["place"], "d"),
            "Team": row["team"],
            "Won": str(row["wins"]),
            "Drawn": str(row["draws"]) * bool(table["draws"].any()),
            "Lost": str(row["losses"]),
            "Maps": figure(row["map_diff"], "+d"),
            "Rounds": figure(row["round_diff"], "+d"),
            "To play": str(row["to_play"]) * bool(table["to_play"].any()),
            "Tie-break": figure(row["tiebreak"], ""),
            "Latest": figure(row["latest"], ""),
        }
        for row in table.to_dict("records")
    ]
    headers = [header for header in rows[0] if any(row[header] for row in rows)]
    print_table(headers, ([row[header] for header in headers] for row in rows))
