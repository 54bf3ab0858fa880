"""Fit what carries over between rounds on early 2026, and score it on the maps that came later.

`python -m benchmarks.carry_over` writes the fit into the package. The rounds are not ours to publish.
"""

import json

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit

import spikerate
from benchmarks.harness import ROOT
from spikerate.common.scoring.bootstrap import bootstrap
from spikerate.common.scoring.calibration import calibration_slope, expected_calibration_error
from spikerate.forecast.live.chance import leans
from spikerate.forecast.live.rounds import (
    CARRY_OVER,
    FITTED,
    Rounds,
    attacks,
    carry_over_row,
    edges_for,
)

ROUNDS = ROOT.parent / "shared" / "data" / "samples" / "rounds-2026.csv"
TESTED_FROM = "2026-05-01"
# In round 2 the last round was the pistol round, and in round 3 the one before it was.
FREE = np.array([[1, 0, 0], [1, 1, 0], [1, 1, 1], [0, 1, 1]], dtype=bool)


def read():
    """Each map, with its walk-forward chance and its lean as known at the start of its month."""
    vct, maps = spikerate.load(), pd.read_csv(ROUNDS, dtype=str)
    played = vct.panel.maps.assign(
        p=vct.backtest("2026-01-01", models="bayes").forecasts["bayes"].p_played,
        series_id=vct.panel.series["series_id"].to_numpy()[vct.panel.maps["series"]],
        name=np.array(vct.panel.map_names)[vct.panel.maps["map"]],
    )
    maps = maps.rename(columns={"map": "name"}).merge(played, on=["series_id", "name"])
    maps["lean"] = [
        leans(vct.forecaster(as_of=f"{row.date[:7]}-01"), row.team1, row.team2, [row.map])[0]
        * (1 if row.first_attacker == "1" else -1)
        for row in maps.itertuples()
    ]
    return maps


def rounds_of(maps):
    """A row for the start of each round: the score, and who won the rounds that carry over."""
    rows = []
    for number, winners in enumerate(maps["round_winners"]):
        won = [int(winner == "1") for winner in winners]
        for n, result in enumerate(won):
            pistol = won[n - n % 12] if n % 12 else 0
            score = sum(won[:n]), n - sum(won[:n])
            rows.append((number, n, score, pistol, *[0, 0, *won[:n]][:-3:-1], result))
    return pd.DataFrame(rows, columns=["map", "played", "score", "pistol", "last", "before", "won"])


def fit(maps):
    """Logistic regression, in turns with solving for the edges that give the chances before the map."""
    rounds, carry_over = rounds_of(maps), np.zeros_like(CARRY_OVER)
    signs = 2 * rounds[["pistol", "last", "before"]].to_numpy() - 1
    row = np.array([carry_over_row(played) for played in rounds["played"]])
    x = ((row[:, None] == np.arange(len(FREE)))[:, :, None] * signs[:, None])[:, FREE]
    y, lean = 2 * rounds["won"].to_numpy() - 1, maps["lean"].to_numpy()
    for _ in range(4):
        edges = edges_for(maps["p"].to_numpy(), lean, carry_over)
        given = (
            edges[rounds["map"]] + lean[rounds["map"]] * rounds["played"].map(attacks).to_numpy()
        )

        def loss(weights, given=given):
            odds = y * (given + x @ weights)
            return -log_expit(odds).sum(), -(y * expit(-odds)) @ x

        carry_over[FREE] = minimize(loss, carry_over[FREE], jac=True).x
    return carry_over


def chances(maps, rounds, carry_over, *, score_only=False):
    lean = maps["lean"].to_numpy()
    model = Rounds(edges_for(maps["p"].to_numpy(), lean, carry_over), lean, carry_over)
    found = np.empty(len(rounds))
    for score, at in rounds.groupby("score"):
        value = model.value(score)
        if score_only:
            found[at.index] = (value * model.history(score)).sum(axis=(0, 1, 2))[at["map"]]
        else:
            found[at.index] = value[at["pistol"], at["last"], at["before"], at["map"]]
    return found


def forecasts(maps, carry_over):
    """By round: each model's chance of the map, whether team 1 won it, and the series."""
    maps = maps.reset_index(drop=True)
    rounds = rounds_of(maps)
    return pd.DataFrame(
        {
            "With carry-over": chances(maps, rounds, carry_over),
            "The same, told only the score": chances(maps, rounds, carry_over, score_only=True),
            "Independent rounds": chances(maps, rounds, 0 * carry_over),
            **{name: maps[name].to_numpy()[rounds["map"]] for name in ("won", "series")},
        }
    )


def scored(what, table):
    given = table.iloc[:, :3].where(table["won"], 1 - table.iloc[:, :3], axis=0)
    ours, _, peer = -np.log(given.to_numpy().T)
    gap = bootstrap(ours - peer, table["series"].to_numpy())
    return {
        "Fit": what,
        "Rounds": f"{len(table):,}",
        "With carry-over": f"{ours.mean():.4f}",
        "Independent rounds": f"{peer.mean():.4f}",
        "Gap, 90%": f"{gap.low:+.4f} to {gap.high:+.4f}",
    }


def measure():
    if not ROUNDS.exists():
        return
    maps = read()
    month = maps["date"].str[:7]
    later = forecasts(maps[maps["date"] >= TESTED_FROM], CARRY_OVER)
    monthly = [
        forecasts(maps[month == each], fit(maps[month < each].reset_index(drop=True)))
        for each in sorted(set(month))[1:]
    ]
    yield (
        "Live",
        [
            scored("Fitted to April, scored on May and June", later),
            scored(
                "Refitted each month, scored on February to June",
                pd.concat(monthly, ignore_index=True),
            ),
        ],
    )
    won = later["won"].to_numpy()
    models = {name: later[name].to_numpy() for name in later.columns[:3]}
    yield (
        "Live calibration",
        [
            {
                "Model": name,
                "Log loss": f"{-np.log(np.where(won, p, 1 - p)).mean():.4f}",
                "Calibration slope": f"{calibration_slope(p, won):.2f}",
                "Mean calibration error": f"{expected_calibration_error(p, won):.1%}",
            }
            for name, p in models.items()
        ],
    )


if __name__ == "__main__":
    fitted = fit(read().query("date < @TESTED_FROM").reset_index(drop=True)).round(3).tolist()
    lines = (
        f'  "{name}": {json.dumps(row)}'
        for name, row in zip(["2", "3", "4", "later"], fitted, strict=True)
    )
    FITTED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
