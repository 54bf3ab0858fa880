"""`players` and `agents`."""

from typing import Annotated

from typer import Option

from spikerate.cli.basis import basis, open_dataset, open_model
from spikerate.cli.options import (
    AsOf,
    DatasetName,
    Encoding,
    Json,
    LayerList,
    Markdown,
    Method,
    Priors,
    Rosters,
)
from spikerate.cli.output import between, figure, print_json, print_table, say
from spikerate.common.errors import SpikerateError


def players(
    role: Annotated[str | None, Option(metavar="R", help="Such as duelist or flex.")] = None,
    team: Annotated[str | None, Option(metavar="T", help="Only this team's players.")] = None,
    history: Annotated[str | None, Option(metavar="PLAYER", help="One player, by event.")] = None,
    encoding: Encoding = None,
    layers: LayerList = None,
    priors: Priors = None,
    as_of: AsOf = None,
    method: Method = None,
    rosters: Rosters = None,
    dataset: DatasetName = "vct",
    json: Json = False,
    markdown: Markdown = False,
) -> None:
    """Rank the players within their roles."""
    from spikerate.forecast.ratings.player_board import ADDS, CALLING

    figures = {"maps": "d", "acs": ".0f", "kd": ".2f", "agents": ""}
    headers = ["Maps", "ACS", "K/D", "Agents"]
    if history is not None:
        if role or team or rosters:
            raise SpikerateError(
                "--history is for one player. Leave out --role, --team and --rosters."
            )
        rows = (
            open_dataset(dataset, layers, as_of, priors)
            .player_history(history, as_of=as_of)
            .to_dict("records")
        )
        if json:
            return print_json({"history": rows})
        shown = {"event": "", "team": ""} | figures
        cells = ([figure(row[key], form) for key, form in shown.items()] for row in rows)
        return print_table(["Event", "Team", *headers], cells)
    with open_model(dataset, layers, as_of, priors, method, rosters, encoding) as model:
        table = model.players(
            role=role,
            team=team,
        )
    keys, line = basis(model)
    if json:
        return print_json(keys | {"players": table.to_dict("records")})
    shown = {"role": "", "rank": "d", "player": "", "team": "", "adds": "+.1%"}
    print_table(
        ["Role", "Rank", "Player", "Team", "Adds", "90% interval", *headers],
        (
            [
                *(figure(row[key], form) for key, form in shown.items()),
                between(row["adds_low"], row["adds_high"], "+.1%"),
                *(figure(row[key], form) for key, form in figures.items()),
            ]
            for row in table.sort_values(["role", "rank"]).to_dict("records")
        ),
    )
    return say(f"{ADDS}\n{CALLING}\n{line}")


def agents(
    map_name: Annotated[str | None, Option("--map", metavar="M", help="Only this map.")] = None,
    patch: Annotated[str | None, Option(metavar="P", help="Default: the latest.")] = None,
    layers: LayerList = None,
    priors: Priors = None,
    as_of: AsOf = None,
    dataset: DatasetName = "vct",
    json: Json = False,
    markdown: Markdown = False,
) -> None:
    """Give each agent's pick rate and effect, by map and patch."""
    with open_model(dataset, layers, as_of, priors) as model:
        table = model.agents(map_name=map_name, patch=patch)
    rows = table.to_dict("records")
    if json:
        return print_json({"agents": rows})
    if rows and rows[0]["patch"]:
        say(f"Patch {rows[0]['patch']}")
    return print_table(
        ["Map", "Agent", "Picked", "90% interval", "Effect", "90% interval"],
        (
            [
                row["map"],
                row["agent"],
                figure(row["pick_rate"], ".0%"),
                between(row["pick_low"], row["pick_high"], ".0%"),
                figure(row["adds"], "+.1%"),
                between(row["adds_low"], row["adds_high"], "+.1%"),
            ]
            for row in rows
        ),
    )
