"""`info`, `refresh`, `import` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from spikerate.cli.opening import open_dataset
from spikerate.cli.options import Columns, DatasetName, DateOrder, DryRun, Encoding, Json
from spikerate.cli.output import print_json, progress_bar, say, say_encoding, warn, warn_of
from spikerate.common.words import counted

if TYPE_CHECKING:
    from spikerate.workflows.dataset import Dataset
    from spikerate.workflows.storing import Imported

_MOST_LISTED = 20


def info(dataset: DatasetName = "vct", json: Json = False) -> None:
    """Say what a dataset holds."""
    data = open_dataset(dataset)
    facts = data.info()
    if json:
        return print_json(_facts(data))
    for change in data.changes:
        say(f"Change {change.number}: {change}")
    if facts["maps_with_line_ups"] or facts["fixtures"]:
        say(
            f"Line-ups for {counted(facts['maps_with_line_ups'], 'map')}; "
            f"{counted(facts['fixtures'], 'fixture')}."
        )
    if data.scrim_maps:
        say(data.scrim_summary)
    return say(
        f"{facts['dataset']}: {counted(facts['maps'], 'map')} in {facts['series']:,} series, "
        f"{counted(facts['teams'], 'team')}. Source: {facts['source']}. "
        f"Last played: {facts['last_played'] or 'no dates'}."
    )


def _facts(data: "Dataset") -> dict[str, Any]:
    return data.info() | {"changes": [change._asdict() for change in data.changes]}


def refresh(
    source: Annotated[
        str, Option(metavar="NAME", help="auto, feed, reference, snapshot or demo.")
    ] = "auto",
    file: Annotated[
        Path | None, Option(metavar="F", help="A copy of the reference database.")
    ] = None,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Add new results and fixtures from every source that answers."""
    from spikerate.workflows import refreshing

    with progress_bar() as progress:
        done = refreshing.refresh(dataset, source, file=file, progress=progress)
    for line in (*done.sources, done.message):
        warn(str(line))
    if json:
        sources = [report._asdict() for report in done.sources]
        return print_json(
            _facts(open_dataset(done.dataset)) | {"sources": sources, "frozen": done.frozen}
        )
    return info(done.dataset)


def import_file(
    file: Annotated[Path, Argument(help="Results: a row per map, series, team, player or round.")],
    column: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    team: Annotated[
        str | None, Option(metavar="NAME", help="Yours, if only opponents are named.")
    ] = None,
    shape: Annotated[
        str | None, Option(metavar="ROW", help="What a row is: map, series, team, player or round.")
    ] = None,
    copy_of: Annotated[
        str | None, Option(metavar="NAME", help="Start from a copy of a dataset.")
    ] = None,
    update: Annotated[bool, Option("--update", help="Apply corrections to stored maps.")] = False,
    keep_odd_dates: Annotated[
        bool, Option("--keep-odd-dates", help="Accept results that lie years from the rest.")
    ] = False,
    dry_run: DryRun = False,
    dataset: Annotated[
        str | None, Option(metavar="NAME", help="Default: a new one named after the file.")
    ] = None,
    json: Json = False,
) -> None:
    """Read your own results."""
    from spikerate.common.tables.columns import parse_choices
    from spikerate.workflows.importing import import_results

    done = import_results(
        file,
        dataset,
        columns=parse_choices(column or []),
        date_order=date_order,
        encoding=encoding,
        team=team,
        shape=shape,
        copy_of=copy_of,
        dry_run=dry_run,
        update=update,
        keep_odd_dates=keep_odd_dates,
    )
    report_import(done, dry_run=dry_run, json=json)


def report_import(done: "Imported", *, dry_run: bool, json: bool) -> None:
    if json:
        return print_json(done.as_json())
    say_encoding(done.encoding)
    if done.shape:
        from spikerate.results.sheets import SHAPES

        say(f"The file has {SHAPES[done.shape]}.")
        say(f"Columns: {', '.join(f'{field}={h}' for field, h in done.columns.items())}.")
        say(f"Not used: {', '.join(done.unused)}." if done.unused else "Every column was used.")
    warn_of(done.problems)
    for name, other in done.lookalikes:
        warn(f"{name} looks like {other}. If they are one team, `spikerate merge` joins them.")
    for name, team in done.joined:
        say(f"{name} counts as the pro team {team}.")
    for correction in done.corrections[:_MOST_LISTED]:
        say(f"Correction: {correction}")
    if done.corrections:
        applied = "would be applied" if dry_run else "applied"
        outcome = applied if done.updated else "not applied. Add --update to apply them"
        say(f"{counted(len(done.corrections), 'correction')} {outcome}.")
    if done.odd_dates:
        say("If the odd dates are right, add --keep-odd-dates.")
    if done.fixtures:
        say(f"The file lists {counted(done.fixtures, 'fixture')} still to be played.")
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

    maps = export_results(open_dataset(dataset), file)
    if json:
        return print_json({"file": str(file), "maps": maps})
    return say(f"Wrote {counted(maps, 'map')} to {file}.")
