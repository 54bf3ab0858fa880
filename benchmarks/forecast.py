"""The walk-forward scoreboard on the snapshot, and what each layer is worth."""

from datetime import date

import numpy as np

import spikerate
from benchmarks.harness import ROOT
from spikerate.evaluate.ablation import ablation, added_in_turn, removed_singly
from spikerate.evaluate.backtest import Backtest
from spikerate.evaluate.rivals import hierarchy
from spikerate.model.layers import DEFAULT, LAYERS
from spikerate.present.answers import track_record

START = date(2025, 1, 1)
BY_PLAYER = ("bayes", "glicko2", "trueskill", "weng_lin")
BOOKMAKERS = ROOT.parent / "shared" / "data" / "samples" / "bookmakers-2026.csv"


def interval(row, low, high):
    return "" if np.isnan(row[low]) else f"{row[low]:+.4f} to {row[high]:+.4f}"


def scoreboard(test):
    """As `spikerate backtest` prints it."""
    [table] = track_record.rivals(test, test.scoreboard()).tables
    return [dict(zip(table.headers, row, strict=True)) for row in table.cells]


def bookmakers(vct, *, announced):
    test = vct.backtest(START, models="bayes", against=BOOKMAKERS, announced=announced)
    market = test.against.as_json()
    return {
        "Line-ups": "Announced" if announced else "Last known",
        "Series": market["series"],
        "Ours": f"{market['ours']:.4f} ({market['our_accuracy']:.1%})",
        "Bookmakers": f"{market['log_loss']:.4f} ({market['accuracy']:.1%})",
        "Theirs less ours, 90%": interval(market, "gap_low", "gap_high"),
        "Verdict": market["verdict"],
    }


def measure():
    vct = spikerate.load()
    yield "Scoreboard", scoreboard(vct.backtest(START))
    yield "Announced scoreboard", scoreboard(vct.backtest(START, models=BY_PLAYER, announced=True))
    if BOOKMAKERS.exists():  # The odds are not ours to publish.
        yield "Bookmakers", [bookmakers(vct, announced=flag) for flag in (False, True)]

    panel, past = vct.panel, vct.panel.before(START)
    others = (removed_singly(panel, (*DEFAULT, name))[-1] for name in LAYERS if name not in DEFAULT)
    removals = [*removed_singly(panel, DEFAULT), *others]
    added, removed = (
        ablation(panel, START, c).to_dict("records") for c in (added_in_turn(panel), removals)
    )
    rows = []
    for contrast, first, last in zip(removals, added, removed, strict=True):
        forecasts = {
            name: hierarchy(past, 0, getattr(contrast, name)) for name in ("without", "having")
        }
        before = Backtest(past, START, forecasts, np.ones(len(past.series), bool))
        gain = before.gap("without", "having", last["target"]).mean
        rows.append(
            {
                "Layer": f"`{contrast.layer}`",
                "Before 2025, removed": f"{gain:+.5f}",
                "Added in turn": f"{first['gain']:+.4f} ({interval(first, 'low', 'high')})",
                "Removed": f"{last['gain']:+.4f} ({interval(last, 'low', 'high')})",
            }
        )
    yield "Layers", rows
