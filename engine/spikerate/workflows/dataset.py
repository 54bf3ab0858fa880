"""A stored dataset and every question that can be put to it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from spikerate.common.dates import Day, parse_day
from spikerate.common.errors import SpikerateError
from spikerate.common.names import choose_one
from spikerate.common.progress import Progress, silent
from spikerate.common.tables.encoding import as_text
from spikerate.common.tables.upload import RESULTS, TEXT, Upload
from spikerate.common.words import counted
from spikerate.evaluate import market
from spikerate.evaluate.backtest import Backtest, backtest
from spikerate.evaluate.grading import Ledger, grade
from spikerate.forecast.agents import agent_table, period_of
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.live.chance import Match
from spikerate.forecast.live.moment import TypedScore, parse_moment
from spikerate.forecast.match import Prediction, predict_match
from spikerate.forecast.match_list import Fixtures, forecast_fixtures
from spikerate.forecast.player_board import player_board, player_history
from spikerate.forecast.preview import Preview, preview_match
from spikerate.forecast.rankings import team_ratings
from spikerate.forecast.rosters.applying import changes
from spikerate.forecast.tournament.file import parse_tournament
from spikerate.forecast.tournament.odds import RUNS, Odds
from spikerate.forecast.tournament.tiebreaks import chosen_tiebreakers
from spikerate.forecast.veto import alternating
from spikerate.inference.draws import FITTED, METHODS
from spikerate.model.layers import parse_layers
from spikerate.results.period import Period
from spikerate.workflows.contents import Contents
from spikerate.workflows.event_odds import odds_by_day, odds_under, plan_of
from spikerate.workflows.events import (
    EventReport,
    backtest_start,
    event_list,
    event_report,
    named_event,
)
from spikerate.workflows.fits import Fit
from spikerate.workflows.forecasters import fit_of, forecaster_of
from spikerate.workflows.rosters import RosterChoice, applied, checked_scenario
from spikerate.workflows.schedule import Schedule, schedule

LayerChoice = str | Iterable[str] | None


class Dataset(Contents):
    """The results and fits in one file, as they were when it was loaded.

    Everywhere, `layers` is a comma list or a sequence of layer names, and None is the default set.
    `as_of` limits an answer to what was played before that day in UTC. `method` is `quick`,
    `nuts` or `svi`; None takes cached draws where they are current, and else the quick filter.
    `rosters` is a roster file, a mapping of teams to their players, or `"published"`.
    """

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self.panel.maps):,} maps>"

    def info(self) -> dict[str, Any]:
        """What is loaded, with the keys of `spikerate info --json`."""
        last = self.panel.last_day
        return {
            "dataset": self.name,
            "source": self.meta.get("source"),
            "simulated": self.simulated,
            "maps": len(self.panel.maps),
            "maps_with_line_ups": self.panel.maps_with_line_ups,
            "series": len(self.panel.series),
            "teams": len(self.panel.teams),
            "fixtures": len(self.fixtures),
            "scrim_maps": self.scrim_maps,
            "scrim_weight": self.scrim_weight,
            "last_played": last and last.isoformat(),
        }

    def predict(
        self,
        team1: str,
        team2: str,
        *,
        map_name: str | None = None,
        maps: str | Sequence[str] | None = None,
        first_pick: str | None = None,
        best_of: int | None = None,
        won: TypedScore = None,
        round_score: TypedScore = None,
        attacking: str | None = None,
        rounds: str | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> Prediction:
        """The first team's chance on one map, on the `maps` of a finished veto, or in a series.

        A series is a best of 3 unless told. `first_pick` is the team that picked the first map.
        During the match, give the maps `won` so far, the `round_score`, the team that is `attacking`
        next, and the latest `rounds` as a 1 or a 2 for each winner. Scores are the first team's first.
        """
        forecaster = self.forecaster(layers, as_of, method, progress, rosters)
        teams = forecaster.panel.find_team(team1), forecaster.panel.find_team(team2)
        if map_name is not None and maps is not None:
            raise SpikerateError("Give either one map or a list of maps, not both.")
        names = maps.split(",") if isinstance(maps, str) else maps or []
        played = [
            self.panel.find_map(name) for name in ([map_name] if map_name is not None else names)
        ]
        if played and (best_of not in (None, len(played)) or len(played) % 2 == 0):
            raise SpikerateError(
                f"{counted(len(played), 'map')} cannot make a best of {best_of or 'anything'}. "
                "List every map of the series, with the decider last."
            )
        pickers = None
        if first_pick is not None:
            if len(played) < 2 or (picker := forecaster.panel.find_team(first_pick)) not in teams:
                raise SpikerateError(
                    "The first pick needs a list of maps, and one of the two teams."
                )
            pickers = alternating(played, 1 if picker == teams[0] else -1)
        match = forecaster, *teams, played, 3 if best_of is None else best_of, pickers
        if all(given is None for given in (won, round_score, attacking, rounds)):
            return predict_match(*match)
        attacker = None if attacking is None else forecaster.panel.find_team(attacking)
        if attacker not in (None, *teams):
            raise SpikerateError(
                f"{attacking} is not playing. Name one of the two teams as attacking."
            )
        side = None if attacker is None else attacker == teams[0]
        return Match(*match).at(parse_moment(won, round_score, side, rounds))

    def preview(
        self,
        team1: str,
        team2: str,
        *,
        since: Day = None,
        until: Day = None,
        patches: str | Iterable[str] | None = None,
        best_of: int = 3,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        progress: Progress = silent,
    ) -> Preview:
        """Both teams' records beside the model's estimates. By default they are this season's."""
        teams = self.panel.find_team(team1), self.panel.find_team(team2)
        period = Period.of(self.panel, since, until, patches)
        forecaster = self.forecaster(layers, as_of, method, progress)
        return preview_match(forecaster, predict_match(forecaster, *teams, best_of=best_of), period)

    def predict_list(
        self,
        text: str,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> Fixtures:
        """The `predictions` for lines such as `FNATIC vs NRG, Bo3`, and the `problems` of any others."""
        return forecast_fixtures(self.forecaster(layers, as_of, method, progress, rosters), text)

    def simulate(
        self,
        file: str | Path | None = None,
        *,
        event: str | None = None,
        format: str | None = None,
        playoffs: int | None = None,
        tiebreakers: str | Iterable[str] | None = None,
        runs: int = RUNS,
        seed: int = 0,
        encoding: str | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """`team, p_win, low, high`, then the chance to reach each round. See `odds`.

        For an `event`, the last column is `p_qualify`.
        """
        odds = self.odds(
            file,
            event=event,
            format=format,
            playoffs=playoffs,
            tiebreakers=tiebreakers,
            runs=runs,
            seed=seed,
            encoding=encoding,
            layers=layers,
            as_of=as_of,
            method=method,
            rosters=rosters,
            progress=progress,
        )
        table = odds.table if event is None else odds.table.join(odds.qualifying["p_qualify"])
        return table.reset_index(drop=True)

    def odds(
        self,
        file: str | Path | None = None,
        *,
        event: str | None = None,
        format: str | None = None,
        playoffs: int | None = None,
        tiebreakers: str | Iterable[str] | None = None,
        runs: int = RUNS,
        seed: int = 0,
        encoding: str | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> Odds:
        """The `table`, `qualifying`, `places` and `next_matches` of a tournament file or an event.

        An event's `format` is a preset's name, and `playoffs` is how many leave a league.
        """
        if event is not None and file is None:
            plan = plan_of(
                self, event, parse_day(as_of), format, playoffs, chosen_tiebreakers(tiebreakers)
            )
            return odds_under(
                self.forecaster(layers, as_of, method, progress, rosters), plan, runs, seed
            )
        if file is None or any(
            given is not None for given in (event, format, playoffs, tiebreakers)
        ):
            raise SpikerateError(
                "Give either a tournament file or an event. A format, playoff places and "
                "tie-breakers go with an event."
            )
        tournament = parse_tournament(as_text(Upload.of(file, TEXT, encoding))[0])
        return Odds(
            self.forecaster(layers, as_of, method, progress, rosters), tournament, runs, seed
        )

    def odds_by_day(
        self,
        event: str,
        *,
        format: str | None = None,
        playoffs: int | None = None,
        tiebreakers: str | Iterable[str] | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """`as_of, team, p_win, p_qualify` before an event and after each day of its play."""
        plan = plan_of(
            self, event, day := parse_day(as_of), format, playoffs, chosen_tiebreakers(tiebreakers)
        )
        return odds_by_day(self, plan, parse_layers(layers), day, progress)

    def ratings(
        self,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Every team, best first, in map logits above the average active team."""
        forecaster = self.forecaster(layers, as_of, method, progress, rosters)
        return team_ratings(forecaster).reset_index(drop=True)

    def players(
        self,
        *,
        role: str | None = None,
        team: str | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Current players, best first, each with a `role` and a `rank` within it."""
        forecaster = self.forecaster(layers, as_of, method, progress)
        return player_board(forecaster, role, team).reset_index(drop=True)

    def agents(
        self,
        *,
        map_name: str | None = None,
        patch: str | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """The meta of a patch, by default the latest: each agent's pick rate and effect by map.

        The agents layer is added to `layers`, and effects are as known at the patch's end.
        """
        period, end = period_of(self.known(parse_day(as_of)), patch)
        used = [*parse_layers(layers), "agents"]
        table = agent_table(self.forecaster(used, end or as_of, None, progress), period)
        if map_name is not None:
            table = table[table["map"] == self.panel.map_names[self.panel.find_map(map_name)]]
        return table.assign(patch=",".join(period.patches) or None).reset_index(drop=True)

    def player_history(self, player: str, *, as_of: Day = None) -> pd.DataFrame:
        """`event, team, last_played, maps, acs, over_agent, kd, agents`, from the latest."""
        return player_history(self.panel.before(parse_day(as_of)), player)

    def roster_changes(
        self, rosters: RosterChoice, *, layers: LayerChoice = None, as_of: Day = None
    ) -> pd.DataFrame:
        """`team, joined, left, rating, rank, rank_before`, and the change as `mean, low, high`."""
        after = self.forecaster(layers, as_of, rosters=rosters)
        return changes(self.forecaster(layers, as_of), after).reset_index(drop=True)

    def backtest(
        self,
        start: Day = None,
        *,
        models: str | Iterable[str] | None = None,
        layers: LayerChoice = None,
        progress: Progress = silent,
        against: str | Path | None = None,
        columns: Mapping[str, str] | None = None,
        date_order: str | None = None,
        encoding: str | None = None,
        event: str | None = None,
        announced: bool = False,
    ) -> Backtest:
        """Walk-forward forecasts from `start` on, by models tuned on what came before it.

        `against` is a file of anyone's chances or decimal odds, to be scored on the same series.
        `columns`, `date_order` and `encoding` say how to read it. With an `event`, only its series
        are scored. With `announced`, models that rate players are told who started map 1.
        """
        theirs = market.read(Upload.of(against, RESULTS, encoding), columns) if against else None
        only = None if event is None else named_event(self, event)
        day = backtest_start(self, only, parse_day(start))
        test = backtest(
            self.panel, day, parse_layers(layers), models, progress, announced=announced
        )
        test = test.only(rows=only.rows) if only else test
        if theirs is None:
            return test
        return replace(test, against=market.against(test, theirs, columns, date_order))

    def matches(
        self,
        *,
        event: str | None = None,
        team: str | None = None,
        layers: LayerChoice = None,
        rosters: RosterChoice = None,
    ) -> Schedule:
        """The `upcoming` matches with forecasts, and `recent` ones with what we said beforehand."""
        scenario = checked_scenario(rosters, self.forecaster(layers)) if rosters else None
        return schedule(self, parse_layers(layers), event, team, scenario)

    def events(self) -> pd.DataFrame:
        """Every event, from the latest: `event, first, last, series, teams, fixtures`."""
        return event_list(self)

    def event(
        self,
        name: str | None = None,
        *,
        tiebreakers: str | Iterable[str] | None = None,
        layers: LayerChoice = None,
    ) -> EventReport:
        """An event's `standings`, `results` and `upsets`, and how many series were `called_right`.

        The default event is the latest, and the default `tiebreakers` are VCT's.
        """
        return event_report(self, name, parse_layers(layers), tiebreakers)

    def ledger(self) -> Ledger:
        """The forecasts that were frozen before their matches, graded where the result is in."""
        return grade(self.entries, self.panel, self.fixtures)

    def fit(
        self,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str = "nuts",
        progress: Progress = silent,
    ) -> Fit:
        """Fit in a child process and cache the draws, unless current ones are cached already."""
        method = choose_one(method, "method", FITTED)
        return fit_of(self, parse_layers(layers), parse_day(as_of), method, progress)

    def forecaster(
        self,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        progress: Progress = silent,
        rosters: RosterChoice = None,
    ) -> Forecaster:
        method = None if method is None else choose_one(method, "method", list(METHODS))
        actual = forecaster_of(self, parse_layers(layers), parse_day(as_of), method, progress)
        return applied(actual, checked_scenario(rosters, actual)) if rosters else actual
