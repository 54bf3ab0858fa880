"""One server's memory as visitors upload large files, import them and open their pages."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import psutil

import browsing
from benchmarks.harness import here, target
from benchmarks.scale import detailed_file
from spikerate.common.tables.upload import RESULTS

import circuit  # isort: skip

PLAYERS = 10_000
PAGES = {"": "spikerate's forecast", "rankings": None, "team": "Veto habits", "calibration": None}


def duels(page, url, file):
    browsing.visit(page, f"{url}/rating-systems")
    page.locator(".st-key-games").get_by_text("Your file").click()
    page.locator("input[type=file]").set_input_files(file)
    browsing.settle(page, f"games of {PLAYERS:,}")


def sheet(page, url, file):
    browsing.visit(page, f"{url}/data?part=Import")
    page.locator("input[type=file]").set_input_files(file)
    page.locator("[class*=st-key-confirm_] button").click()
    browsing.settle(page, "Imported ")
    for address, text in PAGES.items():
        browsing.visit(page, f"{url}/{address}?dataset={file.stem}", text)


def files():
    """What each visitor does, with which file."""
    rng, rows = np.random.default_rng(0), RESULTS.rows - 1000
    winner = rng.integers(PLAYERS, size=rows)
    loser = (winner + rng.integers(1, PLAYERS, rows)) % PLAYERS
    pd.DataFrame({"winner": winner, "loser": loser}).to_csv(here() / "duels.csv", index=False)
    circuit.simulate_circuit(rows, 5000).to_csv(here() / "largest.csv", index=False)
    return {
        f"A log of {rows:,} duels": (duels, here() / "duels.csv"),
        "50,000 maps with line-ups, sides and vetoes": (sheet, detailed_file()[0]),
        f"{rows:,} maps": (sheet, here() / "largest.csv"),
        "315,000 maps with those details, 98 MB": (sheet, detailed_file(315_000, "fullest")[0]),
    }


def measure():
    visits, rows = files(), []
    with browsing.chromium() as browser, browsing.serving(here() / "log") as (server, url):
        process = psutil.Process(server.pid)

        def watch(done):
            sizes = []
            while not done.wait(0.02):
                sizes.append(process.memory_info().rss / 1e6)
            return max(sizes), sizes[-1]

        for what, (visit, file) in visits.items():
            with ThreadPoolExecutor(1) as pool:
                watching = pool.submit(watch, done := threading.Event())
                try:
                    visit(browsing.new_page(browser), url, file)
                    time.sleep(5)
                finally:
                    done.set()
            peak, after = watching.result()
            rows.append(target(f"{what}, afterwards", f"{after:,.0f} MB", "", "1 GB", after < 1000))
            rows.append(target("The same, at its peak", f"{peak:,.0f} MB", "", "1 GB", peak < 1000))
    yield "Uploads", rows
