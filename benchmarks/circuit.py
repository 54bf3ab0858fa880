"""The scoreboard with the open circuit's results added to the snapshot, tier by tier."""

from datetime import date

import spikerate
from benchmarks.forecast import START, scoreboard
from benchmarks.harness import ROOT
from spikerate.common.scoring.bootstrap import bootstrap
from spikerate.evaluate.rivals import LABELS, OURS
from spikerate.present.answers import track_record

FILES = ROOT.parent / "shared" / "data" / "circuit"
LEAGUES = date(2023, 1, 1)
SCORED = {
    "Tier 2": date(2024, 1, 1),
    "VCT 2021-22": date(2022, 1, 1),
    "all": date(2022, 1, 1),
}


def losses(test):
    """Ours, by the id of the series."""
    calls = test.calls(OURS)
    return dict(zip(test.panel.series["series_id"].iloc[calls.series], calls.losses, strict=True))


def added(alone, beside, period, years):
    """The same pro series, forecast without the circuit's results and with them."""
    rows = [test.panel.series["played_at"].dt.year.isin(years) for test in (alone, beside)]
    alone, beside = (t.only(rows=r.index[r]) for t, r in zip((alone, beside), rows, strict=True))
    without, having = alone.calls(OURS), losses(beside)
    paired = [having[key] for key in losses(alone)]
    gap = bootstrap(paired - without.losses, without.series)
    return {
        "Pro series": period,
        "Series": f"{len(paired):,}",
        "Pro results alone": f"{without.losses.mean():.4f}",
        "With the circuit": f"{sum(paired) / len(paired):.4f}",
        "Change, 90%": f"{gap.mean:+.4f} ({gap.low:+.4f} to {gap.high:+.4f})",
    }


def by_tier(tests):
    """A column for each test. Beside a rival's log loss is the interval of its gap to ours."""
    rows = {model: {"Model": label} for model, label in LABELS.items()}
    for test in tests:
        heading = f"{test.tier.replace('all', 'All tiers')} from {test.start.year}"
        for model, row in test.scoreboard().iterrows():
            gap = "" if model == OURS else f" ({row['gap_low']:+.4f} to {row['gap_high']:+.4f})"
            rows[model][f"{heading}, {row['n']:,} series"] = f"{row['log_loss']:.4f}{gap}"
    return list(rows.values())


def measure():
    if not FILES.exists():  # These results are not ours to publish.
        return
    alone = spikerate.load().backtest(LEAGUES, models=OURS)
    for file in sorted(FILES.glob("*.csv.gz"), reverse=True):
        spikerate.import_results(file, "vct", keep_odd_dates=True, rematches=True)
    vct = spikerate.load()
    beside = vct.backtest(LEAGUES, models=OURS)
    periods = {"From 2025": range(2025, 2027), "2023 and 2024": range(2023, 2025)}
    yield "Circuit added", [added(alone, beside, *each) for each in periods.items()]
    yield "Circuit scoreboard", scoreboard(vct.backtest(START))
    tests = [vct.backtest(start, tier=tier) for tier, start in SCORED.items()]
    yield "Tiers", by_tier(tests)
    tables = track_record.between_tiers(tests[-1]).tables
    for title, table in zip(("Between tiers", "Calibration between tiers"), tables, strict=True):
        yield title, [dict(zip(table.headers, row, strict=True)) for row in table.cells]
