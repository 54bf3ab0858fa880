"""Which maps each team tends to ban and pick, from its recent vetoes.

A team's taste for a map is how often it chose it, over how often chance alone would have. Old vetoes
fade, and a short record leans on the league's. Each habit tells of the others too: a team
seldom picks what it likes to ban. The constants were chosen on vetoes before 2025.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Bools, Floats, Ints
from spikerate.common.cache.memory import kept
from spikerate.results.panel import NONE, Panel

FIRST_BAN, LATER_BAN, PICK = range(3)
HABITS = ("First ban", "Later ban", "Pick")

_TEAM_MEMORY, _LEAGUE_MEMORY = 0.75, 0.97
_TEAM_DOUBT, _LEAGUE_DOUBT = 0.4, 1.0
# A row has the powers of the three ratios that make one habit's taste: a conditional logit, fitted
# to the vetoes of 2023. First bans are more settled than their ratio says, and the rest less.
_POWERS = np.array([[1.38, 0.25, -0.12], [0.23, 0.55, -0.16], [-0.26, -0.38, 0.65]])


class Choices(NamedTuple):
    """Every ban and pick of every whole veto. `offered` marks the maps that were still there."""

    series: Ints
    team: Ints
    habit: Ints
    map: Ints
    offered: Bools


class Habits(NamedTuple):
    """Running tallies by (habit, map) of maps chosen and of chance's share, after each veto.

    A team's are sorted by `team * width + series`, the league's by series. Both end with zeros.
    """

    choices: Choices
    width: int
    team_keys: Ints
    team_tallies: Floats
    league_keys: Ints
    league_tallies: Floats

    def tastes(self, teams: Ints, earlier: Ints | int) -> Floats:
        """Shape (teams, habits, maps), from the first `earlier` series. 1 is indifference."""
        league = self.league_tallies[np.searchsorted(self.league_keys, earlier) - 1]
        usual = (league[..., 0] + _LEAGUE_DOUBT) / (league[..., 1] + _LEAGUE_DOUBT)
        found = np.searchsorted(self.team_keys, teams * self.width + earlier) - 1
        own = self.team_tallies[np.where(self.team_keys[found] // self.width == teams, found, -1)]
        ratios = (own[..., 0] + _TEAM_DOUBT * usual) / (own[..., 1] + _TEAM_DOUBT)
        return np.asarray(np.exp(_POWERS @ np.log(ratios)))


@kept(4)
def habits_of(panel: Panel) -> Habits:
    choices, width = _choices(panel), len(panel.series) + 1
    chosen = np.arange(len(panel.map_names)) == choices.map[:, None]
    shares = np.stack(
        [chosen, choices.offered / choices.offered.sum(axis=1, keepdims=True)], axis=-1
    )

    def running(keys: Ints, owners: int, memory: float) -> tuple[Ints, Floats]:
        distinct, row = np.unique(keys, return_inverse=True)
        tallies = np.zeros((len(distinct) + 1, len(HABITS), *shares.shape[1:]))
        np.add.at(tallies, (row, choices.habit), shares)
        for i in np.flatnonzero(np.diff(distinct // width) == 0) + 1:
            tallies[i] += memory * tallies[i - 1]
        return np.append(distinct, owners * width), tallies

    by_team = running(choices.team * width + choices.series, len(panel.teams), _TEAM_MEMORY)
    return Habits(choices, width, *by_team, *running(choices.series, 1, _LEAGUE_MEMORY))


def habit_table(panel: Panel, team: int) -> pd.DataFrame:
    """For each map of the pool, the chance of being each of the team's `HABITS` if all are open."""
    pool = list(panel.map_pool)
    tastes = habits_of(panel).tastes(np.array([team]), len(panel.series))[0][:, pool]
    table = pd.DataFrame((tastes / tastes.sum(axis=1, keepdims=True)).T, columns=list(HABITS))
    return table.assign(map=[panel.map_names[number] for number in pool])


def _choices(panel: Panel) -> Choices:
    """Vetoes that repeat a map, or that list only the picks, are left out."""
    by_series = panel.vetoes.assign(ban=panel.vetoes["action"] == "ban").groupby("series")
    sound = by_series["map"].transform("nunique") == by_series["map"].transform("size")
    steps = panel.vetoes[sound & by_series["ban"].transform("any")]
    series, team, number = steps[["series", "team", "map"]].to_numpy(int).T
    named = (np.arange(len(panel.map_names)) == number[:, None]).cumsum(axis=0)
    at_end = named[np.searchsorted(series, series, "right") - 1]
    offered = (at_end > named) | (np.arange(len(panel.map_names)) == number[:, None])
    later = steps.duplicated(["series", "team", "action"]).to_numpy()
    habit = np.where(steps["action"] == "pick", PICK, np.where(later, LATER_BAN, FIRST_BAN))
    made = team != NONE
    return Choices(series[made], team[made], habit[made], number[made], offered[made])
