"""`card` and `publish`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from spikerate.cli.basis import basis, open_dataset
from spikerate.cli.options import AsOf, DatasetName, Encoding, Json, LayerList, Method, Priors
from spikerate.cli.output import print_json, progress_bar, say, warn
from spikerate.cli.rosters import Rosters, what_if
from spikerate.common.words import counted


def card(
    team1: Annotated[str, Argument(metavar="A", help="The team on the left.")],
    team2: Annotated[str, Argument(metavar="B")],
    out: Annotated[Path, Option(metavar="F.png", help="The image to write.")],
    map_name: Annotated[str | None, Option("--map", metavar="M", help="One map.")] = None,
    maps: Annotated[str | None, Option(metavar="M1,M2,M3", help="A finished veto.")] = None,
    first_pick: Annotated[str | None, Option(metavar="TEAM", help="Who picked M1.")] = None,
    best_of: Annotated[int | None, Option(metavar="N", help="A series. Default: 3.")] = None,
    encoding: Encoding = None,
    layers: LayerList = None,
    priors: Priors = None,
    as_of: AsOf = None,
    method: Method = None,
    rosters: Rosters = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Make an image of one forecast, to share."""
    data = open_dataset(dataset, layers, as_of, priors)
    moves = what_if(data, rosters, layers, as_of, method, encoding)
    with progress_bar() as progress:
        made = data.card(
            team1,
            team2,
            out=out,
            map_name=map_name,
            maps=maps,
            first_pick=first_pick,
            best_of=best_of,
            layers=layers,
            as_of=as_of,
            method=method,
            rosters=moves.scenario,
            progress=progress,
        )
    for note in made.notes:
        warn(note)
    keys, _ = basis(data, layers, as_of, method)
    if json:
        return print_json(keys | moves.keys | made.as_json() | {"files": [str(out)]})
    return say(f"Wrote {out}: {made.prediction.title}.{moves.line}")


def publish(
    folder: Annotated[Path, Argument(help="It is made if need be. Your own files in it are kept.")],
    title: Annotated[
        str | None, Option(metavar="TEXT", help="The site's name, such as your league's.")
    ] = None,
    layers: LayerList = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Write a web site that needs no server: matches, rankings, teams and events."""
    data = open_dataset(dataset, layers, official=True)
    with progress_bar() as progress:
        done = data.publish(folder, title=title, layers=layers, progress=progress)
    keys, _ = basis(data, layers, None, None)
    if data.published:
        warn("These results belong to their publishers. Read their terms before you host the site.")
    if json:
        results = {key: data.info()[key] for key in ("last_played", "maps")}
        return print_json(keys | done.as_json() | results)
    for note in done.notes:
        say(note)
    removed = f", and removed {counted(len(done.removed), 'old page')}" * bool(done.removed)
    return say(f"Wrote {counted(len(done.files), 'file')}{removed}. Open {done.files[0]}")
