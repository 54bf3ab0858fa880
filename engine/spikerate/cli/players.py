"""`players`, `player`, `candidates` and `agents`."""

from typing import Annotated

from typer import Argument, Option

from spikerate.cli.basis import basis, open_dataset, open_model
from spikerate.cli.options import Asked, asking
from spikerate.cli.output import print_json, show
from spikerate.common.errors import SpikerateError
from spikerate.present.answer import Answer, Lead, Section


@asking()
def players(
    asked: Asked,
    role: Annotated[str | None, Option(metavar="R", help="Such as duelist or flex.")] = None,
    team: Annotated[str | None, Option(metavar="T", help="Only this team's players.")] = None,
    tier: Annotated[
        str | None, Option(metavar="T", help="A tier, or all. Default: the top one.")
    ] = None,
    history: Annotated[str | None, Option(metavar="PLAYER", help="One player, by event.")] = None,
) -> None:
    """Rank the players within their roles."""
    from spikerate.forecast.ratings.player_board import ADDS
    from spikerate.present.answers import players as answers

    if history is not None:
        if role or team or tier or asked.rosters:
            raise SpikerateError(
                "--history is for one player. Leave out --role, --team, --tier and --rosters."
            )
        spells = open_dataset(asked).player_history(history, as_of=asked.as_of)
        if asked.json:
            return print_json({"history": spells.to_dict("records")})
        return show(Answer(None, [Section(tables=[answers.history(spells)])]))
    with open_model(asked) as model:
        table = model.players(role=role, team=team, tier=tier)
    keys, line = basis(model)
    if asked.json:
        return print_json(keys | {"players": table.to_dict("records")})
    lead = answers.lead(table, in_role=role is not None, in_team=team is not None)
    return show(
        Answer(lead, [answers.ranked(table.sort_values(["role", "tier", "rank"]))]), ADDS, line
    )


@asking()
def player(asked: Asked, name: Annotated[str, Argument(metavar="PLAYER")]) -> None:
    """Give one player's rating, events, teams and agents."""
    from spikerate.present.answers.player import answer

    with open_model(asked) as model:
        report = model.player(name)
    keys, line = basis(model)
    if asked.json:
        summary, *tables = report
        parts = zip(report._fields[1:], tables, strict=True)
        return print_json(keys | {"player": summary} | {k: v.to_dict("records") for k, v in parts})
    return show(answer(report, tiers=len(model.actual.panel.tiers_played) > 1), line)


@asking()
def candidates(
    asked: Asked,
    team: Annotated[str, Argument(metavar="TEAM")],
    names: Annotated[list[str], Argument(metavar="CANDIDATE...")],
    leaves: Annotated[
        str | None, Option(metavar="PLAYER", help="Who makes way, unless a seat is open.")
    ] = None,
    tier: Annotated[
        str | None, Option(metavar="T", help="The tier of candidates who have no results.")
    ] = None,
) -> None:
    """Compare candidates for one seat in a team."""
    from spikerate.present.answers.candidates import answer

    with open_model(asked) as model:
        rows = model.candidates(team, leaves, names, tier=tier)
    keys, line = basis(model)
    if asked.json:
        return print_json(keys | {"candidates": rows.to_dict("records")})
    return show(answer(rows, what_if=bool(model.scenario)), line)


@asking(without="method rosters encoding")
def agents(
    asked: Asked,
    map_name: Annotated[str | None, Option("--map", metavar="M", help="Only this map.")] = None,
    patch: Annotated[str | None, Option(metavar="P", help="Default: the latest.")] = None,
) -> None:
    """Give each agent's pick rate and effect, by map and patch."""
    from spikerate.present.answers import players as answers

    with open_model(asked) as model:
        table = model.agents(map_name=map_name, patch=patch)
    if asked.json:
        return print_json({"agents": table.to_dict("records")})
    sections = [answers.agents(rows) for _, rows in table.groupby("map", sort=False)]
    return show(Answer(None if sections else Lead("No composition is known there."), sections))
