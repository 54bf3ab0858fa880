"""Score a model of your own beside spikerate's, and try another prior. Run it or paste it in a notebook."""

import pandas as pd

import spikerate


def recent_form(past: pd.DataFrame, matches: pd.DataFrame) -> list[float]:
    """Favour the team that won more of its last 30 maps."""

    def strength(team: str) -> float:
        maps = past[(past["team1"] == team) | (past["team2"] == team)].tail(30)
        wins = (maps["won"] == (maps["team1"] == team)).sum()
        return (wins + 10) / (len(maps) - wins + 10)

    pairs = zip(matches["team1"].map(strength), matches["team2"].map(strength), strict=True)
    return [ours / (ours + theirs) for ours, theirs in pairs]


vct = spikerate.load("vct")
test = vct.backtest("2026-07-01", models={"recent form": recent_form})
print(test.scoreboard()[["log_loss", "gap_low", "gap_high", "verdict"]])

forecasts = test.table().query("model == 'recent form'")
right = (forecasts["p_series"] > 0.5) == (forecasts["won"] == 1)
print(right.groupby(forecasts["event"]).mean())

steadier = vct.with_priors({"player.drift": 0.1})
for dataset in (vct, steadier):
    print(f"{dataset.predict('FNATIC', 'NRG').bayes.p:.1%}")
