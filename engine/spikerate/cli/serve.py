"""`serve`."""

from typing import Annotated

from typer import Option

from spikerate.cli.options import Json
from spikerate.cli.output import print_json, progress_bar, say, warn
from spikerate.common import home


def serve(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="Default: the first free one from 8501.")
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    public_url: Annotated[
        str | None, Option(metavar="URL", help="The address of a proxy in front of the server.")
    ] = None,
    allow_writes: Annotated[
        bool, Option("--allow-writes", help="Treat every visitor as the owner, with no key.")
    ] = False,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
    no_refresh: Annotated[
        bool,
        Option("--no-refresh", envvar="SPIKERATE_NO_REFRESH", help="Do not check for new results."),
    ] = False,
    dataset: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="A dataset that visitors see. It may repeat. Default: vct."),
    ] = None,
    json: Json = False,
) -> None:
    """Get data if there is none, and open the dashboard."""
    from spikerate.api.load import load, load_or_demo
    from spikerate.dashboard import access, server

    address = server.claim(host, port)
    proxy = public_url and server.public_url(public_url)
    first, *others = named = dataset or [home.REAL]
    with progress_bar() as progress:
        data, trouble = load_or_demo(first, progress)
        for name in others:
            load(name, progress=progress)
    if trouble:
        warn(f"{trouble}\nOpening {home.DEMO!r}. `spikerate refresh` tries again.")
    if allow_writes:
        warn("With --allow-writes, every visitor can see, change and delete every dataset.")
    url = proxy or address.url
    if json:
        print_json({"url": access.owners_link(url), "public_url": url, "dataset": data.name})
    else:
        say(f"spikerate is running (Ctrl+C stops it).\n{server.greeting(url)}")
    server.run(
        address,
        [data.name, *named],
        proxy=proxy,
        allow_writes=allow_writes,
        browser=not no_browser,
        refresh=not no_refresh,
    )
