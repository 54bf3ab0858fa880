"""Options that several commands share."""

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Any, NamedTuple

from typer import Option

from spikerate.cli.output import choose_style

DatasetName = Annotated[str, Option("--dataset", metavar="NAME", help="The dataset to use.")]
Json = Annotated[bool, Option("--json", help="Print one JSON document.")]
Markdown = Annotated[
    bool,
    Option("--markdown", callback=choose_style, help="Print as Markdown, for Reddit and the like."),
]
Rosters = Annotated[
    str | None,
    Option(
        "--rosters", metavar="F.toml", help="Transfers and new teams: a roster file, or published."
    ),
]
DryRun = Annotated[bool, Option("--dry-run", help="Say what would be added.")]
LayerList = Annotated[
    str | None, Option("--layers", metavar="LIST", help="A comma list of layers, or none, or all.")
]
AsOf = Annotated[
    str | None,
    Option("--as-of", metavar="DATE", help="Use only what was played before this day in UTC."),
]
Method = Annotated[
    str | None,
    Option(
        "--method",
        metavar="NAME",
        help="quick, nuts or svi. Default: cached draws where they are current, else quick.",
    ),
]
Priors = Annotated[
    list[str] | None,
    Option("--set", metavar="NAME=X", help="Hold a prior, such as team.drift=0.2. Repeatable."),
]
Columns = Annotated[
    list[str] | None,
    Option("--column", metavar="FIELD=HEADER", help="Say which column holds a field. Repeatable."),
]
DateOrder = Annotated[
    str | None,
    Option("--date-order", metavar="dmy|mdy|ymd", help="How to read a date such as 03/04/2025."),
]
Sheets = Annotated[
    list[str] | None,
    Option("--sheet", metavar="NAME", help="A workbook's tab. Repeatable. Default: all that fit."),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="E", help="Such as cp1252 or mac-roman. Default: detected."),
]


class Asked(NamedTuple):
    """The options that say what an answer rests on, and how to print it."""

    layers: LayerList = None
    priors: Priors = None
    as_of: AsOf = None
    method: Method = None
    rosters: Rosters = None
    encoding: Encoding = None
    dataset: DatasetName = "vct"
    json: Json = False
    markdown: Markdown = False


Command = Callable[..., None]


def asking(*, without: str = "") -> Callable[[Command], Command]:
    """Give a command those options, which it then gets as one `Asked`, its first argument."""
    shared = {
        name: option.replace(kind=Parameter.KEYWORD_ONLY)
        for name, option in signature(Asked).parameters.items()
        if name not in without.split()
    }

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gathering(**given: Any) -> None:
            command(Asked(**{name: given.pop(name) for name in shared}), **given)

        _, *own = signature(command).parameters.values()
        whole = signature(command).replace(parameters=[*own, *shared.values()])
        gathering.__signature__ = whole  # type: ignore[attr-defined]
        gathering.__annotations__ = {name: p.annotation for name, p in whole.parameters.items()}
        return gathering

    return decorate
