"""What the gap between two sets of forecasts amounts to."""

from typing import Any, NamedTuple

import numpy as np

from spikerate.common.errors import Problem
from spikerate.common.scoring.bootstrap import Estimate
from spikerate.common.scoring.metrics import Calls
from spikerate.common.words import counted


def verdict(gap: Estimate) -> str:
    """What a rival's extra log loss amounts to."""
    return "within noise" if gap.within_noise else "worse" if gap.mean > 0 else "better"


class Against(NamedTuple):
    """Their calls and ours, on the series that both forecast. `gap` is their log loss less ours."""

    theirs: Calls
    ours: Calls
    gap: Estimate
    problems: list[Problem]

    @property
    def summary(self) -> str:
        theirs, ours, (_, low, high) = self.theirs.losses.mean(), self.ours.losses.mean(), self.gap
        if np.isnan(low):
            judged = "That is too few to say which is better."
        else:
            standing = {"worse": "Ours were better", "better": "The file's were better"}
            judged = standing.get(verdict(self.gap), "The gap is within noise")
            judged += f": theirs less ours is {low:+.4f} to {high:+.4f}, as a 90% interval."
        return (
            f"On {counted(len(self.ours.p), 'series')}, the file's chances have a log loss of {theirs:.4f} "
            f"and ours have {ours:.4f}. {judged}"
        )

    def as_json(self) -> dict[str, Any]:
        theirs, ours = self.theirs.scores, self.ours.scores
        return {
            "series": theirs.n,
            "log_loss": theirs.log_loss,
            "ours": ours.log_loss,
            "accuracy": theirs.accuracy,
            "our_accuracy": ours.accuracy,
            "gap": self.gap.mean,
            "gap_low": self.gap.low,
            "gap_high": self.gap.high,
            "verdict": verdict(self.gap),
            "problems": [str(problem) for problem in self.problems],
        }
