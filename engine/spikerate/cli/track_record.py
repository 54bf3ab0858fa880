"""`backtest`, `ledger` and `study`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from spikerate.cli.basis import open_dataset
from spikerate.cli.options import (
    Columns,
    DatasetName,
    DateOrder,
    Encoding,
    Json,
    LayerList,
    Markdown,
    Priors,
)
from spikerate.cli.output import (
    between,
    figure,
    print_json,
    print_table,
    progress_bar,
    say,
    warn,
    warn_of,
)
from spikerate.common.words import counted

if TYPE_CHECKING:
    import pandas as pd


def backtest(
    start: Annotated[
        str | None,
        Option("--from", metavar="DATE", help="The first day scored. Models tune on the rest."),
    ] = None,
    models: Annotated[str | None, Option(metavar="LIST", help="Default: all of them.")] = None,
    event: Annotated[str | None, Option(metavar="NAME", help="Score only this event.")] = None,
    announced: Annotated[
        bool, Option("--announced", help="Forecast from the five who started map 1.")
    ] = False,
    layers: LayerList = None,
    priors: Priors = None,
    out: Annotated[Path | None, Option(metavar="F.csv", help="Write every forecast.")] = None,
    against: Annotated[
        Path | None,
        Option(metavar="F.csv", help="Score these chances or decimal odds beside ours."),
    ] = None,
    column: Columns = None,
    date_order: DateOrder = None,
    encoding: Encoding = None,
    dataset: DatasetName = "vct",
    json: Json = False,
    markdown: Markdown = False,
) -> None:
    """Score walk-forward forecasts, each made before its veto."""
    from spikerate.common.tables.columns import parse_choices
    from spikerate.common.tables.spreadsheet import save_table
    from spikerate.evaluate.backtest import ANNOUNCED
    from spikerate.evaluate.rivals import MODELS
    from spikerate.query.events import named_event

    data = open_dataset(dataset, layers, start, priors)
    with progress_bar() as progress:
        test = data.backtest(
            start,
            models=models,
            layers=layers,
            progress=progress,
            against=against,
            columns=parse_choices(column or []),
            date_order=date_order,
            encoding=encoding,
            event=event,
            announced=announced,
        )
    if out:
        save_table(test.table(), out)
    summary = test.as_json()
    if json:
        return print_json(summary)
    where = "" if event is None else f" of {named_event(data, event).name},"
    say(f"{summary['series']:,} series and {summary['maps']:,} maps{where} from {test.start}.")
    if announced:
        say(ANNOUNCED)
    print_table(
        ["Model", "Series", "Map", "Accuracy", "Slope", "Gap", "90% interval", "Verdict"],
        (
            [
                MODELS[name].label,
                figure(row["series_log_loss"], ".4f"),
                figure(row["map_log_loss"], ".4f"),
                figure(row["accuracy"], ".1%"),
                figure(row["calibration_slope"], ".2f"),
                figure(row["gap"], "+.4f"),
                between(row["gap_low"], row["gap_high"], "+.4f"),
                figure(row["verdict"], ""),
            ]
            for name, row in summary["models"].items()
        ),
    )
    if compared := test.against:
        warn_of(compared.problems)
        say(compared.summary)
    return say("Series and Map are log losses: lower is better. Gap is to spikerate, by series.")


def ledger(
    out: Annotated[
        Path | None, Option(metavar="F.csv", help="Write the entries that may be made public.")
    ] = None,
    with_scrims: Annotated[
        bool, Option("--with-scrims", help="Make --out a whole backup, to be kept private.")
    ] = False,
    restore: Annotated[
        Path | None, Option(metavar="F.csv", help="First add the entries that --out wrote.")
    ] = None,
    dataset: DatasetName = "vct",
    json: Json = False,
    markdown: Markdown = False,
) -> None:
    """List the forecasts that were frozen before their matches, and grade them."""
    from spikerate.common.tables.spreadsheet import save_table

    restored = {}
    if restore:
        from spikerate.ingest.ledger_file import restore_ledger

        restored["restored"] = restore_ledger(dataset, restore)
        if not json:
            say(f"Restored {counted(restored['restored'], 'forecast')} to {dataset!r}.")
            if not out:
                return None
    data = open_dataset(dataset)
    # What is printed beside a public file may well end up in a public log.
    record = (data.official() if out and not with_scrims else data).ledger()
    if out:
        save_table(record.entries(), out)
        if len(record.table) < len(data.entries):
            warn(f"{out} leaves out what rests on scrims. For a whole backup, add --with-scrims.")
    if json:
        return print_json(record.as_json() | restored)
    if len(record.table):
        print_table(
            ["Starts (UTC)", "Team 1", "Team 2", "Chance", "Elo", "Frozen (UTC)", "Winner"],
            (
                [
                    f"{row['starts_at']:%Y-%m-%d %H:%M}",
                    row["team1"],
                    row["team2"],
                    figure(row["p"], ".1%"),
                    figure(row["p_elo"], ".1%"),
                    f"{row['frozen_at']:%Y-%m-%d %H:%M}",
                    row["winner"],
                ]
                for row in record.final.to_dict("records")
            ),
        )
    return say(record.summary)


def study(dataset: DatasetName = "vct", json: Json = False, markdown: Markdown = False) -> None:
    """Rerun the published 2023 study."""
    from spikerate.query.study import run_study
    from spikerate.study.protocol import HOLDOUTS

    data = open_dataset(dataset)
    with progress_bar() as progress:
        rerun = run_study(data, progress)
    if json:
        return print_json(rerun.as_json())
    say(rerun.note)
    for holdout, split in rerun.protocol.holdouts.items():
        say(f"\n{HOLDOUTS[holdout]}, {split.test.sum()} maps")
        if split.test.any():
            _print_holdout(rerun.scores(holdout), rerun.scores(holdout, past_only=True))
    say("'Past only' is the log loss when every model forecasts each series from earlier ones.")
    return print_table(
        ["Regions", "Gap", "90% interval", "P(first stronger)", "Maps"],
        (
            [
                f"{gap['first']} v {gap['second']}",
                figure(gap["mean"], "+.2f"),
                between(gap["low"], gap["high"], "+.2f"),
                figure(gap["p_stronger"], ".0%"),
                gap["maps"],
            ]
            for gap in rerun.regions().gaps.to_dict("records")
        ),
    )


def _print_holdout(scores: "pd.DataFrame", past_only: "pd.DataFrame") -> None:
    from spikerate.study.protocol import MODELS

    rows = [
        {
            "Model": MODELS[str(name)],
            "Log loss": figure(row["log_loss"]),
            "Article": figure(row.get("article_log_loss")),
            "Past only": figure(past_only["log_loss"][str(name)]),
            "v Elo, 95%": "" if name == "elo" else between(row["gap_low"], row["gap_high"], "+.3f"),
            "Accuracy": figure(row["accuracy"], ".1%"),
            "ECE": figure(row["ece"]),
        }
        for name, row in scores.iterrows()
    ]
    headers = [header for header in rows[0] if any(row[header] for row in rows)]
    print_table(headers, ([row[header] for header in headers] for row in rows))
