"""The season odds against their baselines, and what a season costs beside one Champions."""

import time
from dataclasses import replace
from datetime import date

import spikerate
from benchmarks.harness import ROOT, Speed, best_time
from spikerate.forecast.season.file import shipped
from spikerate.forecast.tournament.odds import Odds
from spikerate.present.answers.season_record import scoreboard
from spikerate.query.seasons import season_odds

RUNS = 10_000
REACHING = ("masters_1", "masters_2", "champions")
LAST_RESULTS = ROOT.parent / "shared" / "data" / "samples" / "stage-2-2026-end.csv"
DAYS = {
    "A whole season": date(2026, 1, 1),
    "A season from its middle": date(2026, 5, 1),
    "A season with only Champions left": date(2026, 9, 20),
}


def speeds(vct):
    season = shipped("vct-2026")
    champions = season.events[-1]
    ratio = sum(len(e.bracket.matches) for e in season.events) / len(champions.bracket.matches)
    for what, day in DAYS.items():
        forecaster = vct.forecaster(as_of=day)
        teams = tuple(forecaster.panel.teams[team] for team in forecaster.busiest[:16])
        tournament = replace(champions.tournament(teams), pots=())
        both = season_odds(vct, forecaster, season, RUNS), Odds(forecaster, tournament, RUNS)
        ours, peer = (
            1000 * best_time(lambda odds=odds: replace(odds).table, 5, time.process_time)
            for odds in both
        )
        yield Speed.of(what, ours, peer * ratio, "ms", 2)


def measure():
    vct = spikerate.load()
    if LAST_RESULTS.exists():  # Without it, the field of Champions 2026 is undecided.
        spikerate.import_results(LAST_RESULTS, "vct")
        vct = spikerate.load()
    yield from speeds(vct)
    record, rows = vct.backtest_seasons().only(goals=REACHING), []
    for season in (None, *record.forecasts["season"].unique()):
        table = scoreboard(part := record.only(season=season))
        scope = f"{season or 'Both'} ({len(part.forecasts):,})"
        rows += [
            {"Season (forecasts)": scope, **dict(zip(table.headers, row, strict=True))}
            for row in table.cells
        ]
    yield "Seasons", rows
