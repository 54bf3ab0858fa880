"""Whether a sampler's chains mixed, what the results taught it, and what it would replay."""

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats, Ints
from spikerate.present.charts.basic import NO_AXIS, PERCENT, bars, density, dots, line, whiskers
from spikerate.present.charts.frame import BLUE, GREY, ORANGE, PALETTE, Chart, faded, rule

_RANK_BINS = 20
_MOST_POINTS = 400


def trace(title: str, chains: Floats) -> Chart:
    """Each row of `chains` as a line, thinned so that all four can be seen."""
    step = -(-chains.shape[1] // _MOST_POINTS)
    draws, shown = range(0, chains.shape[1], step), chains[:, ::step].astype(float).round(4)
    lines = [
        line(
            f"Chain {number + 1}", PALETTE[number], draws, chain, 1, opacity=0.65, hoverinfo="skip"
        )
        for number, chain in enumerate(shown)
    ]
    return Chart(title, lines, {"title": f"Draw, one in {step} shown" if step > 1 else "Draw"})


def ranks(title: str, chains: Floats) -> Chart:
    """A histogram for each chain of its draws' ranks among all. Chains that agree are flat."""
    places = chains.ravel().argsort().argsort().reshape(chains.shape) * _RANK_BINS // chains.size
    counts = np.array([np.bincount(chain, minlength=_RANK_BINS) for chain in places])
    unit, rows = 1.2 * counts.max(), list(reversed(range(len(chains))))
    middles = (np.arange(_RANK_BINS) + 0.5) / _RANK_BINS
    traces = [
        bars("", faded(colour, 0.7), middles, own / unit, base=row, hoverinfo="skip")
        for colour, own, row in zip(PALETTE, counts, rows, strict=False)
    ]
    names = [f"Chain {n + 1}" for n in range(len(rows))]
    x = PERCENT | {"title": "Rank among all draws"}
    y = {"ticktext": names, "tickvals": [row + 0.4 for row in rows], "showgrid": False}
    even = [rule("y", row + float(counts.mean() / unit)) for row in rows]
    return Chart(title, traces, x, y, 269, {"barmode": "overlay", "bargap": 0.08, "shapes": even})


def prior_and_posterior(title: str, prior: Floats, posterior: Floats) -> Chart:
    curves = [
        density(prior, "Prior", GREY, beside=posterior),
        density(posterior, "Posterior", BLUE, beside=prior),
    ]
    return Chart(title, curves, {}, NO_AXIS, 110)


def replayed_scores(title: str, table: pd.DataFrame) -> Chart:
    """Each `outcome`'s replicated `mean`, from `low` to `high`, beside the share `observed`."""
    outcomes, reach = table["outcome"], whiskers(table, "mean", BLUE, 1.5)
    traces = [
        bars("Replayed", faded(BLUE, 0.5), outcomes, table["mean"], hoverinfo="y", error_y=reach),
        dots("Seen", {"color": ORANGE, "size": 8}, outcomes, table["observed"], hoverinfo="y"),
    ]
    x = {"type": "category", "title": "The loser's rounds", "tickangle": 0}
    return Chart(title, traces, x, PERCENT, 200)


def replayed_count(title: str, replicated: Ints, observed: int, what: str) -> Chart:
    """How often each count came up in the replications, and a line at the real one."""
    values, times = np.unique(replicated, return_counts=True)
    shares = times / times.sum()
    seen = line("Seen", ORANGE, [observed] * 2, [0, shares.max()], 3, hoverinfo="x")
    replayed = bars("Replayed", faded(BLUE, 0.5), values, shares, hoverinfo="x+y")
    return Chart(title, [replayed, seen], {"title": what}, PERCENT, 200)
