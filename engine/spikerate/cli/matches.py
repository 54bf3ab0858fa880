"""`matches`."""

from typing import Annotated

from typer import Option

from spikerate.cli.basis import open_model, what_if
from spikerate.cli.options import Asked, asking
from spikerate.cli.output import print_json, show

IN_LISTS = "The chance beside a match is team 1's, and times are this computer's."


@asking(without="priors as_of method")
def matches(
    asked: Asked,
    event: Annotated[str | None, Option(metavar="NAME", help="Only this event.")] = None,
    team: Annotated[str | None, Option(metavar="NAME", help="Only this team.")] = None,
) -> None:
    """List what is coming, with forecasts, and the latest results."""
    from spikerate.present.answers.matches import answer

    with open_model(asked) as model:
        found = model.matches(event=event, team=team)
    keys, line = what_if(model)
    return (
        print_json(found.as_json() | keys) if asked.json else show(answer(found), IN_LISTS + line)
    )
