"""Serving the dashboard and driving it in Chromium, for browser tests and benchmarks alike."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

from playwright.sync_api import TimeoutError as Timeout
from playwright.sync_api import expect, sync_playwright

IDLE = "[data-testid=stApp][data-test-script-state=notRunning]"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
LOCAL_ONLY = (
    "--host-resolver-rules=MAP stats.example.org 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
)
PATIENCE = 300_000
# With no graphics card, drawing the spinners takes more time than the page's own work.
STILL = """
const sheet = new CSSStyleSheet();
sheet.replaceSync("*, *::before, *::after { animation-duration: 0s !important; animation-iteration-count: 1 !important }");
document.adoptedStyleSheets = [sheet];
"""

_LOGS = {}

expect.set_options(timeout=PATIENCE)


def find_chromium():
    names = ("chromium", "chromium-browser", "google-chrome")
    return os.environ.get("SPIKERATE_CHROMIUM") or next(
        filter(None, map(shutil.which, names)), None
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def serving(log, *options, env=None, command=None, cwd=None, port=None):
    """Yield the process and its address. `command` is a function of the port."""
    port = port or free_port()
    ours = [sys.executable, "-m", "spikerate", "serve", "--no-browser", f"--port={port}", *options]
    with log.open("ab") as output:
        process = subprocess.Popen(
            command(port) if command else ours,
            env={**os.environ, **(env or {})},
            stdout=output,
            stderr=output,
            cwd=cwd,
        )
    try:
        deadline = time.monotonic() + 120
        while True:
            assert process.poll() is None, log.read_text(encoding="utf-8")
            assert time.monotonic() < deadline, "the server did not start"
            try:
                socket.create_connection(("127.0.0.1", port), timeout=1).close()
                break
            except OSError:
                time.sleep(0.05)
        _LOGS[port] = log
        yield process, f"http://127.0.0.1:{port}"
    finally:
        _LOGS.pop(port, None)
        process.terminate()
        try:
            process.wait(15)
        except subprocess.TimeoutExpired:
            process.kill()


@contextmanager
def chromium():
    # Chromium cannot keep its sandbox as root.
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(),
            args=[*QUIET, "--disable-gpu", "--disable-quic", LOCAL_ONLY],
            chromium_sandbox=not as_root,
        )
        yield browser
        browser.close()


def new_page(browser, width=1400, height=1000, **options):
    page = browser.new_context(viewport={"width": width, "height": height}, **options).new_page()
    page.add_init_script(STILL)
    page.set_default_timeout(PATIENCE)
    return page


def settle(page, text=None):
    """Wait for content that names the new state, then for the script to end: either alone races."""
    expect(page.locator(".lead").first).to_be_visible()
    if text:
        expect(page.get_by_test_id("stMain")).to_contain_text(text)
    page.wait_for_selector(IDLE)


def owners_link(log):
    """The latest that a server printed."""
    return re.findall(r"http\S+\?key=\w+", log.read_text(encoding="utf-8"))[-1]


def has_key(page, log):
    return any(owners_link(log).endswith(cookie["value"]) for cookie in page.context.cookies())


def visit(page, url, text=None, owner=True):
    """As the `owner`, the browser first follows the link that the server at this port printed."""
    if owner and (log := _LOGS.get(urlsplit(url).port)) and not has_key(page, log):
        page.request.get(owners_link(log))
    page.goto(url)
    settle(page, text)
    if page.locator(".st-key-menu").count():  # the script that handles clicks loads last
        page.wait_for_selector("body[data-clicks]", state="attached")


def offer(page, key, typed, name=None):
    """Type into a select box, and return the option ready to be clicked."""
    box = page.locator(f".st-key-{key} input")
    option = page.get_by_role("option").filter(has_text=name or typed).first
    for _ in range(5):  # a page that is still being drawn may close the list
        box.click()
        box.fill(typed)
        with suppress(Timeout):
            option.wait_for(timeout=5000)
            break
        box.blur()
    return option


def select(page, key, typed, name=None):
    offer(page, key, typed, name).click()


def toggle(page, key):
    page.locator(f".st-key-{key} label").first.click()
