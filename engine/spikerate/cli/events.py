"""`events` and `event`."""

from typing import Annotated

from typer import Argument, Option

from spikerate.cli.basis import open_dataset, open_model
from spikerate.cli.matches import IN_LISTS
from spikerate.cli.options import Asked, DatasetName, Json, Markdown, asking
from spikerate.cli.output import print_json, show


def events(dataset: DatasetName = "vct", json: Json = False, markdown: Markdown = False) -> None:
    """List the events, from the latest."""
    from spikerate.present.answers.events import of_list

    rows = open_dataset(Asked(dataset=dataset)).events()
    return print_json({"events": rows.to_dict("records")}) if json else show(of_list(rows))


@asking(without="priors as_of method rosters encoding")
def event(
    asked: Asked,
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
) -> None:
    """Show an event's standings, upsets and results, and how well it was forecast."""
    from spikerate.present.answers.events import answer

    with open_model(asked) as model:
        report = model.event(name, tiebreakers=tiebreakers)
    return print_json(report.as_json()) if asked.json else show(answer(report), IN_LISTS)
