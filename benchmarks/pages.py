"""Delays in Chromium, from the click until the main chart is redrawn, and the server's memory."""

import statistics
import sys
import time

import psutil

from benchmarks.harness import ROOT, best_time, here, target

import dashboard  # isort: skip

CHANGES = 16

_WATCH = """chart => {
  const look = () => [...document.querySelectorAll(`.st-key-${chart} :is(.gtitle, .js-line, .textpoint)`)]
    .map(part => part.textContent + part.getAttribute('d')).join();
  const before = look();
  window.delay = new Promise(done => document.addEventListener('pointerup', () => {
    const began = performance.now();
    const check = () => look() && look() !== before
      ? done(performance.now() - began) : setTimeout(check, 4);
    check();
  }, {once: true, capture: true}));
}"""


def delay(page, control, chart="posterior"):
    """Milliseconds from clicking the control until the chart has changed."""
    control.wait_for()
    page.evaluate(_WATCH, chart)
    control.click()
    milliseconds = page.evaluate("window.delay")
    page.wait_for_selector(dashboard.IDLE)
    time.sleep(0.3)
    return milliseconds


def median_delay(page, key, names, chart="posterior"):
    return statistics.median(delay(page, dashboard.offer(page, key, name), chart) for name in names)


def _peer(browser):
    def command(port):
        quiet = ["--server.headless=true", "--browser.gatherUsageStats=false"]
        quiet.append("--runner.postScriptGC=false")  # as ours has it
        address = ["--server.address=127.0.0.1", f"--server.port={port}"]
        return [
            sys.executable,
            "-m",
            "streamlit",
            "run",
            ROOT / "benchmarks/peer_page.py",
            *quiet,
            *address,
        ]

    with dashboard.serving(here() / "peer.log", command=command, cwd=here()) as (_, url):
        page = dashboard.new_page(browser)
        page.goto(url)
        page.wait_for_selector(".gtitle")
        found = median_delay(page, "team1", [f"Team {n + 1:02}" for n in range(CHANGES)])
        page.close()
    return found


def peak_memory(page, server, url):
    """The largest resident size in megabytes over a visit to every page."""
    import app

    peak = 0
    for *_, address in app.PAGES:
        dashboard.visit(page, f"{url}/{address}")
        page.wait_for_selector(".js-plotly-plot, .card")
        peak = max(peak, psutil.Process(server.pid).memory_info().rss / 1e6)
    return peak


def measure():
    import spikerate
    from spikerate.layers import DEFAULT
    from spikerate.predict.tournament.file import Tournament
    from spikerate.predict.tournament.odds import Odds

    with dashboard.chromium() as browser:
        peer, page = _peer(browser), dashboard.new_page(browser)
        began, kernels = time.perf_counter(), {"NUMBA_CACHE_DIR": str(here() / "kernels")}
        with dashboard.serving(here() / "log", env=kernels) as (server, url):
            page.goto(url)
            page.wait_for_selector(".st-key-chances .value")
            first = time.perf_counter() - began
            dashboard.settle(page)

            vct = spikerate.load()
            teams = vct.ratings().query("active")["team"][5 : 5 + CHANGES]
            delays = {
                "Change of team": (median_delay(page, "team1", teams), 2),
                "Change of map": (median_delay(page, "map", vct.panel.map_names), 2),
            }
            for what, limit in (("Layer switch, at first", 6), ("Layer switch, once seen", 2)):
                times = []
                for layer in DEFAULT:
                    switch = page.locator(f".st-key-layer_{layer} label").first
                    times.append(delay(page, switch))
                    delay(page, switch)
                delays[what] = (statistics.median(times), limit)

            steps = []
            dashboard.visit(page, url)
            for _ in range(6):
                steps.append(delay(page, page.locator("[class*=st-key-take_] button").first))
            delays["Step of a veto"] = (statistics.median(steps), 2)
            dashboard.visit(page, f"{url}/team")
            delays["Change of team, on Team"] = (median_delay(page, "team1", teams, "history"), 2)
            dashboard.visit(page, f"{url}/tournament")
            results = [
                delay(page, page.locator(".st-key-first_won button").first, "bracket_0")
                for _ in range(8)
            ]
            delays["Result entered in a bracket"] = (statistics.median(results), 2)

            peaks = {"first run": peak_memory(page, server, url)}
        with dashboard.serving(here() / "log", env=kernels) as (server, url):
            peaks["later runs"] = peak_memory(page, server, url)

    rows = [
        target(
            what, f"{ms:.0f} ms ({ms / peer:.1f}×)", f"{peer:.0f} ms", f"{most}×", ms <= most * peer
        )
        for what, (ms, most) in delays.items()
    ]
    rows.append(
        target("First prediction, from an empty home", f"{first:.1f} s", "", "30 s", first < 30)
    )
    for when, peak in peaks.items():
        rows.append(target(f"Server memory, {when}", f"{peak:.0f} MB", "", "600 MB", peak < 600))
    champions = Tournament("champions", tuple(teams))
    seconds = best_time(lambda: Odds(vct.forecaster(), champions).table)
    rows.append(target("100,000 Champions", f"{seconds:.2f} s", "", "2 s", seconds < 2))
    yield "Pages", rows
