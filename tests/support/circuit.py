"""A simulated open circuit: thousands of short-lived teams, no regions, the winner listed first."""

from datetime import date, timedelta

import numpy as np
import pandas as pd

from spikerate.results.identity.pro_scene import MAPS
from spikerate.results.sources.league import play_rounds

FIRST_DAY, DAYS = date(2023, 1, 1), 1000
TEST_DAY = FIRST_DAY + timedelta(days=DAYS // 2)


def simulate_circuit(maps, teams, seed=0):
    """Rows in the import format, from knockout cups of sixteen that teams enter while they last.

    Skill is heavy-tailed and wanders, and better teams last longer: the model assumes neither.
    """
    rng = np.random.default_rng(seed)
    skill = 0.8 * rng.standard_t(6, teams)
    born = np.sort(rng.uniform(-60, DAYS, teams))
    gone = born + rng.lognormal(3.6 + 0.6 * skill, 1.0)
    keenness, seen = rng.lognormal(0, 0.8, teams), np.zeros(teams, bool)
    rows, day = [], 0
    while len(rows) < maps:
        today = len(rows) * DAYS // maps
        skill += rng.normal(0, 0.03 * (today - day) ** 0.5, teams)
        day = today
        weight = np.where(born <= day, np.where(seen, keenness * (gone > day), 20), 0) + 1e-9
        field = rng.choice(teams, 16, replace=False, p=weight / weight.sum()).tolist()
        seen[field] = True
        while len(field) > 1:
            when = f"{FIRST_DAY + timedelta(days=day)} {20 - len(field):02}:00"
            pairs = zip(field[::2], field[1::2], strict=True)
            field = [_series(rng, skill, pair, 1 + (len(field) <= 8), when, rows) for pair in pairs]
    columns = ["series_id", "date", "map", "team1", "team2", "score1", "score2"]
    return pd.DataFrame(rows[:maps], columns=columns)


def _series(rng, skill, pair, needed, when, rows):
    edge, scores, wins = 0.33 * (skill[pair[0]] - skill[pair[1]]), [], [0, 0]
    while max(wins) < needed:
        played = play_rounds(rng, edge, -edge)
        scores.append((played.score1, played.score2))
        wins[played.winner - 1] += 1
    winner, key = int(wins[1] > wins[0]), len(rows)
    first = winner if rng.random() < 0.85 else 1 - winner
    for score, number in zip(scores, rng.permutation(7), strict=False):
        names = (f"Team {pair[first]}", f"Team {pair[1 - first]}")
        rows.append((key, when, MAPS[number], *names, score[first], score[1 - first]))
    return pair[winner]
