"""A stored dataset and every question that can be put to it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from spikerate.api.questions.model import LayerChoice
from spikerate.api.questions.ratings import RatingQuestions
from spikerate.api.questions.sharing import SharingQuestions
from spikerate.api.questions.tournaments import TournamentQuestions
from spikerate.common.arguments import explaining
from spikerate.common.dates import Day, parse_day
from spikerate.common.progress import Progress, silent
from spikerate.common.tables.upload import RESULTS, Upload
from spikerate.evaluate import market
from spikerate.evaluate.backtest import Backtest, ModelChoice, backtest
from spikerate.evaluate.ledger import Ledger, grade
from spikerate.forecast.ratings.agents import agent_table, period_of
from spikerate.model.layers import parse_layers
from spikerate.query.events import (
    backtest_start,
    named_event,
)


@explaining
class Dataset(SharingQuestions, TournamentQuestions, RatingQuestions):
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

    def backtest(
        self,
        start: Day = None,
        *,
        models: ModelChoice = None,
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

    def ledger(self) -> Ledger:
        """The forecasts that were frozen before their matches, graded where the result is in."""
        return grade(self.entries, self.panel, self.fixtures)
