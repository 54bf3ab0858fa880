"""`predict`, `ratings` and `fit`."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from spikerate.cli.opening import open_dataset
from spikerate.cli.options import AsOf, DatasetName, Json, LayerList, Method
from spikerate.cli.output import between, figure, print_json, print_table, progress_bar, say, warn

if TYPE_CHECKING:
    from spikerate.predict.forecaster import Forecaster
    from spikerate.workflows.dataset import Dataset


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
    basis = describe_basis(dataset, layers, as_of, method)[1]
    if json:
        return print_json(prediction.as_json())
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
    forecaster, basis = describe_basis(dataset, layers, as_of, method)
    teams = table.to_dict("records")
    if json:
        made_by = {"method": forecaster.draws.method, "layers": forecaster.layers}
        return print_json(made_by | {"as_of": forecaster.as_of, "teams": teams})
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
    method: Annotated[str, Option(metavar="NAME", help="nuts.")] = "nuts",
    as_of: AsOf = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Fit the full posterior and cache its draws."""
    data = open_dataset(dataset, layers, as_of)
    with progress_bar() as progress:
        done = data.fit(layers=layers, as_of=as_of, method=method, progress=progress)
    for fault in done.faults:
        warn(f"Warning: {fault}.")
    if json:
        return print_json(done.as_json())
    say(
        f"{done.draws:,} draws in {done.seconds:.0f} s. Layers: {', '.join(done.layers) or 'none'}."
    )
    say(done.verdict)
    return print_table(
        ["Scale", "Mean", "R-hat", "ESS"],
        (
            [name, figure(scale["mean"]), figure(scale["rhat"]), figure(scale["ess"], ".0f")]
            for name, scale in done.scales.items()
        ),
    )


def describe_basis(
    dataset: str, layers: str | None, as_of: str | None, method: str | None
) -> tuple["Forecaster", str]:
    """The forecaster that answered and a line that says so. Warns if its fit had faults."""
    from spikerate.workflows.dataset import load

    data: Dataset = load(dataset)
    forecaster = data.forecaster(layers, as_of, method)
    if (behind := data.fit_behind(forecaster)) and behind.faults:
        warn(f"Warning: {behind.verdict}")
    return forecaster, data.describe(forecaster)
