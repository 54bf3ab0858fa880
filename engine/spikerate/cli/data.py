"""`info`, `refresh`, `import` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from spikerate.cli.opening import open_dataset
from spikerate.cli.options import Columns, DatasetName, DateOrder, Json
from spikerate.cli.output import print_json, progress_bar, say, warn, warn_of
from spikerate.words import counted

if TYPE_CHECKING:
    from spikerate.workflows.importing import Imported


def info(dataset: DatasetName = "vct", json: Json = False) -> None:
    """Say what a dataset holds."""
    facts = open_dataset(dataset).info()
    if json:
        return print_json(facts)
    return say(
        f"{facts['dataset']}: {counted(facts['maps'], 'map')} in {facts['series']:,} series, "
        f"{counted(facts['teams'], 'team')}. Source: {facts['source']}. "
        f"Last played: {facts['last_played'] or 'no dates'}."
    )


def refresh(
    source: Annotated[str, Option(metavar="NAME", help="auto, snapshot or demo.")] = "auto",
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Add new results from a publisher."""
    from spikerate.workflows import refreshing

    with progress_bar() as progress:
        done = refreshing.refresh(dataset, source, progress=progress)
    warn(done.message)
    info(done.dataset, json)


def import_file(
    file: Annotated[Path, Argument(help="Results, one row per map.")],
    column: Columns = None,
    date_order: DateOrder = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Say what would be added.")] = False,
    dataset: Annotated[
        str | None, Option(metavar="NAME", help="Default: a new one named after the file.")
    ] = None,
    json: Json = False,
) -> None:
    """Read your own results."""
    from spikerate.sources.columns import parse_choices
    from spikerate.workflows.importing import import_results

    done = import_results(
        file, dataset, columns=parse_choices(column or []), date_order=date_order, dry_run=dry_run
    )
    report_import(done, dry_run=dry_run, json=json)


def report_import(done: "Imported", *, dry_run: bool, json: bool) -> None:
    if json:
        return print_json(done.as_json())
    warn_of(done.problems)
    return say(
        f"{'Would add' if dry_run else 'Added'} {counted(done.added, 'map')} to {done.dataset!r}. "
        f"Skipped {done.skipped:,}, of which {done.repeated:,} were there already."
    )


def export(
    file: Annotated[Path, Argument(help="Ends in .csv or .parquet.")],
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Write the results in the import format."""
    from spikerate.workflows.importing import export_results

    maps = export_results(open_dataset(dataset).path, file)
    if json:
        return print_json({"file": str(file), "maps": maps})
    return say(f"Wrote {counted(maps, 'map')} to {file}.")
