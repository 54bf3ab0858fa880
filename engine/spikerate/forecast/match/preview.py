"""Two teams side by side before a match: what they have done, beside what the model expects."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields
from datetime import date
from typing import Any

import numpy as np
import pandas as pd

from spikerate.common.arrays import Bools
from spikerate.common.logits import logistic
from spikerate.common.words import counted
from spikerate.forecast.forecaster import Forecaster, Interval
from spikerate.forecast.match.pool import unplayed_notes
from spikerate.forecast.match.prediction import Prediction, map_chances, results_of
from spikerate.forecast.match.veto import Maps, VetoOutlook, day_of_pool
from spikerate.forecast.ratings.players import side_draws
from spikerate.results import tallies
from spikerate.results.panel import NONE, Panel
from spikerate.results.period import Period

_FORM = 5
_MOST_MAPS = 15
_SURE_OF_SIDE = 0.75


@dataclass(frozen=True, eq=False)
class Preview:
    """Counts are of the `period`. The model's figures rest on every result, whatever the period.

    Scrims are counted apart: in the rows marked `scrim`, or in columns that begin with `scrim_`.

    Attributes
    ----------
    pool_day
        The day of the series that the map pool is taken from. None for a pool of the user's.
    teams
        Each team's series and maps won and lost, and the `model`'s chance that it takes a map from
        the average active team.
    form, meetings
        Each team's last five official series and last five scrims, and all between the two
        from the first team's side.
    line_ups
        The five that the forecast assumes.
    maps
        Each team's record and side rates on each map, beside the `model`'s chance against the
        average active team.
    match_ups
        The first team's chance `p` on each map against the second, the shares of rounds that it can
        expect on `attack` and `defence`, and the side to `start` on.
    compositions, vetoes
        Each team's fives of agents, and its bans and picks, on each map.
    outlook
        How the veto is likely to go. None if the match has no veto.
    """

    prediction: Prediction = field(repr=False)
    period: Period
    notes: tuple[str, ...]
    pool_day: date | None
    teams: pd.DataFrame = field(repr=False)
    form: pd.DataFrame = field(repr=False)
    line_ups: pd.DataFrame = field(repr=False)
    meetings: pd.DataFrame = field(repr=False)
    maps: pd.DataFrame = field(repr=False)
    match_ups: pd.DataFrame = field(repr=False)
    compositions: pd.DataFrame = field(repr=False)
    vetoes: pd.DataFrame = field(repr=False)
    outlook: VetoOutlook | None = field(default=None, repr=False)

    def as_json(self) -> dict[str, Any]:
        """The keys of `spikerate preview --json`. Dates and missing figures are as in the tables."""
        tables = {
            part.name: table.to_dict("records")
            for part in fields(self)
            if isinstance(table := getattr(self, part.name), pd.DataFrame)
        }
        about = {
            "period": dict(vars(self.period)),
            "notes": list(self.notes),
            "pool_day": self.pool_day,
            "outlook": self.outlook and self.outlook.as_json(),
        }
        return {"prediction": self.prediction.as_json()} | about | tables


def preview_match(
    forecaster: Forecaster,
    prediction: Prediction,
    period: Period,
    pool: Maps,
    outlook: VetoOutlook | None,
) -> Preview:
    """With nothing set in `period`, the records are this season's."""
    whole = forecaster.panel
    teams = [whole.teams.index(name) for name in (prediction.team1, prediction.team2)]
    period = _season(whole, teams) if period == Period() else period
    theirs = whole.series[["team1", "team2"]].isin(teams).any(axis=1).to_numpy()
    marked = period.marks(whole)
    panel = whole.select(marked)
    official, scrims = panel.select(panel.official), panel.select(~panel.official)
    maps = _maps_to_show(whole, prediction, theirs & marked, pool)
    about = pd.DataFrame(
        {"map": [whole.map_names[m] for m in maps], "in_pool": np.isin(maps, pool)}
    )
    fives = dict(zip(teams, forecaster.squads(teams).players.tolist(), strict=True))

    def both(tables: Iterable[pd.DataFrame]) -> pd.DataFrame:
        names = [whole.teams[team] for team in teams]
        stacked = pd.concat(tables, keys=names, names=["team"])
        return stacked.reset_index(level="team").reset_index(drop=True)

    def apart(count: Callable[[Panel, int], pd.DataFrame], team: int) -> pd.DataFrame:
        return count(official, team).join(count(scrims, team).add_prefix("scrim_"))

    def records(part: Panel, team: int) -> pd.DataFrame:
        return tallies.map_records(tallies.maps_of(part, team), maps)

    def vetoes(part: Panel, team: int) -> pd.DataFrame:
        return tallies.veto_records(part, team, maps)

    def players(part: Panel, team: int) -> pd.DataFrame:
        return tallies.player_records(part, [p for p in fives[team] if p != NONE])

    def compositions(team: int) -> pd.DataFrame:
        return pd.concat(
            tallies.compositions(part, team, tallies.maps_of(part, team)).assign(scrim=scrim)
            for part, scrim in ((official, False), (scrims, True))
        )

    agents = both(map(compositions, teams))
    return Preview(
        prediction=prediction,
        period=period,
        notes=(
            *_notes(whole, period, theirs, marked),
            *unplayed_notes(forecaster, pool),
            *forecaster.notes,
        ),
        pool_day=day_of_pool(whole, pool),
        teams=both(apart(_totals, team) for team in teams).assign(
            model=logistic(forecaster.ratings(teams)).mean(axis=1, dtype=float)
        ),
        form=both(
            pd.concat(results_of(part, team, most=_FORM) for part in (official, scrims))
            for team in teams
        ),
        line_ups=both(apart(players, team) for team in teams).drop(columns="scrim_player"),
        meetings=results_of(panel, teams[0], teams[1], len(panel.series)).reset_index(drop=True),
        maps=both(
            about.join(apart(records, team)).join(_rated(forecaster, team, maps)) for team in teams
        ),
        match_ups=about.join(_match_ups(forecaster, teams[0], teams[1], maps)),
        compositions=agents.assign(map=[whole.map_names[number] for number in agents["map"]]),
        vetoes=both(about.join(apart(vetoes, team)) for team in teams),
        outlook=outlook,
    )


