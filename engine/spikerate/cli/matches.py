"""`matches`."""

from typing import Annotated

from typer import Option

from spikerate.cli.basis import open_model, what_if
from spikerate.cli.options import DatasetName, Encoding, Json, LayerList, Markdown, Rosters
from spikerate.cli.output import print_json, show

IN_LISTS = "The chance beside a match is team 1's, and times are this computer's."


def matches(
    event: Annotated[str | None, Option(metavar="NAME", help="Only this event.")] = None,
    team: Annotated[str | None, Option(metavar="NAME", help="Only this team.")] = None,
    layers: LayerList = None,
    rosters: Rosters = None,
    encoding: Encoding = None,
    dataset: DatasetName = "vct",
    json: Json = False,
    markdown: Markdown = False,
) -> None:
    """List what is coming, with forecasts, and the latest results."""
    from spikerate.present.answers.matches import answer

    with open_model(dataset, layers, rosters=rosters, encoding=encoding) as model:
        found = model.matches(event=event, team=team)
    keys, line = what_if(model)
    return print_json(found.as_json() | keys) if json else show(answer(found), IN_LISTS + line)
