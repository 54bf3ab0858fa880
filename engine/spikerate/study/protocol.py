"""Which maps the study uses, and which of them each holdout hides."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np
import pandas as pd

from spikerate.common.arrays import Bools, Ints
from spikerate.common.cache import disk
from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.results.identity import pro_scene
from spikerate.results.panel import NONE, Panel

FIRST_DAY, TEST_DAY, LAST_DAY = date(2022, 9, 1), date(2023, 5, 18), date(2023, 5, 28)
CHAMPIONS_FINAL = date(2023, 8, 26)
BUCKET_DAYS = 14

MODELS = {
    "coin": "Coin",
    "win_rate": "Win rate",
    "elo": "Elo, K=48",
    "flat": "Flat Bradley-Terry",
    "map": "+ map",
    "full": "+ region, time",
}
HOLDOUTS = {
    "chronological": "Chronological holdout",
    "cross_regional": "Cross-regional holdout",
    "through_champions": "Cross-regional holdout through Champions 2023",
}
BAYESIAN = ("flat", "map", "full")

_VERSION = 2
_LEAST_APPEARANCES = 5
_LEAST_MAPS_OF_2023 = 300
_MOST_TEAMS, _MOST_SERIES = 48, 600


class Holdout(NamedTuple):
    """Masks over the study's maps."""

    train: Bools
    test: Bools


@dataclass(frozen=True, eq=False)
class Protocol:
    """`is_2023` says that the panel is the article's season, so its figures compare.

    `core` is the article's period. `panel` goes on to Champions 2023 where the results do.
    """

    panel: Panel
    core: Panel
    is_2023: bool
    holdouts: dict[str, Holdout]

    @property
    def key(self) -> str:
        return disk.key_of(_VERSION, self.panel.fingerprint, self.is_2023)

    @property
    def teams(self) -> Ints:
        return np.flatnonzero(self.panel.standing["maps"])

    @property
    def regions(self) -> Ints:
        return np.unique(self.panel.standing["region"].to_numpy()[self.teams])

    @property
    def buckets(self) -> Ints:
        """The fortnight of each series, counted from the first."""
        played = self.panel.series["played_at"]
        return np.asarray((played - played.iloc[0].normalize()).dt.days // BUCKET_DAYS)


def protocol_for(panel: Panel) -> Protocol:
    """The article's panel if the results have that season, else a like one from their start.

    The study is of official matches, so it leaves scrims out.
    """
    panel = panel.select(panel.official)
    if panel.series.empty:
        raise SpikerateError("The study needs official matches, and these results have none.")
    if not panel.dated or panel.first_day is None:
        raise SpikerateError("The study splits results by date, and these have none.")
    homes = {
        panel.team_lookup[fold(team)]: number
        for number, teams in enumerate(pro_scene.LEAGUES_2023.values())
        for team in teams
        if fold(team) in panel.team_lookup
    }
    leagues = replace(panel, regions=tuple(pro_scene.LEAGUES_2023))
    core = _among(leagues, homes, FIRST_DAY, LAST_DAY)
    is_2023 = len(core.maps) >= _LEAST_MAPS_OF_2023 and (core.last_day or FIRST_DAY) >= TEST_DAY
    if is_2023:
        regular = {team: home for team, home in homes.items() if core.standing["maps"][team]}
        whole, test_day = _among(leagues, regular, FIRST_DAY, CHAMPIONS_FINAL), TEST_DAY
    else:
        last_day = panel.first_day + (LAST_DAY - FIRST_DAY)
        busiest = panel.before(last_day).standing.nlargest(_MOST_TEAMS, "maps")["region"]
        homes = dict(zip(busiest.index, busiest, strict=True))
        core = _among(panel, homes, panel.first_day, last_day)
        whole = core = core.select(np.arange(len(core.series)) < _MOST_SERIES)
        days = core.series["played_at"].iloc[core.maps["series"]]
        test_day = days.iloc[len(days) * 4 // 5].date() if len(days) else last_day

    series = whole.maps["series"].to_numpy()
    late = (whole.series["played_at"] >= pd.Timestamp(test_day)).to_numpy()[series]
    if late.all():
        raise SpikerateError(
            "There is too little for the study: it needs teams with at least "
            f"{_LEAST_APPEARANCES} maps each, played over several days."
        )
    abroad, within = whole.cross_regional[series], series < len(core.series)
    holdouts = {
        "chronological": Holdout(~late, late & within),
        "cross_regional": Holdout(~abroad & within, abroad & within),
    }
    if (abroad & ~within).any():
        holdouts["through_champions"] = Holdout(~abroad, abroad)
    return Protocol(whole, core, is_2023, holdouts)


def _among(panel: Panel, homes: dict[int, int], first: date, last: date) -> Panel:
    """Series between these teams, each given one home region, less teams that seldom appear."""
    series = panel.series
    regions = {f"region{n}": series[f"team{n}"].map(homes).fillna(NONE).astype(int) for n in (1, 2)}
    panel = replace(panel, series=series.assign(**regions))
    within = series["played_at"].between(
        pd.Timestamp(first), pd.Timestamp(last + timedelta(days=1)), inclusive="left"
    )
    between = series[["team1", "team2"]].isin(list(homes)).all(axis=1)
    panel = panel.select((within & between).to_numpy())
    regular = panel.standing["maps"].to_numpy() >= _LEAST_APPEARANCES
    return panel.select(regular[panel.series[["team1", "team2"]].to_numpy()].all(axis=1))
