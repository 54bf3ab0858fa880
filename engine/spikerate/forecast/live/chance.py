"""A match's forecast from a moment within it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats
from spikerate.common.cache.memory import kept
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.live.moment import Moment
from spikerate.forecast.live.rounds import Rounds, Score, attacks, is_over
from spikerate.forecast.match.prediction import (
    Chance,
    Live,
    Prediction,
    map_chances,
    predict_match,
    with_draws,
)
from spikerate.forecast.match.series import score_chances, series_chance
from spikerate.results.panel import NONE

_EDGES = np.sinh(np.linspace(-1.7, 1.7, 121))


class LiveMatch:
    """A series between two teams, on `maps` if the veto is over, to be asked about any moment."""

    def __init__(
        self,
        forecaster: Forecaster,
        team1: int,
        team2: int,
        maps: Sequence[int] = (),
        best_of: int = 3,
        pickers: Sequence[int] | None = None,
    ) -> None:
        self.before = predict_match(forecaster, team1, team2, maps, best_of, pickers)
        played = list(maps) or [NONE] * self.before.best_of
        self._chances = map_chances(forecaster, team1, team2, played, pickers)
        self._leans = leans(forecaster, team1, team2, played)
        self._one_map = predict_match(forecaster, team1, team2, best_of=1)
        self.at = lru_cache(maxsize=2)(self._at)
        self._means = lru_cache(maxsize=500)(lambda moment: self._series(self._chances, moment)[1])

    def _at(self, moment: Moment) -> Prediction:
        """All three models' answers. Elo and win rate go through the same model of rounds."""
        moment = moment.checked(self.before.best_of)
        scores, live = self._series(self._chances, moment)
        if not is_over(moment.round_score):
            won, lost = (self._means(moment.after(w)) for w in (True, False))
            live = replace(live, if_won=won.p_series, if_lost=lost.p_series)
            live = replace(live, map_if_won=won.p_map, map_if_lost=lost.p_map)

        def rival(chance: Chance) -> Chance:
            given = [p for p in vars(chance).values() if p is not None]
            alone = (np.full((self.before.best_of, 1), p) for p in given)
            return Chance(*(self._series(p, moment)[1].p_series for p in alone))

        now = with_draws(self.before, scores)
        return replace(
            now,
            bayes=replace(now.bayes, p=live.p_series),
            elo=rival(self._one_map.elo),
            win_rate=rival(self._one_map.win_rate),
            live=live,
        )

    def so_far(self, moments: Sequence[Moment]) -> pd.DataFrame:
        """The hierarchy's `p_map` and `p_series` at each moment, with its `map` and `score`."""
        found = [self._means(moment.checked(self.before.best_of)) for moment in moments]
        rows = [
            (sum(each.won) + 1, "{}–{}".format(*each.round_score), each.p_map, each.p_series)
            for each in found
        ]
        return pd.DataFrame(rows, columns=["map", "score", "p_map", "p_series"])

    def _series(self, chances: Floats, moment: Moment) -> tuple[dict[Score, Floats], Live]:
        """Draws of each final score's chance, and the means.

        The draws are weighed by the maps that are over, and by the one in play as far as it is
        decided. Rounds say no more about strength than that.
        """
        number = sum(moment.won)
        weights, p = _weights(chances[:number], moment.won[0]), chances[number]
        on_map, next_round = within_map(p, self._leans[number], moment)
        p_map, start = (float(np.average(each, weights=weights)) for each in (on_map, p))
        ends = {}
        for (won, lost), share, fit in (((1, 0), on_map, p), ((0, 1), 1 - on_map, 1 - p)):
            score = moment.won[0] + won, moment.won[1] + lost
            ends[won] = score_chances(list(chances), score), share, weights * fit
        p_series = sum(
            (p_map if won else 1 - p_map) * np.average(series_chance(scores), weights=fit)
            for won, (scores, _, fit) in ends.items()
        )
        weights = weights * (p_map * p / start + (1 - p_map) * (1 - p) / (1 - start))
        steps = (np.arange(len(p)) + 0.5) / len(p)
        kept = np.searchsorted(weights.cumsum() / weights.sum(), steps)
        finals = {
            score: np.asarray(sum(share * each.get(score, 0) for each, share, _ in ends.values()))
            for score in self.before.scores
            if score[0] >= moment.won[0] and score[1] >= moment.won[1]
        }
        p_round = None if is_over(moment.round_score) else float(next_round[kept].mean())
        live = Live(moment.won, moment.round_score, float(p_series), p_map, p_round)
        return {score: draws[kept] for score, draws in finals.items()}, live


def _weights(chances: Floats, wins: int) -> Floats:
    """Each draw's chance that team 1 won that many of these maps, in any order."""
    maps = np.arange(len(chances))
    orders = (np.isin(maps, won)[:, None] for won in combinations(maps, wins))
    return np.asarray(sum(np.where(won, chances, 1 - chances).prod(axis=0) for won in orders))


def leans(forecaster: Forecaster, team1: int, team2: int, maps: Sequence[int]) -> Floats:
    """On each map, half of what team 1 gains in a round's log odds by attacking, not defending."""
    if not forecaster.rates_sides:
        return np.zeros(len(maps))
    attack, defence = forecaster.side_gaps(team1, team2, maps)
    gain = forecaster.draws.of(attack - defence).mean(axis=1, dtype=float)
    return np.asarray(gain * forecaster.draws.settings["rounds.slope"] / 2)


def within_map(chances: Floats, lean: float, moment: Moment) -> tuple[Floats, Floats]:
    """For each chance that team 1 had before the map: its chance now, and of the next round."""
    score = moment.round_score
    if is_over(score):
        return np.full_like(chances, score[0] > score[1]), np.zeros_like(chances)
    sides = [True, False] if moment.attacking is None else [moment.attacking]
    found = []
    for attacking in sides:
        rounds = _rounds(lean * attacks(sum(score)) * (1 if attacking else -1))
        start, history = rounds.value((0, 0))[0, 0, 0], rounds.history(score, moment.latest)
        now = (
            (ask(score) * history).sum(axis=(0, 1, 2)) for ask in (rounds.value, rounds.next_round)
        )
        found.append([np.interp(chances, start, each) for each in now])
    on_map, next_round = np.mean(found, axis=0)
    return on_map, next_round


@kept(10)
def _rounds(lean: float) -> Rounds:
    return Rounds(_EDGES, lean)
