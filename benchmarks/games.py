"""The rating systems against openskill, evalica and riix."""

import time

import numpy as np
import pandas as pd
from openskill.models import PlackettLuce

from benchmarks.harness import Speed, best_time, here, run
from spikerate.games import Ladder, rate, read_games

DUELS, REPEATS = 1_000_000, 20_000


def duels(players):
    rng, file = np.random.default_rng(0), here() / "duels.csv"
    winner = rng.integers(players, size=DUELS)
    loser = (winner + rng.integers(1, players, DUELS)) % players
    names = np.array([f"p{number}" for number in range(players)])
    pd.DataFrame({"winner": names[winner], "loser": names[loser]}).to_csv(file, index=False)
    return file


def one_game():
    """Games between random players, with each one's rating looked up and stored by id."""
    ladder, library = Ladder.of(rate(read_games(duels(100_000)), "wl-pl")), PlackettLuce()
    theirs = {name: library.rating(*ladder[name]) for name in ladder}
    rng, names = np.random.default_rng(1), list(ladder)
    drawn = (rng.choice(len(names), 2, replace=False) for _ in range(REPEATS))
    games = [(names[winner], names[loser]) for winner, loser in drawn]

    def ours():
        for winner, loser in games:
            ladder.record([[winner], [loser]])

    def peer():
        for winner, loser in games:
            [theirs[winner]], [theirs[loser]] = library.rate([[theirs[winner]], [theirs[loser]]])

    times = (1e6 * best_time(each, clock=time.process_time) / REPEATS for each in (ours, peer))
    return Speed.of("One game recorded", *times, "µs", 0.5)


def whole_command():
    file = duels(10_000)
    commands = {
        "ours": ["spikerate", "games", "rate", file, "--system", "elo"],
        "evalica": ["benchmarks.peer_duels", "evalica", file],
        "riix": ["benchmarks.peer_duels", "riix", file],
    }
    times = {
        name: min(run("-m", *each).seconds for _ in range(3)) for name, each in commands.items()
    }
    ours = times.pop("ours")
    speed = Speed.of("A million duels from CSV", 1000 * ours, 1000 * min(times.values()), "ms", 0.5)
    return speed._replace(peer=", ".join(f"`{n}` {1000 * t:,.0f} ms" for n, t in times.items()))


def measure():
    yield one_game()
    yield whole_command()
