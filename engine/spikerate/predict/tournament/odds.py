"""Playing a bracket many times. One draw of strengths holds for a whole run."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from spikerate.arrays import Floats, Ints
from spikerate.errors import SpikerateError
from spikerate.predict.forecaster import Forecaster
from spikerate.predict.series import logistic, series_chance
from spikerate.predict.tournament.bracket import Draw, Match
from spikerate.predict.tournament.file import Tournament
from spikerate.predict.tournament.state import State, merits, settle

RUNS = 100_000
MOST_RUNS = 1_000_000
_MOST_DRAWS = 1000
_MOST_CELLS = 100_000_000


def play(state: State, strengths: Floats, runs: int, seed: int) -> dict[int, Ints]:
    """The team in each slot in each run. Run r uses column `r % draws` of `strengths`."""
    rng, known = np.random.default_rng(seed), state.known
    slots: dict[int, Ints] = {slot: np.full(runs, team, np.int8) for slot, team in known.items()}
    flat, offset = (
        np.ascontiguousarray(strengths.T).ravel(),
        np.arange(runs) % strengths.shape[1] * len(strengths),
    )
    for step in state.bracket.steps:
        if isinstance(step, Match):
            luck = rng.random(runs, np.float32)  # spent even if unused, so what-ifs share the rest
            if step.winner not in known:
                one, other = (slots[side] for side in step.sides)
                won = luck < series_chance(
                    [logistic(flat[offset + one] - flat[offset + other])] * step.best_of
                )
                slots[step.winner], slots[step.loser] = (
                    np.where(won, one, other),
                    np.where(won, other, one),
                )
            continue
        pot = np.array([slots[slot] for slot in step.pot])
        merit = rng.random(pot.shape) + (
            0 if isinstance(step, Draw) else merits(step, slots, len(strengths))
        )
        merit[np.isin(pot, [known[place] for place in step.places if place in known])] = -1
        ranked = np.take_along_axis(pot, np.argsort(-merit, axis=0), axis=0)
        slots.update(
            zip([place for place in step.places if place not in known], ranked, strict=False)
        )
    return slots


@dataclass(frozen=True, eq=False)
class Odds:
    """A tournament under one forecaster. Results that are entered do not change the strengths."""

    forecaster: Forecaster
    tournament: Tournament
    runs: int = RUNS
    seed: int = 0

    @cached_property
    def teams(self) -> list[int]:
        teams = [self.forecaster.panel.find_team(name) for name in self.tournament.teams]
        if twice := [team for team in teams if teams.count(team) > 1]:
            raise SpikerateError(
                f"{self.forecaster.panel.teams[twice[0]]} is listed twice. List each team once."
            )
        return teams

    @cached_property
    def names(self) -> list[str]:
        return [self.forecaster.panel.teams[team] for team in self.teams]

    @cached_property
    def state(self) -> State:
        def position(name: str) -> int:
            if (team := self.forecaster.panel.find_team(name)) not in self.teams:
                raise SpikerateError(
                    f"{name} has a result but is not among the teams. Add it, or correct the name."
                )
            return self.teams.index(team)

        names, bracket = self.names, self.tournament.bracket()
        entries = [
            (position(one), position(other), played)
            for one, other, played in self.tournament.results
        ]
        return settle(bracket, entries, names)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Best first: `team, p_win`, its interval `low, high`, then the chance to reach each round."""
        if not 100 <= self.runs <= MOST_RUNS or self.seed < 0:
            raise SpikerateError(f"Choose 100 to {MOST_RUNS:,} runs, and a seed of 0 or more.")
        bracket, strengths = self.state.bracket, self.forecaster.strengths(self.teams)
        runs = min(self.runs, _MOST_CELLS // bracket.slots)
        strengths = strengths[:, :: -(-strengths.shape[1] // min(_MOST_DRAWS, runs // 20))]
        draws = strengths.shape[1]
        slots = play(self.state, strengths, runs := runs // draws * draws, self.seed)

        def share(places: list[int]) -> Floats:
            return np.asarray(
                sum(np.bincount(slots[p], minlength=len(self.teams)) for p in places) / runs
            )

        rounds: dict[str, list[int]] = {}
        for match in bracket.matches:
            repeated = any(
                m.round == match.round
                and m.section != match.section
                and "Group" not in m.section + match.section
                for m in bracket.matches
            )
            rounds.setdefault(
                f"{match.section} {match.round}" if repeated else match.round, []
            ).extend(match.sides)
        reach = {name: share(places) for name, places in rounds.items()}
        if len(bracket.qualified) > 1:
            reach["Qualifies"] = share(list(bracket.qualified))
        won = slots[bracket.champion].reshape(-1, draws)
        low, high = _interval(
            np.array([(won == team).mean(axis=0) for team in range(len(self.teams))]), len(won)
        )
        table = {"team": self.names, "p_win": share([bracket.champion]), "low": low, "high": high}
        return pd.DataFrame(table | reach).sort_values("p_win", ascending=False, kind="stable")


def _interval(per_draw: Floats, runs: int) -> Floats:
    """The 90% range of each team's chance over draws, less the noise of so few runs in each."""
    from scipy.special import betaincinv

    mean = per_draw.mean(axis=1)
    spread = per_draw.var(axis=1) - (per_draw * (1 - per_draw)).mean(axis=1) / (runs - 1)
    size = np.maximum(mean * (1 - mean) / np.maximum(spread, 1e-9) - 1, 1e-3)
    ends = betaincinv(mean * size, (1 - mean) * size, np.array([[0.05], [0.95]]))
    return np.asarray(np.where((mean > 0) & (mean < 1), ends, mean))
