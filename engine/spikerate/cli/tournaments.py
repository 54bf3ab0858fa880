"""`simulate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spikerate.cli.opening import basis, open_dataset
from spikerate.cli.options import AsOf, DatasetName, Encoding, Json, LayerList, Method
from spikerate.cli.output import between, figure, print_json, print_table, progress_bar, say

_ROUNDS_SHOWN = 3


def simulate(
    file: Annotated[Path, Argument(help="A tournament in TOML.")],
    runs: Annotated[int, Option(metavar="N", help="How many tournaments to simulate.")] = 100_000,
    seed: Annotated[int, Option(metavar="N")] = 0,
    encoding: Encoding = None,
    layers: LayerList = None,
    as_of: AsOf = None,
    method: Method = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Give each team's chance to reach each round of a tournament, and to win it."""
    data = open_dataset(dataset, layers, as_of)
    with progress_bar() as progress:
        table = data.simulate(
            file,
            runs=runs,
            seed=seed,
            encoding=encoding,
            layers=layers,
            as_of=as_of,
            method=method,
            progress=progress,
        )
    keys, line = basis(dataset, layers, as_of, method)
    rows, rounds = table.to_dict("records"), list(table.columns[4:])
    if json:
        teams = [
            {key: row[key] for key in table.columns[:4]} | {"reach": {r: row[r] for r in rounds}}
            for row in rows
        ]
        return print_json(keys | {"teams": teams})
    last = rounds[-_ROUNDS_SHOWN:]
    print_table(
        ["Team", *last, "Wins it", "90% interval"],
        (
            [
                r["team"],
                *(figure(r[key], ".1%") for key in [*last, "p_win"]),
                between(r["low"], r["high"], ".1%"),
            ]
            for r in rows
        ),
    )
    return say(line)
