"""The rating systems against openskill, trueskill and choix."""

import csv
import itertools
import json
import time
from collections import defaultdict

import choix
import numpy as np
import pyarrow as pa
import pyarrow.csv
import trueskill
from openskill import models

import spikerate
from benchmarks.harness import best_time, here, run, target
from spikerate.games import rate, read_games, simulate_ladder
from spikerate.games.comparison.entrants import ENTRANTS
from spikerate.games.comparison.protocols import PROTOCOLS

SHAPES = {"1v1": (2, 1), "5v5": (2, 5), "five players": (5, 1)}
PEERS = {
    "wl-bt-full": models.BradleyTerryFull,
    "wl-bt-part": models.BradleyTerryPart,
    "wl-tm-full": models.ThurstoneMostellerFull,
    "wl-tm-part": models.ThurstoneMostellerPart,
    "wl-pl": models.PlackettLuce,
    "trueskill": trueskill.TrueSkill,
}
MILLION, PEER_GAMES = 1_000_000, 2000


def write_games(file, games, teams, size, players=10_000):
    rng, seats = np.random.default_rng(0), teams * size
    player = (
        rng.integers(players, size=(games, 1))
        + rng.integers(1, players // seats, (games, seats)).cumsum(axis=1)
    ) % players
    side = np.tile(np.arange(teams).repeat(size), games)
    names = pa.array([f"p{number}" for number in range(players)]).take(player.ravel())
    columns = {"game": np.arange(games).repeat(seats), "player": names, "rank": side + 1}
    table = pa.table(columns | ({"team": side} if size > 1 else {}))
    pyarrow.csv.write_csv(table, file, pyarrow.csv.WriteOptions(quoting_style="none"))


def peer_rates(file, system):
    """Games a second over the first few thousand: rating alone, and with reading the file."""
    library = PEERS[system]()
    ratings = defaultdict(library.create_rating if system == "trueskill" else library.rating)
    began, games = time.perf_counter(), []
    with file.open(encoding="utf-8") as lines:
        by_game = itertools.groupby(csv.DictReader(lines), lambda row: row["game"])
        for _, rows in itertools.islice(by_game, PEER_GAMES):
            games.append(
                [
                    [r["player"] for r in team]
                    for _, team in itertools.groupby(rows, lambda r: r["rank"])
                ]
            )
    read = time.perf_counter()
    for teams in games:
        rated = library.rate([[ratings[name] for name in team] for team in teams])
        ratings.update(zip(itertools.chain(*teams), itertools.chain(*rated), strict=True))
    end = time.perf_counter()
    return PEER_GAMES / (end - read), PEER_GAMES / (end - began)


def online(file):
    for shape, (teams, size) in SHAPES.items():
        write_games(file, MILLION, teams, size)
        games, reading = read_games(file), best_time(lambda: read_games(file), 2)
        for system in PEERS:
            rating = best_time(lambda games=games, system=system: rate(games, system), 2)
            alone, with_file = peer_rates(file, system)
            kernel, whole = MILLION / rating / alone, MILLION / (rating + reading) / with_file
            yield {
                "Games": shape,
                "System": f"`{system}`",
                "Ours, a second": f"{MILLION / rating:,.0f}",
                "Peer, a second": f"{alone:,.0f}",
                "Kernel (target 100×)": f"{kernel:.0f}×",
                "From CSV (target 20×)": f"{whole:.0f}×",
                "Met": "yes" if kernel >= 100 and whole >= 20 else "NO",
            }


def global_fits(ladder):
    at = ladder.layout
    rankings = [at.player[a:b].tolist() for a, b in itertools.pairwise(at.games)]
    ours = best_time(lambda: rate(ladder, "pl-ilsr"))
    peer = best_time(
        lambda: choix.ilsr_rankings(len(ladder.players), rankings, alpha=1e-3, tol=1e-6), 1
    )
    yield target(
        "ILSR", f"{ours:.2f} s ({peer / ours:.0f}×)", f"{peer:.1f} s", "15×", peer >= 15 * ours
    )
    ours = best_time(lambda: rate(ladder, "pl-mm", iterations=200), 2) / 200
    peer = (
        best_time(lambda: choix.mm_rankings(len(ladder.players), rankings, alpha=1e-3, tol=1e9), 1)
        / 2
    )
    shown = f"{1000 * ours:.1f} ms ({peer / ours:.0f}×)"
    yield target("MM, an iteration", shown, f"{1000 * peer:.0f} ms", "100×", peer >= 100 * ours)


def whole_command(file):
    write_games(file, MILLION, 5, 1)
    command = ["-m", "spikerate", "games", "rate", file, "--system", "wl-pl"]
    ours = min(run(*command).seconds for _ in range(3))
    peer = MILLION / max(peer_rates(file, "wl-pl")[1] for _ in range(3))
    what = "A million five-player games, the whole command"
    shown = f"{ours:.1f} s ({peer / ours:.0f}×)"
    return target(what, shown, f"{peer:.0f} s", "30×", peer >= 30 * ours)


def large_races(file):
    write_games(file, 52, 2000, 1, players=4000)
    ran = run("-m", "spikerate", "games", "compare", file, "--protocol", "forecast,holdout")
    cost = f"{ran.megabytes:,.0f} MB, {ran.seconds:.0f} s"
    return target("Comparing on 52 races of 2,000", cost, "", "1 GB", ran.megabytes <= 1000)


def measure():
    file, ladder = here() / "games.csv", simulate_ladder()
    yield "Online systems", list(online(file))

    rows = [whole_command(file), *global_fits(ladder), large_races(file)]
    systems, protocols = (
        [n for n in ENTRANTS if n != "pl-mm"],
        [p for p in PROTOCOLS if p != "forecast"],
    )
    seconds = best_time(lambda: spikerate.compare(ladder, systems, protocols), 1)
    rows.append(
        target("All protocols, MM and tuning aside", f"{seconds:.0f} s", "", "120 s", seconds < 120)
    )
    write_games(file, 10 * MILLION, 2, 1)
    large = run("-m", "spikerate", "games", "rate", file, "--system", "wl-pl", "--json")
    assert json.loads(large.output)["games"] == 10 * MILLION
    cost = f"{large.megabytes:,.0f} MB, {large.seconds:.0f} s"
    rows.append(target("Ten million duels from CSV", cost, "", "2 GB", large.megabytes <= 2000))
    write_games(file, 100, 2, 1)
    for system in ("wl-pl", "trueskill"):
        command = ["-m", "spikerate", "games", "rate", file, "--system", system]
        cold, warm = (run(*command, NUMBA_CACHE_DIR=here() / system).seconds for _ in range(2))
        rows.append({"What": f"First-run compile time, `{system}`", "Ours": f"{cold - warm:.1f} s"})
    yield "Global fits and size", rows
