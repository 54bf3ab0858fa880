"""`serve`."""

from typing import Annotated

from typer import Option

from spikerate.cli.options import DatasetName, Json
from spikerate.cli.output import print_json, progress_bar, say, warn
from spikerate.common import home


def serve(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    allow_writes: Annotated[
        bool, Option("--allow-writes", help="With --host, let visitors import, delete and fit.")
    ] = False,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
    no_refresh: Annotated[
        bool,
        Option("--no-refresh", envvar="SPIKERATE_NO_REFRESH", help="Do not check for new results."),
    ] = False,
    dataset: DatasetName = "vct",
    json: Json = False,
) -> None:
    """Get data if there is none, and open the dashboard."""
    from spikerate.dashboard import heap, server
    from spikerate.workflows.loading import load_or_demo

    heap.keep_small()
    address = server.claim(host, port)
    with progress_bar() as progress:
        data, trouble = load_or_demo(dataset, progress)
    if trouble:
        warn(f"{trouble}\nOpening {home.DEMO!r}. `spikerate refresh` tries again.")
    if json:
        print_json({"url": address.url, "dataset": data.name})
    else:
        say(f"spikerate is at {address.url} (Ctrl+C stops it)")
    server.run(
        address,
        data.name,
        allow_writes=allow_writes,
        browser=not no_browser,
        refresh=not no_refresh,
    )
