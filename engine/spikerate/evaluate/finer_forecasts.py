"""The finer forecasts against what happened: series scores, round scores, overtime and vetoes.

Scrims need not stop when they are won, so their scores are not checked.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Bools, Floats
from spikerate.common.logits import averaged, likely_gaps, logistic
from spikerate.common.scoring.bootstrap import Estimate, bootstrap
from spikerate.common.scoring.calibration import wilson
from spikerate.evaluate.backtest import Backtest
from spikerate.evaluate.rivals import OURS
from spikerate.forecast.match import round_scores as rounds
from spikerate.forecast.match.habits import HABITS, Choices, habits_of
from spikerate.forecast.match.series import score_chances
from spikerate.forecast.match.veto import Veto, endings
from spikerate.results.scores import HALF

_MOST_VETOES = 300


def series_scores(test: Backtest) -> pd.DataFrame:
    """Each score of a Bo3 or Bo5, from the favourite's side: `outcome, forecast, observed, ...`."""
    gaps, series, tables = test.forecasts[OURS].gaps, test.panel.series, []
    assert gaps is not None
    wins = series[["wins1", "wins2"]].to_numpy()
    wins = np.where((gaps[0] >= 0)[:, None], wins, wins[:, ::-1])
    for best_of in (3, 5):
        rows = (
            test.scored
            & test.panel.official
            & (series["best_of"] == best_of).to_numpy()
            & (wins.max(axis=1) == best_of // 2 + 1)
        )
        chances = score_chances(
            [logistic(likely_gaps(abs(gaps[0][rows]), gaps[1][rows]))] * best_of
        )
        forecast = np.array([averaged(p) for p in chances.values()]).T
        seen = np.array([(wins[rows] == score).all(axis=1) for score in chances]).T
        tables.append(_compared([f"{won}–{lost}" for won, lost in chances], forecast, seen))
    return pd.concat(tables, ignore_index=True)


def round_scores(test: Backtest) -> pd.DataFrame:
    """Each score of a map by the loser's rounds, with overtime last. Forecast before the veto."""
    maps, gaps = test.panel.maps, test.forecasts[OURS].gaps
    assert gaps is not None
    maps = maps[
        (test.scored & test.panel.official)[maps["series"]] & maps["score1"].notna().to_numpy()
    ]
    chances = rounds.score_distribution(logistic(likely_gaps(*gaps[:, maps["series"].to_numpy()])))
    chances = averaged(np.moveaxis(chances, 1, 2))
    position = rounds.score_position(maps["score1"].to_numpy(), maps["score2"].to_numpy())
    seen = position[:, None] == np.arange(len(rounds.SCORES))
    either = [(table + table[:, ::-1])[:, : HALF + 1] for table in (chances, seen)]
    return _compared([*rounds.SCORES[:HALF], "OT"], either[0], either[1])


def _compared(outcomes: list[str], forecast: Floats, seen: Bools | Floats) -> pd.DataFrame:
    count = max(len(seen), 1)
    low, high = wilson(seen.sum(axis=0) * 1.0, np.full(len(outcomes), float(count)))
    columns = {"forecast": forecast.sum(axis=0) / count, "observed": seen.sum(axis=0) / count}
    table = pd.DataFrame({"outcome": outcomes, **columns, "low": low, "high": high, "n": len(seen)})
    return table[table["n"] > 0]


class VetoScore(NamedTuple):
    """`steps` has a row per habit. `gain` is the log loss saved per step against a uniform guess.

    `named` is the share of the maps to be played that were among the likeliest before any step, over
    the latest vetoes, and `named_by_chance` what a uniform guess would get.
    """

    steps: pd.DataFrame
    gain: Estimate
    named: float
    named_by_chance: float


def veto_score(test: Backtest) -> VetoScore | None:
    """Each ban and pick of the test period, forecast from earlier vetoes. None without any."""
    panel, habits = test.panel, habits_of(test.panel)
    scored = test.scored[habits.choices.series]
    series, team, habit, chosen, offered = Choices._make(
        column[scored] for column in habits.choices
    )
    if not len(series):
        return None
    steps = np.arange(len(series))
    liking = habits.tastes(team, panel.turns[series])[steps, habit] * offered
    ours, uniform = -np.log(liking[steps, chosen] / liking.sum(axis=1)), np.log(offered.sum(axis=1))
    favourites = liking == liking.max(axis=1, keepdims=True)
    columns = {"log_loss": ours, "uniform": uniform, "guessed": 1 / offered.sum(axis=1)}
    table = pd.DataFrame(columns | {"called": favourites[steps, chosen] / favourites.sum(axis=1)})
    table = table.groupby(np.array(HABITS)[habit]).mean().rename_axis("step").reset_index()

    named = []
    for row in np.unique(series)[-_MOST_VETOES:]:
        veto = panel.vetoes[panel.vetoes["series"].to_numpy() == row]
        pool, played = tuple(sorted(veto["map"])), set(veto["map"][veto["action"] != "ban"])
        if len(played) == 3 and len(pool) == 7:
            tastes = habits.tastes(
                panel.series[["team1", "team2"]].to_numpy()[row], panel.turns[row]
            )
            chances = np.zeros(len(panel.map_names))
            for opener in (0, 1):
                ends = endings(Veto(pool, 3, opener), tastes)
                np.add.at(chances, np.array(list(ends)), np.array(list(ends.values()))[:, None])
            named.append(len(played & set(np.argsort(-chances)[:3])) / 3)
    return VetoScore(
        table, bootstrap(uniform - ours, series), float(np.mean(named)) if named else np.nan, 3 / 7
    )
