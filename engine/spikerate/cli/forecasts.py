"""`predict`, `ratings` and `fit`."""

from typing import Annotated

from typer import Argument, Option

from spikerate.cli.opening import open_dataset
from spikerate.cli.options import AsOf, DatasetName, Json, LayerList, Method
from spikerate.cli.output import between, figure, print_json, print_table, progress_bar, say, warn


def predict(
    team1: Annotated[str, Argument(metavar="A", help="Chances are this team's.")],
    team2: Annotated[str, Argument(metavar="B")],
    map_name: Annotated[str | None, Option("--map", metavar="M", help="One map.")] = None,
    best_of: Annotated[int | None, Option(metavar="N", help="A series. Default: 3.")] = None,
    layers: LayerList = None,
    as_of: AsOf = None,
    method: Method = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Forecast a map or a series."""
    data = open_dataset(dataset, layers, as_of)
    with progress_bar() as progress:
        prediction = data.predict(
            team1,
            team2,
            map_name=map_name,
            best_of=best_of,
            layers=layers,
            as_of=as_of,
            method=method,
            progress=progress,
        )
    keys, basis = _basis(dataset, layers, as_of, method)
    if json:
        return print_json(prediction.as_json() | keys)
    say(prediction.title)
    chances = {
        "Hierarchy": prediction.bayes,
        "Elo": prediction.elo,
        "Win rate": prediction.win_rate,
    }
    print_table(
        ["Model", f"{prediction.team1} wins", "90% interval"],
        ([name, figure(c.p, ".1%"), between(c.low, c.high, ".1%")] for name, c in chances.items()),
    )
    return say(basis)


def ratings(
    layers: LayerList = None,
    as_of: AsOf = None,
    method: Method = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Rank the teams, best first."""
    data = open_dataset(dataset, layers, as_of)
    with progress_bar() as progress:
        table = data.ratings(layers=layers, as_of=as_of, method=method, progress=progress)
    keys, basis = _basis(dataset, layers, as_of, method)
    teams = table.to_dict("records")
    if json:
        return print_json(keys | {"teams": teams})
    print_table(
        ["Rank", "Team", "Region", "Rating", "90% interval", "Maps", ""],
        (
            [
                row["rank"],
                row["team"],
                figure(row["region"], ""),
                figure(row["mean"], "+.2f"),
                between(row["low"], row["high"], "+.2f"),
                row["maps"],
                "" if row["active"] else "inactive",
            ]
            for row in teams
        ),
    )
    return say(f"Ratings are log odds of winning a map against the average active team.\n{basis}")


def fit(
    layers: LayerList = None,
    method: Annotated[
        str, Option(metavar="NAME", help="nuts, or the faster and approximate svi.")
    ] = "nuts",
    as_of: AsOf = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Fit the full posterior and cache its draws."""
    data = open_dataset(dataset, layers, as_of)
    with progress_bar() as progress:
        done = data.fit(layers=layers, as_of=as_of, method=method, progress=progress)
    keys, basis = _basis(dataset, layers, as_of, method)
    if json:
        return print_json(done.as_json() | keys)
    say(f"{basis}\n{done.draws:,} draws in {done.seconds:.0f} s.")
    say(done.verdict)
    return print_table(
        ["Scale", "Mean", "R-hat", "ESS"],
        (
            [
                name,
                figure(scale["mean"]),
                figure(scale.get("rhat")),
                figure(scale.get("ess"), ".0f"),
            ]
            for name, scale in done.scales.items()
        ),
    )


def _basis(
    dataset: str, layers: str | None, as_of: str | None, method: str | None
) -> tuple[dict[str, object], str]:
    """What made the numbers, as JSON keys and as a line. Warns if their fit had faults."""
    from spikerate.workflows.dataset import load

    data = load(dataset)
    forecaster = data.forecaster(layers, as_of, method)
    if (behind := data.fit_behind(forecaster)) and behind.faults:
        warn(f"Warning: {behind.verdict}")
    keys: dict[str, object] = {"method": forecaster.draws.method, "layers": forecaster.layers}
    if error := data.approximation_error(forecaster):
        keys["error_against_nuts"] = error[0]._asdict() | {"measured_on": error[1]}
    return keys | {"as_of": forecaster.as_of}, data.describe(forecaster)
