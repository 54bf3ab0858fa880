"""Teams and regions, best first.

`mean, low, high` are map logits above the average active team. `chance, chance_low, chance_high`
are the same rating as fans see it: the chance of winning a map against that team.
"""

from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Floats, Ints
from spikerate.common.logits import logistic
from spikerate.common.words import listed
from spikerate.forecast.forecaster import Forecaster, Interval
from spikerate.model.effects import Sums
from spikerate.model.layers.region import REGION
from spikerate.results.panel import NONE

_MOST_REGIONS = 8


def as_chances(ratings: Floats) -> dict[str, Floats]:
    """Draws of ratings as `chance, chance_low, chance_high`, summarised along the last axis."""
    return Interval.of(logistic(ratings)).named("chance")


def as_gains(effects: Floats) -> dict[str, Floats]:
    """Draws of effects as `adds, adds_low, adds_high`: what each adds to an even chance of a map."""
    return Interval.of(logistic(effects) - 0.5).named("adds")


def rank_range(ratings: Floats) -> Ints:
    """The ends of a 90% interval of each row's rank among the rows, with shape (2, rows)."""
    ranks = np.empty(ratings.shape, dtype=np.int32)
    np.put_along_axis(ranks, np.argsort(-ratings, axis=0), np.arange(len(ranks))[:, None] + 1, 0)
    return np.asarray(np.quantile(ranks, [0.05, 0.95], axis=1, method="nearest"))


def active_ranks(forecaster: Forecaster) -> pd.DataFrame:
    """Each active team's `chance` and its `rank` by that, indexed by its number."""
    teams = forecaster.active
    chance = pd.Series(logistic(forecaster.ratings(teams)).mean(axis=1, dtype=float), teams)
    rank = chance.rank(method="first", ascending=False).astype("Int64")
    return pd.DataFrame({"chance": chance, "rank": rank})


def team_ratings(forecaster: Forecaster) -> pd.DataFrame:
    """One row per team that is active or has played, indexed by its number.

    `rank_low` and `rank_high` bound a 90% interval of its rank among the teams listed.
    """
    panel = forecaster.panel
    standing = panel.standing[panel.standing["named"]]
    standing = standing[standing["active"] | (standing["maps"] > 0)]
    ratings = forecaster.ratings(standing.index)
    rank_low, rank_high = rank_range(ratings)
    table = standing.assign(
        team=[panel.teams[team] for team in standing.index],
        region=np.array([panel.region_name(region) for region in standing["region"]]),
        sd=ratings.std(axis=1, dtype=float),
        rank_low=rank_low,
        rank_high=rank_high,
        **Interval.of(ratings)._asdict(),
        **as_chances(ratings),
    )
    table = table.rename_axis(None).sort_values("mean", ascending=False, kind="stable")
    first = ["rank", "team", "region", "mean", "low", "high", "sd", "rank_low", "rank_high"]
    last = ["maps", "last_played", "active", "chance", "chance_low", "chance_high"]
    return table.assign(rank=range(1, len(table) + 1))[[*first, *last]]


def top_match_up(forecaster: Forecaster) -> tuple[int, int]:
    """The best two of the active teams that play most."""
    teams = forecaster.busiest
    first, second = teams[np.argsort(-forecaster.strengths(teams).mean(axis=1))[:2]]
    return int(first), int(second)


class Regions(NamedTuple):
    """`draws` has one row per name, best first. `gaps` has one per pair, the stronger first.

    A gap's `chance` is that of the first region winning a map. It is `clear`, or larger than noise,
    if its 90% interval leaves out an even game.
    """

    names: list[str]
    draws: Floats
    table: pd.DataFrame
    gaps: pd.DataFrame

    @property
    def verdict(self) -> str:
        """Which gaps are larger than noise, in a sentence."""
        clear = self.gaps[self.gaps["clear"]]
        if clear.empty:
            return "No gap between regions is larger than noise, so their order could be luck."
        leaders: dict[str, list[str]] = {}
        for first, behind in clear.groupby("first", sort=False)["second"]:
            leaders.setdefault(listed(behind), []).append(str(first))
        said = "; ".join(
            f"{listed(ahead)} {'are' if len(ahead) > 1 else 'is'} ahead of {behind}"
            for behind, ahead in leaders.items()
        )
        if len(clear) == len(self.gaps):
            return f"Every gap is larger than noise: {said}."
        rest = "gaps" if len(self.gaps) - len(clear) > 1 else "gap"
        which = (
            "One gap is" if len(clear) == 1 else f"{len(clear)} of the {len(self.gaps)} gaps are"
        )
        return f"{which} larger than noise: {said}. The other {rest} could be luck."


def compare_regions(names: list[str], draws: Floats, maps: Ints) -> Regions:
    """Summarise draws of some regions. `maps[a, b]` counts the maps that a won against b."""
    order = np.argsort(-draws.mean(axis=1), kind="stable")
    names, draws, maps = [names[i] for i in order], draws[order], maps[np.ix_(order, order)]
    a, b = np.array(list(combinations(range(len(names)), 2)), dtype=int).reshape(-1, 2).T
    gap = Interval.of(draws[a] - draws[b])
    gaps = {
        "first": [names[i] for i in a],
        "second": [names[i] for i in b],
        **gap._asdict(),
        **as_chances(draws[a] - draws[b]),
        "clear": gap.low > 0,
        "p_stronger": (draws[a] > draws[b]).mean(axis=1),
        "maps": maps[a, b] + maps[b, a],
        "won": maps[a, b],
    }
    abroad = (maps + maps.T).sum(axis=1) - 2 * maps.diagonal()
    table = {"region": names, **Interval.of(draws)._asdict(), **as_chances(draws), "maps": abroad}
    return Regions(names, draws, pd.DataFrame(table), pd.DataFrame(gaps))


def region_ratings(forecaster: Forecaster, *, layer_only: bool = False) -> Regions:
    """Each region's average team or, with `layer_only`, the region layer's own mean.

    Teams count by their recent maps, so that a qualifier's guests do not drag a region down.
    """
    panel = forecaster.panel
    homes = panel.standing["region"].iloc[forecaster.active]
    regions = homes[homes != NONE].value_counts().index.to_numpy()[:_MOST_REGIONS]
    if layer_only and len(regions):
        draws = forecaster.draws.of(Sums.of(REGION.key(regions)))
        draws -= draws.mean(axis=0)
    else:
        members = (panel.standing["recent_maps"][homes.index[homes == r]] for r in regions)
        means = [np.average(forecaster.ratings(m.index), axis=0, weights=m) for m in members]
        draws = np.reshape(means, (len(regions), forecaster.draws.count))
    names = [panel.regions[region] for region in regions]
    return compare_regions(names, draws, panel.region_wins()[np.ix_(regions, regions)])
