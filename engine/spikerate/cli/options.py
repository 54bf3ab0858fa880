"""Options that several commands share."""

from typing import Annotated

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
    str | None,
    Option("--layers", metavar="LIST", help="A comma list of layers, or none, or all."),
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
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="E", help="Such as cp1252 or mac-roman. Default: detected."),
]
