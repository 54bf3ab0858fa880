"""The published site: its first page beside a bare Streamlit page, and the cost of writing it."""

import random
import statistics
import time
from datetime import date, timedelta

import browsing
from benchmarks.harness import here, spikerate, target
from benchmarks.pages import peer_server

VISITS = 7
TEAMS, MAPS = 800, 6000


def first_page(browser, url, content):
    """Milliseconds until the content is visible, in a browser that has nothing cached."""
    page = browsing.new_page(browser)
    began = time.perf_counter()
    page.goto(url, wait_until="commit")
    page.wait_for_selector(content)
    page.wait_for_load_state()
    milliseconds = 1000 * (time.perf_counter() - began)
    page.context.close()
    return milliseconds


def large_league():
    rng, lines = random.Random(0), ["date,map,team1,team2,score1,score2"]
    for number in range(MAPS):
        day = date(2026, 1, 1) + timedelta(days=150 * number // MAPS)
        first, second = rng.sample(range(TEAMS), 2)
        scores = rng.sample(["13", str(rng.randrange(12))], 2)
        lines.append(f"{day},Map {number % 7},Team {first},Team {second},{','.join(scores)}")
    (here() / "large.csv").write_text("\n".join(lines), encoding="utf-8")
    spikerate("import", here() / "large.csv")


def published(what, dataset):
    folder = here() / dataset
    ran = spikerate("publish", folder, "--dataset", dataset)
    sizes = [path.stat().st_size for path in folder.rglob("*.*")]
    return {
        "Publishing": what,
        "Time": f"{ran.seconds:.0f} s",
        "Memory": f"{ran.megabytes:.0f} MB",
        "Files": len(sizes),
        "Size": f"{sum(sizes) / 1e6:.1f} MB",
        "Largest page": f"{max(sizes) / 1e3:.0f} kB",
    }


def measure():
    spikerate("refresh")
    costs = [published(f"Pro results, {when}", "vct") for when in ("nothing cached", "again")]
    large_league()
    costs.append(published(f"{TEAMS} teams and {MAPS:,} maps, nothing cached", "large"))

    pages = {"First page": ("index.html", ".match"), "Head to head": ("head-to-head.html", "#swap")}
    with browsing.chromium() as browser, peer_server() as url:
        visits = [((here() / "vct" / name).as_uri(), content) for name, content in pages.values()]
        visits.append((url, ".gtitle"))
        # The first round warms the peer's server, and is not counted.
        _, *rounds = ([first_page(browser, *visit) for visit in visits] for _ in range(VISITS + 1))
    *ours, peer = map(statistics.median, zip(*rounds, strict=True))
    rows = [
        target(what, f"{own:.0f} ms", f"{peer:.0f} ms", "less than the peer", own < peer)
        for what, own in zip(pages, ours, strict=True)
    ]
    yield "Site", rows
    yield "Publishing", costs
