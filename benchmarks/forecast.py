"""The walk-forward scoreboard on the snapshot, and what each layer is worth."""

from datetime import date

import numpy as np

import spikerate
from benchmarks.harness import ROOT, target
from spikerate.evaluate.ablation import ablation, added_in_turn, removed_singly
from spikerate.evaluate.backtest import Backtest
from spikerate.evaluate.rivals import LABELS, hierarchy
from spikerate.model.layers import DEFAULT, LAYERS

START = date(2025, 1, 1)
BY_PLAYER = ("bayes", "glicko2", "trueskill", "weng_lin")
BOOKMAKERS = ROOT.parent / "shared" / "data" / "samples" / "bookmakers-2026.csv"


def interval(row, low, high):
    return "" if np.isnan(row[low]) else f"{row[low]:+.4f} to {row[high]:+.4f}"


def scoreboard(models):
    return [
        {
            "Model": LABELS[name],
            "Series": f"{row['series_log_loss']:.4f}",
            "Map": f"{row['map_log_loss']:.4f}",
            "Accuracy": f"{row['accuracy']:.1%}",
            "Gap to ours, 90%": interval(row, "gap_low", "gap_high"),
            "Verdict": "" if name == "bayes" else row["verdict"],
        }
        for name, row in models.items()
    ]


def announced(vct):
    """The models that rate players, told who started map 1. The peer is the best of the rivals."""
    odds = BOOKMAKERS if BOOKMAKERS.exists() else None
    test = vct.backtest(START, models=BY_PLAYER, against=odds, announced=True)
    models = test.as_json()["models"]
    ours, *rivals = (models[name]["series_log_loss"] for name in BY_PLAYER)
    rows = [
        target(what, f"{ours:.4f}", f"{min(rivals):.4f}", str(goal), ours <= goal)
        for what, goal in (("Series log loss", 0.641), ("Series log loss, the aim", 0.635))
    ]
    if odds:
        market = test.against.as_json()
        ours, theirs = market["ours"], market["log_loss"]
        peer = f"{theirs:.4f} (less ours: {interval(market, 'gap_low', 'gap_high')})"
        what = f"The {market['series']} series that bookmakers priced"
        rows.append(target(what, f"{ours:.4f}", peer, "no worse", ours <= theirs))
    yield "Announced five", rows
    yield "Announced scoreboard", scoreboard(models)


def measure():
    vct = spikerate.load()
    models = vct.backtest(START).as_json()["models"]
    ours, rival = models["bayes"], models["margin_elo"]
    goals = (
        ("Series log loss", "series_log_loss", "0.646", lambda x: x <= 0.646),
        ("Series log loss, the aim", "series_log_loss", "0.635", lambda x: x <= 0.635),
        ("Map log loss", "map_log_loss", "0.673", lambda x: x <= 0.673),
        ("Calibration slope", "calibration_slope", "0.9 to 1.1", lambda x: 0.9 <= x <= 1.1),
    )
    yield (
        "Forecast",
        [
            target(what, f"{ours[key]:.4f}", f"{rival[key]:.4f}", goal, met(ours[key]))
            for what, key, goal, met in goals
        ],
    )
    yield "Scoreboard", scoreboard(models)
    yield from announced(vct)

    if BOOKMAKERS.exists():  # The odds are not ours to publish.
        market = vct.backtest(START, models="bayes", against=BOOKMAKERS).against.as_json()
        yield (
            "Bookmakers",
            [
                {
                    "Series": market["series"],
                    "Ours": f"{market['ours']:.4f} ({market['our_accuracy']:.1%})",
                    "Bookmakers": f"{market['log_loss']:.4f} ({market['accuracy']:.1%})",
                    "Theirs less ours, 90%": interval(market, "gap_low", "gap_high"),
                    "Verdict": market["verdict"],
                }
            ],
        )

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
