"""Delays in Chromium, from the click until the page's answer is redrawn, and the server's memory."""

import itertools
import statistics
import sys
import time
from collections import defaultdict
from contextlib import contextmanager

import psutil

import browsing
from benchmarks.harness import ROOT, best_time, here, target
from spikerate.model.layers import DEFAULT

CHANGES = 16

_WATCH = """chart => {
  const parts = `.st-key-${chart} :is(.gtitle, .js-line, .textpoint, .forecast)`;
  const look = () => [...document.querySelectorAll(parts)]
    .map(part => part.innerHTML + part.getAttribute('d')).join();
  const before = look();
  window.delay = new Promise(done => document.addEventListener('pointerup', () => {
    const began = performance.now();
    const check = () => look() && look() !== before
      ? done(performance.now() - began) : setTimeout(check, 4);
    check();
  }, {once: true, capture: true}));
}"""


def delay(page, control, chart="chances"):
    """Milliseconds from clicking the control until the scoreboard, or that chart, has changed."""
    control.wait_for()
    page.evaluate(_WATCH, chart)
    control.click()
    milliseconds = page.evaluate("window.delay")
    page.wait_for_selector(browsing.IDLE)
    time.sleep(0.3)
    return milliseconds


@contextmanager
def peer_server():
    """Yields the address of the bare Streamlit page."""

    def command(port):
        options = ["--server.headless=true", "--browser.gatherUsageStats=false"]
        options += ["--server.address=127.0.0.1", f"--server.port={port}"]
        options.append("--runner.postScriptGC=false")  # as ours has it
        return [
            sys.executable,
            "-m",
            "streamlit",
            "run",
            ROOT / "benchmarks/peer_page.py",
            *options,
        ]

    with browsing.serving(here() / "peer.log", command=command, cwd=here()) as (_, url):
        yield url


@contextmanager
def _peer(browser):
    """Yields a function that times one more change on the peer's page."""
    with peer_server() as url:
        page = browsing.new_page(browser)
        page.goto(url)
        page.wait_for_selector(".gtitle")
        names = itertools.cycle(f"Team {number:02}" for number in range(1, 60))
        yield lambda: delay(page, browsing.offer(page, "team1", next(names)), "posterior")


def _open(page, role, name, text):
    """By a click. A reload would make the browser compile Streamlit again, which the peer is spared."""
    page.get_by_role(role, name=name, exact=True).click()
    browsing.settle(page, text)


def _changes(page, vct, teams):
    """Make each kind of change several times. Yields what it was, its limit and its delay."""
    for team in teams:
        yield "Change of team", 2, delay(page, browsing.offer(page, "team1", team))
    for name in vct.panel.map_names:
        yield "Change of map", 2, delay(page, browsing.offer(page, "map", name))
    for what, limit in (("Layer switch, at first", 6), ("Layer switch, once seen", 2)):
        for layer in DEFAULT:
            switch = page.locator(f".st-key-layer_{layer} label").first
            yield what, limit, delay(page, switch)
            delay(page, switch)
    browsing.select(page, "map", "Best of 3")
    for team in teams[:2]:
        browsing.settle(page)
        browsing.select(page, "team1", team)
        browsing.settle(page, f"{team} bans:")
        for _ in range(6):
            button = page.locator("[class*=st-key-take_] button").first
            yield "Step of a veto", 2, delay(page, button)
    for _ in range(CHANGES // 2):
        yield "Swap of the teams", 2, delay(page, page.locator(".st-key-swap button").first)
    _open(page, "tab", "Live", "Round to")
    for number in range(CHANGES):
        button = page.locator(f".st-key-round_{1 + number % 2} button").first
        yield "Live round", 2, delay(page, button, "so_far")
    _open(page, "tab", "Method", "The curve shows")
    for team in teams[::-1]:
        option = browsing.offer(page, "team1", team)
        yield "Change of team, with the Method tab's charts", 2, delay(page, option, "posterior")
    _open(page, "link", "Team", "Veto habits")
    for team in teams[::-1]:
        option = browsing.offer(page, "team", team)
        yield "Change of team, on Team", 2, delay(page, option, "history")
    _open(page, "link", "Tournament", "Pick'em")
    browsing.select(page, "start_from", "best eight")
    browsing.settle(page, "of these 8 teams")
    for _ in range(12):
        button = page.locator("[class*=st-key-first_won] button").first
        yield "Result entered in a bracket", 2, delay(page, button, "bracket_0")


def peak_memory(page, server, url):
    """The largest resident size in megabytes over a visit to every page."""
    import app

    peak = 0
    for *_, address in app.PAGES:
        browsing.visit(page, f"{url}/{address}")
        browsing.expect(page.get_by_role("progressbar")).to_have_count(0)  # the study's job
        browsing.settle(page)
        peak = max(peak, psutil.Process(server.pid).memory_info().rss / 1e6)
    return peak


def measure():
    import spikerate
    from spikerate.forecast.tournament.file import Tournament
    from spikerate.forecast.tournament.odds import Odds

    with browsing.chromium() as browser, _peer(browser) as peer_delay:
        page = browsing.new_page(browser)
        began, kernels = time.perf_counter(), {"NUMBA_CACHE_DIR": str(here() / "kernels")}
        with browsing.serving(here() / "log", env=kernels) as (server, url):
            page.goto(url)
            page.wait_for_selector(".st-key-chances .value")
            first = time.perf_counter() - began
            browsing.settle(page)

            vct = spikerate.load()
            teams = vct.ratings().query("active")["team"].tolist()[5 : 5 + CHANGES]
            delays = defaultdict(list)
            # The machine's speed drifts, so each change is followed by one of the peer's.
            for what, limit, milliseconds in _changes(page, vct, teams):
                delays[what, limit].append((milliseconds, peer_delay()))
            peaks = {"first run": peak_memory(page, server, url)}
        with browsing.serving(here() / "log", env=kernels) as (server, url):
            peaks["later runs"] = peak_memory(page, server, url)

    rows = []
    for (what, limit), pairs in delays.items():
        ours, peer = map(statistics.median, zip(*pairs, strict=True))
        shown = f"{ours:.0f} ms ({ours / peer:.2f}×)"
        rows.append(target(what, shown, f"{peer:.0f} ms", f"{limit}×", ours <= limit * peer))
    rows.append(
        target("First prediction, from an empty home", f"{first:.1f} s", "", "30 s", first < 30)
    )
    for when, peak in peaks.items():
        rows.append(target(f"Server memory, {when}", f"{peak:.0f} MB", "", "600 MB", peak < 600))
    champions = Tournament("champions", tuple(teams))
    seconds = best_time(lambda: Odds(vct.forecaster(), champions).table)
    rows.append(target("100,000 Champions", f"{seconds:.2f} s", "", "2 s", seconds < 2))
    yield "Pages", rows
