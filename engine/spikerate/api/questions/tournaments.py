"""Questions about a tournament or an event."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from spikerate.api.questions.model import LayerChoice, ModelQuestions
from spikerate.common.dates import Day, parse_day
from spikerate.common.errors import SpikerateError
from spikerate.common.progress import Progress, silent
from spikerate.common.tables.encoding import as_text
from spikerate.common.tables.upload import TEXT, Upload
from spikerate.forecast.tournament.edits import as_known
from spikerate.forecast.tournament.file import parse_tournament
from spikerate.forecast.tournament.odds import RUNS, Odds
from spikerate.forecast.tournament.tiebreaks import chosen_tiebreakers
from spikerate.model.layers import parse_layers
from spikerate.query.event_odds import odds_by_day, odds_under, plan_of
from spikerate.query.events import (
    EventReport,
    event_list,
    event_report,
)
from spikerate.query.scenarios import RosterChoice


class TournamentQuestions(ModelQuestions):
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
        forecaster = self.forecaster(layers, as_of, method, progress, rosters)
        return as_known(Odds(forecaster, tournament, runs, seed), self.panel)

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
