"""`simulate`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, NamedTuple

from typer import Argument, Option

from spikerate.cli.basis import basis, open_model
from spikerate.cli.options import Asked, asking
from spikerate.cli.output import print_json, say, show
from spikerate.common.errors import SpikerateError


class _Rules(NamedTuple):
    """How an event is played, as `Model.odds` takes it."""

    format: Annotated[
        str | None,
        Option(metavar="PRESET", help="The event's format. Default: told from its matches."),
    ] = None
    playoffs: Annotated[
        int | None, Option(metavar="N", help="How many teams of a league reach its playoffs.")
    ] = None
    tiebreakers: Annotated[
        str | None,
        Option(metavar="LIST", help="A league's tie-breakers, in order. Default: VCT's."),
    ] = None


@asking()
def simulate(
    asked: Asked,
    rules: _Rules,
    file: Annotated[Path | None, Argument(help="A tournament in TOML.")] = None,
    event: Annotated[
        str | None,
        Option("--event", metavar="NAME", help="An event of the dataset, in place of a file."),
    ] = None,
    by_day: Annotated[
        bool, Option("--by-day", help="Follow the chances through the event.")
    ] = False,
    pickem: Annotated[
        bool, Option("--pickem", help="Fill in the bracket with the most expected points.")
    ] = False,
    points: Annotated[
        list[str] | None,
        Option(metavar="ROUND=N", help="What a pick is worth. Repeatable, and implies --pickem."),
    ] = None,
    runs: Annotated[int, Option(metavar="N", help="How many tournaments to simulate.")] = 100_000,
    seed: Annotated[int, Option(metavar="N")] = 0,
) -> None:
    """Give each team's chance to reach each round of a tournament, to qualify and to win it."""
    from spikerate.forecast.tournament.pickem import Pickem
    from spikerate.forecast.tournament.points import parse_points
    from spikerate.present.answer import Section
    from spikerate.present.answers import odds as answers
    from spikerate.present.answers import pickem as picked

    if by_day and asked.rosters:
        raise SpikerateError("Odds by day replay what happened. Leave out --by-day or --rosters.")
    worth = parse_points(points or [])
    with open_model(asked) as model:
        odds = model.odds(file, event=event, runs=runs, seed=seed, **rules._asdict())
        picks = Pickem.of(odds, worth) if pickem or worth else None
        document = answers.document(odds) | (picks.as_json() if picks else {})
        if by_day and event is None:
            raise SpikerateError(
                "Only an event has odds by day. Give --event, or leave --by-day out."
            )
        if by_day and event:
            days = model.odds_by_day(event, **rules._asdict())
            document["by_day"] = days.to_dict("records")
    keys, line = basis(model)
    if asked.json:
        return print_json(keys | document)
    answer = answers.answer(odds)
    if document.get("by_day"):
        history = Section(tables=[answers.by_day(odds, days, brief=True)])
        answer = replace(answer, sections=[*answer.sections, history])
    if picks:
        show(answer)
        say()
        answer = picked.answer(picks)
    return show(answer, line)
