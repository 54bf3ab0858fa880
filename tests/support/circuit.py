"""A simulated open circuit: thousands of short-lived teams, no regions, the winner listed first."""

import itertools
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


def with_details(circuit, seed=0):
    """The circuit with line-ups, combat scores, sides and vetoes, which add work but no signal.

    Before one series in twenty, a team signs a player whom another dropped, or a new one.
    """
    rng = np.random.default_rng(seed)
    new = (f"player{number}" for number in itertools.count())
    rosters, dropped, rows = {}, [], []
    for _, series in itertools.groupby(circuit.itertuples(), lambda row: row.series_id):
        maps = list(series)
        teams = {1: maps[0].team1, 2: maps[0].team2}
        for team in teams.values():
            if team not in rosters:
                rosters[team] = list(itertools.islice(new, 5))
            elif rng.random() < 0.05:
                signed = dropped.pop(0) if dropped and rng.random() < 0.5 else next(new)
                dropped.append(rosters[team].pop(rng.integers(5)))
                rosters[team].append(signed)
        veto = _veto(rng, [row.map for row in maps])
        for row in maps:
            details = {"veto": veto, **_sides(rng, row.score1, row.score2)}
            for side, team in teams.items():
                details[f"players{side}"] = "|".join(rosters[team])
                details[f"acs{side}"] = "|".join(map(str, rng.integers(120, 300, 5).tolist()))
            rows.append(details)
    return circuit.join(pd.DataFrame(rows))


def _veto(rng, played):
    left = [MAPS[number] for number in rng.permutation(7) if MAPS[number] not in played]
    *picks, decider = played if len(played) != 2 else [*played, left.pop()]
    steps = [f"ban {name}" for name in left]
    steps[2:2] = [f"pick {name}" for name in picks]
    turns = (f"{turn % 2 + 1} {step}" for turn, step in enumerate(steps, rng.integers(2)))
    return "|".join([*turns, f"decider {decider}"])


def _sides(rng, score1, score2):
    """Deal the rounds before overtime into two halves, the first of twelve."""
    won1, won2 = (12, 12) if min(score1, score2) >= 12 else (score1, score2)
    early1 = rng.hypergeometric(min(won1, 12), min(won2, 12), 12)
    halves = (early1, won1 - early1), (won2 - 12 + early1, 12 - early1)
    order = ("attack", "defence") if rng.random() < 0.5 else ("defence", "attack")
    return {
        f"{role}{side}": rounds
        for side, half in enumerate(halves, 1)
        for role, rounds in zip(order, half, strict=True)
    }
