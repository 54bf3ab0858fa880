"""Starting the dashboard's server."""

import contextlib
import os
import socket
import sys
import threading
import time
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from spikerate.common import home
from spikerate.common.errors import SpikerateError
from spikerate.dashboard import access

LOOPBACK = ("127.0.0.1", "localhost", "::1")

_ANNOUNCED = "SPIKERATE_ANNOUNCED"
_EVERY_INTERFACE = ("0.0.0.0", "::")
_TICK_SECONDS = 20


class Address(NamedTuple):
    host: str
    port: int

    @property
    def reachable_host(self) -> str:
        return "localhost" if self.host in _EVERY_INTERFACE else self.host

    @property
    def url(self) -> str:
        host = self.reachable_host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}"


def claim(host: str, port: int | None) -> Address:
    """Check that the port can be listened on, or find one that can."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in [port] if port else range(8501, 8600):
        try:
            socket.create_server((host, candidate), family=family).close()
            return Address(host, candidate)
        except OSError as error:
            cause = error.strerror
    raise SpikerateError(f"Cannot listen on {host}: {cause}. Choose another --port or --host.")


def public_url(typed: str) -> str:
    """The address of a proxy, checked."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(typed)
        url = f"{parts.scheme}://{parts.netloc}"
        if parts.scheme in ("http", "https") and parts.hostname and url == typed.rstrip("/"):
            return url
    raise SpikerateError(
        f"{typed!r} cannot be the public address. Give one with no path, such as "
        "https://stats.example.org."
    )


def greeting(url: str) -> str:
    return (
        f"Your link, which can change data: {access.owners_link(url)}\n"
        f"Without the key it is read-only and shows no scrims: {url}"
    )


def announced() -> bool:
    """Whether the server was started by `run`, whose caller has given the owner's link."""
    return _ANNOUNCED in os.environ


def run(
    address: Address,
    datasets: Sequence[str],
    *,
    proxy: str | None,
    allow_writes: bool,
    browser: bool,
    refresh: bool = True,
) -> None:
    """Serve until interrupted. Visitors see only `datasets`, and pages open on the first.

    `proxy` is a public address that leads here. With `refresh`, a copy that listens on this machine
    alone, or that lets everyone write, keeps its results fresh.
    """
    from streamlit.web import cli

    os.environ[access.SERVED], os.environ[_ANNOUNCED] = " ".join(datasets), "1"
    if allow_writes:
        os.environ[access.ALLOW_WRITES] = "1"
    hosts = ["*"] if address.host in _EVERY_INTERFACE else [*LOOPBACK, address.host]
    if proxy:
        hosts.append(str(urlsplit(proxy).hostname))
    options = [
        f"--server.address={address.host}",
        f"--server.port={address.port}",
        *(f"--server.allowedHosts={host}" for host in dict.fromkeys(hosts)),
        "--server.headless=true",
        "--browser.gatherUsageStats=false",
        # On a public address the welcome message asks an outside service what that address is.
        "--logger.hideWelcomeMessage=true",
        "--logger.level=warning",
    ]
    threading.Thread(target=_prepare, args=[address, datasets[0], browser], daemon=True).start()
    if refresh and (allow_writes or address.host in LOOPBACK):
        threading.Thread(target=_keep_fresh, args=datasets, daemon=True).start()
    sys.stdout.flush()
    sys.stdout = sys.stderr  # standard output may be promised to one JSON document
    cli.main(["run", str(_app_file()), *options], prog_name="streamlit")


def _keep_fresh(*datasets: str) -> None:
    from spikerate.ingest.source_status import Schedule

    schedule = Schedule(*datasets, home.REAL)
    while True:
        time.sleep(_TICK_SECONDS)  # the first page is drawn before the first check
        schedule.tick()


def _app_file() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "served" / "app.py"
    return installed if installed.exists() else package.parents[1] / "app.py"


def _prepare(address: Address, dataset: str, browser: bool) -> None:
    """Once the server listens, open the browser and work out the first page while it loads."""
    from spikerate.api.load import load

    for _ in range(300):
        with contextlib.suppress(OSError):
            socket.create_connection((address.reachable_host, address.port), timeout=1).close()
            break
        time.sleep(0.1)
    if browser:
        link = access.owners_link(address.url)
        threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()
    with contextlib.suppress(SpikerateError):  # the page will say what is wrong
        load(dataset).forecaster()
