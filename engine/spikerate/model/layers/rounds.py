"""A map's score, read as rounds that were each won or lost."""

import pandas as pd

from spikerate.common.scoring.search import Knob
from spikerate.model.layers.record import Columns, Counts, Layer
from spikerate.model.likelihoods import Likelihood

ROUNDS = Likelihood("rounds", slope=Knob(0.3, 0.2), weight=Knob(0.5, 0))
"""Scores vary about twice as much as independent rounds would, so a round counts as half a trial."""


def _scores(maps: pd.DataFrame) -> list[Counts]:
    maps = maps[maps["score1"].notna()]
    return [Counts(ROUNDS, maps, maps[["score1", "score2"]].to_numpy())]


LAYER = Layer(
    "rounds",
    "The score counts, not only the winner: 13-3 says more than 13-11.",
    Columns("maps", ("score1", "score2"), "the results have no round scores"),
    likelihoods=(ROUNDS,),
    counts=_scores,
)
