"""Undoing the latest of many weekly imports of one growing sheet, against making that import."""

import random
import time
from datetime import date, timedelta

import spikerate
from benchmarks.harness import Speed, best_time, here
from spikerate.ingest.changes import undo

WEEKS, TEAMS, MAPS_A_WEEK = 60, 40, 50


def measure():
    rng, lines, file = random.Random(0), ["date,map,team1,team2,score1,score2"], here() / "club.csv"
    for week in range(WEEKS):
        for number in range(MAPS_A_WEEK):
            day = date(2025, 1, 6) + timedelta(weeks=week, days=number % 7)
            one, other = rng.sample(range(TEAMS), 2)
            lines.append(f"{day},Map {number % 9},Team {one},Team {other},13,{rng.randrange(12)}")
        file.write_text("\n".join(lines), encoding="utf-8")
        importing = best_time(lambda: spikerate.import_results(file), 1, time.process_time)
    undoing = best_time(lambda: undo("club"), 1, time.process_time)
    yield Speed.of("Undo after 60 weekly imports", 1000 * undoing, 1000 * importing, "ms", 2)
