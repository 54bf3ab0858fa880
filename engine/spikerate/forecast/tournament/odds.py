"""Playing a bracket many times. One draw of strengths holds for a whole run."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats, Ints
from spikerate.common.errors import SpikerateError
from spikerate.common.logits import logistic
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.series import series_chance
from spikerate.forecast.tournament.bracket import Bracket, Draw, Match
from spikerate.forecast.tournament.file import Tournament
from spikerate.forecast.tournament.state import State, merits, settle

RUNS = 100_000
MOST_RUNS = 1_000_000
_MOST_DRAWS = 1000
_MOST_CELLS = 100_000_000


def play(state: State, strengths: Floats, runs: int, seed: int) -> dict[int, Ints]:
    """The team in each slot in each run. Run r uses column `r % draws` of `strengths`."""
    rng, known = np.random.default_rng(seed), state.known
    slots: dict[int, Ints] = {slot: np.full(runs, team, np.int8) for slot, team in known.items()}
    flat = np.ascontiguousarray(strengths.T).ravel()
    offset = np.arange(runs) % strengths.shape[1] * len(strengths)
    for step in state.bracket.steps:
        if isinstance(step, Match):
            luck = rng.random(runs, np.float32)  # spent even if unused, so what-ifs share the rest
            if step.winner not in known:
                one, other = (slots[side] for side in step.sides)
                on_a_map = logistic(flat[offset + one] - flat[offset + other])
                won = luck < series_chance([on_a_map] * step.best_of)
                slots[step.winner] = np.where(won, one, other)
                slots[step.loser] = np.where(won, other, one)
            continue
        pot = np.array([slots[slot] for slot in step.pot])
        merit = rng.random(pot.shape)
        if not isinstance(step, Draw):
            merit += merits(step, slots, len(strengths))
        merit[np.isin(pot, [known[place] for place in step.places if place in known])] = -1
        ranked = np.take_along_axis(pot, np.argsort(-merit, axis=0), axis=0)
        free = [place for place in step.places if place not in known]
        slots.update(zip(free, ranked, strict=False))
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
    def _plan(self) -> tuple[Floats, int]:
        """The draws of strengths to use, and how many runs each gets. A huge bracket gets fewer."""
        if not 100 <= self.runs <= MOST_RUNS or self.seed < 0:
            raise SpikerateError(f"Choose 100 to {MOST_RUNS:,} runs, and a seed of 0 or more.")
        runs = min(self.runs, _MOST_CELLS // self.state.bracket.slots)
        strengths, draws = self.forecaster.strengths(self.teams), min(_MOST_DRAWS, runs // 20)
        spread = np.linspace(0, strengths.shape[1], draws, endpoint=False).astype(int)
        return strengths[:, spread], runs // draws

    @property
    def played(self) -> int:
        """How many runs are really made."""
        strengths, each = self._plan
        return int(strengths.shape[1]) * each

    @cached_property
    def table(self) -> pd.DataFrame:
        """Best first: `team, p_win`, its interval `low, high`, then the chance to reach each round."""
        (strengths, each), bracket, count = self._plan, self.state.bracket, len(self.teams)
        slots = play(self.state, strengths, self.played, self.seed)

        def share(places: list[int]) -> Floats:
            seen = sum(np.bincount(slots[place], minlength=count) for place in places)
            return np.asarray(seen / self.played)

        won = slots[bracket.champion].reshape(each, -1)
        low, high = _interval(np.array([(won == team).mean(axis=0) for team in range(count)]), each)
        table = {"team": self.names, "p_win": share([bracket.champion]), "low": low, "high": high}
        reach = {name: share(places) for name, places in _rounds(bracket).items()}
        return pd.DataFrame(table | reach).sort_values("p_win", ascending=False, kind="stable")


def _rounds(bracket: Bracket) -> dict[str, list[int]]:
    """The slots of each round. Groups share their rounds, and other stages are named apart."""
    stages: dict[str, set[str]] = defaultdict(set)
    for match in bracket.matches:
        if "Group" not in match.section:
            stages[match.round].add(match.section)
    rounds: dict[str, list[int]] = defaultdict(list)
    for match in bracket.matches:
        repeated = len(stages[match.round]) > 1 and match.section in stages[match.round]
        rounds[f"{match.section} {match.round}" if repeated else match.round] += match.sides
    if len(bracket.qualified) > 1:
        rounds["Qualifies"] = list(bracket.qualified)
    return rounds


def _interval(per_draw: Floats, runs: int) -> Floats:
    """The 90% range of each team's chance over draws, less the noise of so few runs in each."""
    from scipy.special import betaincinv

    mean = per_draw.mean(axis=1)
    spread = per_draw.var(axis=1) - (per_draw * (1 - per_draw)).mean(axis=1) / (runs - 1)
    size = np.maximum(mean * (1 - mean) / np.maximum(spread, 1e-9) - 1, 1e-3)
    ends = betaincinv(mean * size, (1 - mean) * size, np.array([[0.05], [0.95]]))
    return np.asarray(np.where((mean > 0) & (mean < 1), ends, mean))
