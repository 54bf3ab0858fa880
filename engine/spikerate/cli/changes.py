"""`merge`, `scrims`, `undo`, `redo` and `delete`."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from spikerate.cli.basis import open_dataset
from spikerate.cli.options import Asked, DatasetName, Json
from spikerate.cli.output import print_json, say, warn
from spikerate.common.errors import SpikerateError

Yes = Annotated[bool, Option("--yes", help="Do not ask first.")]

_MOST_LISTED = 10


def merge(
    name: Annotated[str, Argument(help="The name to retire.")],
    into: Annotated[str, Argument(help="The name to keep.")],
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Count two names as one team."""
    from spikerate.ingest.changes import merge_teams

    change = merge_teams(dataset, name, into)
    return (
        print_json(change._asdict()) if json else say(f"Made change {change.number}, the {change}.")
    )


def scrims(
    weight: Annotated[
        float | None, Option(metavar="W", help="From 0, left out, to 1, as an official match.")
    ] = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Say or set what a scrim counts for."""
    from spikerate.ingest.changes import set_scrim_weight

    if weight is not None:
        set_scrim_weight(dataset, weight)
    data = open_dataset(Asked(dataset=dataset))
    if json:
        return print_json({"scrim_maps": data.scrim_maps, "scrim_weight": data.scrim_weight})
    return say(data.scrim_summary)


def undo(
    number: Annotated[int | None, Argument(help="As `info` lists it. Default: the latest.")] = None,
    yes: Yes = False,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would go.")] = False,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Take back an import, a merge or an edit. At a terminal it asks first."""
    from spikerate.ingest import changes

    if not (yes or dry_run) and sys.stdin.isatty():
        planned = changes.undo(dataset, number, dry_run=True)
        warn(f"This undoes change {planned.change.number}, the {planned.change}. {planned.summary}")
        for row in planned.removed[:_MOST_LISTED]:
            warn(f"  {row}")
        typer.confirm("Undo it?", abort=True, err=True)
        number = planned.change.number
    done = changes.undo(dataset, number, dry_run=dry_run)
    if json:
        return print_json(done.as_json())
    verb, hint = ("Would undo", "") if dry_run else ("Undid", " `spikerate redo` puts it back.")
    return say(f"{verb} change {done.change.number}, the {done.change}. {done.summary}{hint}")


def redo(dataset: DatasetName = "vct", json: Json = False) -> None:
    """Put back the change that was last undone."""
    from spikerate.ingest import changes

    done = changes.redo(dataset)
    if json:
        return print_json(done.as_json())
    return say(f"Redid change {done.change.number}, the {done.change}.")


def delete(
    dataset: Annotated[str, Argument(help="The dataset to delete.")],
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Delete a dataset for good. It asks first."""
    from spikerate.ingest.changes import delete_dataset, deletion_warning

    if not yes:
        warning = f"Deleting {dataset!r} cannot be undone. {deletion_warning(dataset)}"
        if not sys.stdin.isatty():
            raise SpikerateError(f"{warning}\nAdd --yes to confirm it.")
        warn(warning)
        typer.confirm(f"Delete {dataset!r} for good?", abort=True, err=True)
    delete_dataset(dataset)
    return print_json({"deleted": dataset}) if json else say(f"Deleted {dataset!r}.")
