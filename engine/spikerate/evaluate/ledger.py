"""The ledger's frozen forecasts beside the results that came after them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from spikerate.common.names import fold
from spikerate.common.scoring.bootstrap import bootstrap
from spikerate.common.scoring.metrics import Calls
from spikerate.common.words import counted
from spikerate.results.events.forfeits import Forfeit
from spikerate.results.identity.same_match import (
    POSTPONED,
    TIME_ZONES,
    Listing,
    Meetings,
    has_time,
    settled,
)
from spikerate.results.panel import Panel
from spikerate.results.records import Series
from spikerate.results.sources.league import SIMULATED
from spikerate.results.store.ledger import Entry

CHANCES = {"bayes": "p", "elo": "p_elo", "win_rate": "p_win_rate"}
"""The column that holds each model's chance."""


@dataclass(frozen=True, eq=False)
class Ledger:
    """`table` has a row for each entry, in the order frozen.

    Beside the entry's own fields, `series` is the row of its result in the panel, `winner` names the
    team that won and `won` says whether that was team 1. All three are missing until it is played.
    Of a match's entries, only the last before its start is `graded`. A match is `waiting`
    while it has no result and is still among the fixtures.
    """

    table: pd.DataFrame

    @property
    def graded(self) -> pd.DataFrame:
        return self.table[self.table["graded"]]

    @property
    def simulated(self) -> bool:
        """Whether it is the simulated league's, whose entries were worked out afterwards."""
        return any(each.startswith(SIMULATED) for each in self.table["series_id"])

    @property
    def final(self) -> pd.DataFrame:
        """One entry for each match, in order of time: the graded one, else the latest."""
        ranked = self.table.sort_values("graded", kind="stable").drop_duplicates(
            "match", keep="last"
        )
        return ranked.sort_values("starts_at", kind="stable")

    @property
    def summary(self) -> str:
        if self.table.empty:
            return "No forecast has been frozen yet. Each refresh or import freezes one for every fixture."
        waiting = self.final["waiting"].sum()
        if self.graded.empty:
            return f"No frozen forecast has been graded yet, and {waiting:,} await a result."
        found = self.calls().scores
        made = "of simulated matches" if self.simulated else "frozen before the match"
        said = (
            f"In {counted(found.n, 'forecast')} {made}, the favourite won "
            f"{found.right:,} of {found.called:,}, with a log loss of {found.log_loss:.3f}."
        )
        return f"{said} Still to be graded: {waiting:,}." if waiting else said

    def calls(self, model: str = "bayes") -> Calls:
        rows = self.graded
        won, series = rows["won"].to_numpy(dtype=bool), rows["series"].to_numpy(dtype=int)
        return Calls(rows[CHANCES[model]].to_numpy(dtype=float), won, series)

    def scoreboard(self) -> pd.DataFrame:
        """One row per model. `low` and `high` bound its log loss once ten matches are graded."""
        rows = {}
        for model in CHANCES:
            calls = self.calls(model)
            _, low, high = bootstrap(calls.losses, calls.series)
            rows[model] = calls.scores._asdict() | {"low": low, "high": high}
        return pd.DataFrame.from_dict(rows, orient="index")

    def entries(self) -> pd.DataFrame:
        """As `ledger --out` writes them. The column `private` is there only if an entry is."""
        unused = [] if self.table["private"].any() else ["private"]
        return self.table.drop(columns=["series", "won", *unused])

    def as_json(self) -> dict[str, Any]:
        board = self.scoreboard()
        return {
            "entries": self.entries().to_dict("records"),
            "graded": len(self.graded),
            "log_loss": board["log_loss"]["bayes"],
            "models": board.to_dict("index"),
        }


def grade(
    entries: Sequence[Entry],
    panel: Panel,
    listed: Sequence[Series],
    forfeits: Sequence[Forfeit] = (),
) -> Ledger:
    """`listed` are the dataset's fixtures as they stand now. A match with a forfeit is never graded."""
    latest = {entry.match: entry for entry in entries}
    played = results_of([entry.fixture for entry in latest.values()], panel, forfeits)
    rows = {match: played.get(position) for position, match in enumerate(latest)}
    over = {match for position, match in enumerate(latest) if position in played}
    last_in_time, outcomes = {}, []
    for position, entry in enumerate(entries):
        row, won = rows[entry.match], None
        if row is not None:
            result = panel.series.iloc[row]
            if lead := result["wins1"] - result["wins2"]:
                winner = result["team1"] if lead > 0 else result["team2"]
                won = bool(panel.team_lookup[fold(entry.team1)] == winner)
                if entry.frozen_at < _start(result["played_at"], entry):
                    last_in_time[entry.match] = position
        outcomes.append((row, won, {True: entry.team1, False: entry.team2, None: None}[won]))
    table = pd.DataFrame(entries, columns=list(Entry._fields))
    table = table.join(pd.DataFrame(outcomes, columns=["series", "won", "winner"], dtype=object))
    unplayed = [entry for match, entry in latest.items() if match not in over]
    waiting = [unplayed[position].match for position in relisted_as(unplayed, listed, panel)]
    graded = np.isin(table.index, list(last_in_time.values()))
    return Ledger(table.assign(graded=graded, waiting=table["match"].isin(waiting)))


def relisted_as(entries: Sequence[Entry], listed: Sequence[Series], panel: Panel) -> dict[int, int]:
    """For each entry's position, that of its fixture among those listed, which may have moved."""
    before = [Listing.numbered(entry.fixture, panel.team_lookup) for entry in entries]
    after = [Listing.numbered(fixture, panel.team_lookup) for fixture in listed]
    return Meetings(after, POSTPONED, strict=True).pair_off(before)


def results_of(
    listed: Sequence[Series], panel: Panel, forfeits: Sequence[Forfeit] = ()
) -> dict[int, int | None]:
    """For each fixture's position, the panel's row that it turned out to be, or None for a forfeit."""
    times = [fixture.played_at for fixture in listed if fixture.played_at]
    if not times or not panel.dated:
        return {}
    recent = panel.series[panel.series["played_at"] >= min(times) - TIME_ZONES]
    fixtures = [Listing.numbered(fixture, panel.team_lookup) for fixture in listed]
    recent = recent[~recent.index.isin([forfeit.row for forfeit in forfeits])]
    awarded = [Listing.numbered(forfeit.series, panel.team_lookup) for forfeit in forfeits]
    found = settled(fixtures, [*Listing.of_rows(recent), *awarded], strict=True)
    rows = dict(enumerate(recent.index.tolist()))
    return {position: rows.get(result) for position, result in found.items()}


def _start(played_at: datetime, entry: Entry) -> datetime:
    """A match may begin before its listed time. A result with only a day cannot show that."""
    if has_time(played_at) or played_at.date() != entry.starts_at.date():
        return played_at
    return entry.starts_at
