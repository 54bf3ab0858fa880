"""The agents that teams fielded, how well their players knew them, and when patches changed them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats, Ints
from spikerate.common.cache.memory import kept
from spikerate.common.names import fold
from spikerate.results.line_ups.squads import FIVE
from spikerate.results.panel import NONE, Panel


class Fielded(NamedTuple):
    """A row of five for each team. `agents` is all NONE where the composition is not known.

    `experience` counts the earlier maps of each player on their agent, and is NaN without a name.
    """

    agents: Ints
    experience: Floats


class Compositions(NamedTuple):
    """Where to look compositions up, for some maps. Nothing is worked out until `of` is called.

    `earlier` is how many series were known before each map. `played` are the maps' rows in the
    panel. Without them this is a forecast, and each team fields its last composition on that map.
    """

    panel: Panel
    earlier: Ints | int
    played: Ints | None = None

    def of(self, teams: Ints, maps: Ints) -> Fielded:
        panel, known = self.panel, picks(self.panel)
        width = len(panel.series) + 1
        if self.played is None:
            pair = _pair(teams, maps)
            last = np.searchsorted(known.outings, pair * width + self.earlier) - 1
            side = np.where(known.outings[last] // width == pair, known.sides[last], NONE)
        else:
            side = 2 * self.played + (panel.maps["team2"].to_numpy()[self.played] == teams)
        agents, players = known.agents[side], known.players[side]
        first = _pair(players, agents) * width
        until = first + np.reshape(self.earlier, (-1, 1))
        count = np.searchsorted(known.uses, until) - np.searchsorted(known.uses, first)
        return Fielded(agents, np.where(players == NONE, np.nan, count))


class Picks(NamedTuple):
    """Every composition that is known in full, on a map that is named.

    Attributes
    ----------
    names
        The agents, in order of appearance, so that a later result never renumbers one.
    agents, players
        Row `2 * map` is team 1's five, and the next is team 2's. A last row stands for none.
    outings, sides
        Those rows, sorted by team, map and series.
    uses
        Every line that names both, sorted by player, agent and series.
    """

    names: tuple[str, ...]
    agents: Ints
    players: Ints
    outings: Ints
    sides: Ints
    uses: Ints


@kept(4)
def picks(panel: Panel) -> Picks:
    lines, width = panel.box_scores, len(panel.series) + 1
    lines = lines[lines["agent"].notna() & (lines["team"] != NONE)]
    spelling, spelt = pd.factorize(lines["agent"])
    number, _ = pd.factorize(np.array([fold(name) for name in spelt], dtype=object))
    names = tuple(spelt[np.unique(number, return_index=True)[1]])
    agent = number[spelling]
    row, series, team, player = lines[["map", "series", "team", "player"]].to_numpy(int).T

    teams = panel.maps[["team1", "team2"]].to_numpy(int).ravel()
    played, when = (panel.maps[column].to_numpy(int).repeat(2) for column in ("map", "series"))
    side = 2 * row + (teams[2 * row + 1] == team)
    whole = (np.bincount(side, minlength=len(teams)) == FIVE) & (played != NONE)
    counted = np.flatnonzero(whole[side])
    counted, sides = counted[np.argsort(side[counted], kind="stable")], np.flatnonzero(whole)
    agents, players = np.full((2, len(teams) + 1, FIVE), NONE)
    agents[sides] = agent[counted].reshape(-1, FIVE)
    players[sides] = player[counted].reshape(-1, FIVE)

    outings = (_pair(teams, played) * width + when)[sides]
    order = np.argsort(outings, kind="stable")
    return Picks(
        names,
        agents,
        players,
        outings=np.append(outings[order], np.iinfo(np.int64).max),
        sides=np.append(sides[order], NONE),
        uses=np.sort((_pair(player, agent) * width + series)[player != NONE]),
    )


def _pair(first: Ints, second: Ints) -> Ints:
    return np.asarray((first.astype(np.int64) << 20) + second)


class PatchChange(NamedTuple):
    """The first series on a patch, and the agents that have changed since the patch played before."""

    patch: str
    series: int
    agents: tuple[int, ...]


def patch_changes(panel: Panel) -> list[PatchChange]:
    """Pro play skips patches, and regions move at different times. Going back is not a change."""
    numbers = {fold(name): number for number, name in enumerate(picks(panel).names)}
    listed = [note.patch for note in panel.patch_notes]
    changes, counted = [], 0
    firsts = panel.series["patch"].dropna().drop_duplicates()
    for series, patch in zip(firsts.index.tolist(), firsts, strict=True):
        day, names = panel.day_of(series), set()
        if day and patch in listed and panel.patch_notes[at := listed.index(patch)].released <= day:
            if at < counted:
                continue
            names = {fold(a) for note in panel.patch_notes[counted : at + 1] for a in note.agents}
            counted = at + 1
        agents = tuple(sorted(numbers[name] for name in names if name in numbers))
        changes.append(PatchChange(patch, series, agents))
    return changes