def _season(panel: Panel, teams: Sequence[int]) -> Period:
    """A new year's scrims must not hide the last season's official matches."""
    days = (Period.season(part, teams).since for part in (panel, panel.select(panel.official)))
    return Period(min(filter(None, days), default=None))


def _maps_to_show(panel: Panel, prediction: Prediction, held: Bools, pool: Maps) -> list[int]:
    """The pool, those to be played, then those most played or vetoed in the series that are `held`."""
    named = (table["map"][held[table["series"]]] for table in (panel.maps, panel.vetoes))
    often = pd.concat(named).value_counts().index.tolist()
    wanted = dict.fromkeys([*pool, *map(panel.map_names.index, prediction.maps), *often])
    shown = [number for number in wanted if number != NONE][:_MOST_MAPS]
    return sorted(shown, key=lambda number: (number not in pool, panel.map_names[number]))


def _totals(panel: Panel, team: int) -> pd.DataFrame:
    series, maps = results_of(panel, team, most=len(panel.series)), tallies.maps_of(panel, team)
    margin = series["won"] - series["lost"]
    outcomes = {"won": margin > 0, "lost": margin < 0, "drawn": margin == 0}
    counts = {f"series_{name}": int(marks.sum()) for name, marks in outcomes.items()}
    return pd.DataFrame([counts | {f"maps_{name}": int(maps[name].sum()) for name in outcomes}])


def _rated(forecaster: Forecaster, team: int, maps: Sequence[int]) -> pd.DataFrame:
    if not maps:
        return pd.DataFrame(columns=["model", "model_low", "model_high"], dtype=float)
    draws = side_draws(forecaster, np.full(len(maps), team), np.array(maps))["map"]
    return pd.DataFrame(Interval.of(draws).named("model"))


def _match_ups(forecaster: Forecaster, team1: int, team2: int, maps: Sequence[int]) -> pd.DataFrame:
    """One team's attack is the other's defence, so both are better off on the same side."""
    columns = ["p", "low", "high", "attack", "defence", "p_attack_better", "start"]
    if not maps:
        return pd.DataFrame(columns=columns)
    chances = Interval.of(map_chances(forecaster, team1, team2, maps))
    table = pd.DataFrame(dict(zip(columns, chances, strict=False)))
    if not forecaster.rates_sides:
        return table.reindex(columns=columns)
    first, second = forecaster.strengths([team1, team2])
    draws = forecaster.draws
    edges = (first - second + draws.of(gap) for gap in forecaster.side_gaps(team1, team2, maps))
    attack, defence = (logistic(draws.settings["rounds.slope"] * edge) for edge in edges)
    better = (attack > defence).mean(axis=1)
    sure = [better >= _SURE_OF_SIDE, better <= 1 - _SURE_OF_SIDE]
    return table.assign(
        attack=attack.mean(axis=1, dtype=float),
        defence=defence.mean(axis=1, dtype=float),
        p_attack_better=better,
        start=np.select(sure, ["attack", "defence"], "either"),
    )


def _notes(panel: Panel, period: Period, theirs: Bools, marked: Bools) -> list[str]:
    """What the counts hold or leave out that a reader would not expect."""
    notes, held = [], theirs & marked
    if not held.any():
        notes.append("Neither team played in this range. Widen it to see their records.")
    if scrims := int((held & ~panel.official).sum()):
        notes.append(f"Marked and counted apart from official matches: {counted(scrims, 'scrim')}.")
    if period.patches:
        dated = theirs & Period(period.since, period.until).marks(panel)
        if unknown := int(panel.series["patch"][dated].isna().sum()):
            notes.append(f"Left out for want of a known patch: {counted(unknown, 'series')}.")
        if inferred := int(panel.series["patch_inferred"][held].sum()):
            notes.append(f"The patch of {counted(inferred, 'series')} is inferred from dates.")
    return notes
