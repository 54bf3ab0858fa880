"""`players`."""

from typing import Annotated

from typer import Option

from spikerate.cli.opening import basis, open_dataset
from spikerate.cli.options import AsOf, DatasetName, Json, LayerList, Method
from spikerate.cli.output import between, figure, print_json, print_table, progress_bar, say
from spikerate.common.errors import SpikerateError


def players(
    role: Annotated[str | None, Option(metavar="R", help="Such as duelist or flex.")] = None,
    team: Annotated[str | None, Option(metavar="T", help="Only this team's players.")] = None,
    history: Annotated[str | None, Option(metavar="PLAYER", help="One player, by event.")] = None,
    layers: LayerList = None,
    as_of: AsOf = None,
    method: Method = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Rank the players within their roles."""
    from spikerate.forecast.player_board import CALLING

    data = open_dataset(dataset, layers, as_of)
    figures = {"maps": "d", "acs": ".0f", "kd": ".2f", "agents": ""}
    headers = ["Maps", "ACS", "K/D", "Agents"]
    if history is not None:
        if role or team:
            raise SpikerateError("--history is for one player. Leave out --role and --team.")
        rows = data.player_history(history, as_of=as_of).to_dict("records")
        if json:
            return print_json({"history": rows})
        shown = {"event": "", "team": ""} | figures
        cells = ([figure(row[key], form) for key, form in shown.items()] for row in rows)
        return print_table(["Event", "Team", *headers], cells)
    with progress_bar() as progress:
        table = data.players(
            role=role, team=team, layers=layers, as_of=as_of, method=method, progress=progress
        )
    keys, line = basis(dataset, layers, as_of, method)
    if json:
        return print_json(keys | {"players": table.to_dict("records")})
    shown = {"role": "", "rank": "d", "player": "", "team": "", "mean": "+.2f"}
    print_table(
        ["Role", "Rank", "Player", "Team", "Adds", "90% interval", *headers],
        (
            [
                *(figure(row[key], form) for key, form in shown.items()),
                between(row["low"], row["high"], "+.2f"),
                *(figure(row[key], form) for key, form in figures.items()),
            ]
            for row in table.sort_values(["role", "rank"]).to_dict("records")
        ),
    )
    return say(f"{CALLING}\n{line}")
