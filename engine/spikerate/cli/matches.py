"""`matches`."""

from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from spikerate.cli.basis import open_model, what_if
from spikerate.cli.options import DatasetName, Encoding, Json, LayerList, Markdown, Rosters
from spikerate.cli.output import figure, print_json, print_table, say

if TYPE_CHECKING:
    from spikerate.query.schedule import Match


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
    with open_model(dataset, layers, rosters=rosters, encoding=encoding) as model:
        found = model.matches(event=event, team=team)
    keys, line = what_if(model)
    if json:
        return print_json(found.as_json() | keys)
    say(found.summary)
    if found.upcoming:
        print_table(
            ["Starts", "Team 1", "Chance", "Team 2", "Best of", "Event"],
            (
                [_start(m), m.team1, figure(m.p, ".0%"), m.team2, m.best_of, m.event]
                for m in found.upcoming
            ),
        )
    if found.awaiting:
        say(f"Begun, with no result yet: {len(found.awaiting):,}. --json lists them.")
    if found.recent:
        print_results(found.recent, "event")
    return say(f"{found.record} Chances are team 1's, and times are this computer's.{line}".strip())


def print_results(results: "list[Match]", where: Literal["event", "stage"]) -> None:
    print_table(
        ["Played", "Team 1", "Score", "Team 2", "Chance", "From", where.title()],
        (
            [_start(m), m.team1, _score(m), m.team2, figure(m.p, ".0%"), m.basis, getattr(m, where)]
            for m in results
        ),
    )


def _start(match: "Match") -> str:
    start = match.local()
    return f"{start:%a %Y-%m-%d}" + f" {start:%H:%M}" * match.timed if start else ""


def _score(match: "Match") -> str:
    return "-".join(map(str, match.score or ()))
