"""The tiers that each team and player has played in, and when they crossed between them."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats, Ints
from spikerate.common.cache.memory import kept
from spikerate.results.panel import NONE, Panel


class Spells(NamedTuple):
    """Unbroken stays in one tier, sorted by `owner * width + series`. The last entry means none.

    Attributes
    ----------
    began, left
        The time of the spell's first series, and of the owner's last one before it, if any.
    brought
        The share of the owner's past that each tier held at the time `left`.
    fresh
        The share in which the owner was new to each tier at the time `began`.
    memory
        The years in which the past fades by a factor of e.
    """

    width: int
    key: Ints
    tier: Ints
    began: Floats
    left: Floats
    brought: Floats
    fresh: Floats
    memory: float

    @property
    def tiers(self) -> int:
        return int(self.brought.shape[1])

    def at(self, owner: Ints, known: Ints) -> Ints:
        """Each owner's spell after the first `known` series, or -1 if they have yet to play."""
        found = np.searchsorted(self.key, owner * self.width + known) - 1
        return np.where((self.key[found] // self.width == owner) & (owner != NONE), found, -1)

    def lasting(self, since: Floats, now: Floats) -> Floats:
        return np.asarray(np.exp(-np.maximum(now - since, 0) / self.memory))

    def shares(self, spell: Ints, now: Floats) -> Floats:
        """How much of the past each tier holds, along the last axis. Recent time counts most."""
        lasts = self.lasting(self.left[spell], now)[..., None]
        current = np.eye(self.tiers)[self.tier[spell]]
        return np.asarray(current + lasts * (self.brought[spell] - current))

    def starts(self, spell: Ints, now: Floats) -> Floats:
        """How new the owner is to each tier, along the last axis. That wears off too.

        One who crosses is new by as much of their past as has faded since they last played. So a
        team that comes back after years starts as one with no record does.
        """
        return self.fresh[spell] * self.lasting(self.began[spell], now)[..., None]


@kept(4)
def spells(panel: Panel, team_memory: float, player_memory: float) -> tuple[Spells, Spells]:
    """The teams' and the players'. A player who is first seen shares the past of their team."""
    entries = panel.entries
    teams = _spells(panel, entries.rename(columns={"team": "owner"}), team_memory)
    lines = panel.box_scores.loc[panel.box_scores["player"] != NONE, ["series", "team", "player"]]
    played = lines.drop_duplicates().merge(entries, on=["series", "team"])
    return teams, _spells(panel, played.rename(columns={"player": "owner"}), player_memory, teams)


def _spells(
    panel: Panel, played: pd.DataFrame, memory: float, teams: Spells | None = None
) -> Spells:
    played = played.sort_values(["owner", "series"])
    played["before"] = played.groupby("owner")["series"].shift().fillna(played["series"])
    played = played[played[["owner", "tier"]].diff().ne(0).any(axis=1)]
    owner, series, tier, before = played[["owner", "series", "tier", "before"]].to_numpy(int).T
    width, began, left = len(panel.series) + 1, panel.years[series], panel.years[before]
    brought = np.eye(len(panel.tiers))[np.append(tier, 0)]
    fresh = brought.copy()
    if teams:
        brought[:-1] = teams.shares(teams.at(played["team"].to_numpy(), series + 1), began)
    key = np.append(owner * width + series, np.iinfo(np.int64).max)
    found = Spells(
        width,
        key,
        np.append(tier, 0),
        np.append(began, 0),
        np.append(left, 0),
        brought,
        fresh,
        memory,
    )
    earlier = played.groupby("owner").cumcount().to_numpy()
    for count in range(1, earlier.max(initial=0) + 1):
        later = np.flatnonzero(earlier == count)
        brought[later] = found.shares(later - 1, left[later])
        fresh[later] *= 1 - found.lasting(left[later], began[later])[:, None]
        fresh[later] += found.starts(later - 1, began[later])
    return found
