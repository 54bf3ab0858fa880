"""Series that a forfeit had a part in, as a league's table counts them. No model sees a forfeit."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from spikerate.results.events.phases import Meeting
from spikerate.results.panel import Panel
from spikerate.results.records import SCRIM, MapResult, Series
from spikerate.results.scores import MOST_MAPS_WON
from spikerate.results.tables import Tables, to_records


class Forfeit(NamedTuple):
    """`row` is the panel's, if some of its maps were played. It stands at `place` among those rows."""

    series: Series
    row: int | None
    place: float

    def meeting(self, team1: str, team2: str) -> Meeting:
        """Between its teams under these names. No score is made up for a series that has none."""
        series, last = self.series, self.series.maps[-1]
        winners = [played.winner for played in series.maps]
        maps, rounds = (winners.count(1), winners.count(2)), None
        scores = [(m.score1 or 0, m.score2 or 0) for m in series.maps]
        if last.forfeit and 0 < max(scores[-1]) <= MOST_MAPS_WON and not last.map_name:
            maps = max(maps, scores[-1], key=sum) if sum(scores[-1]) == 1 else scores[-1]
        elif len(winners) == 1 and last.score1 is None and not last.map_name:
            maps = 0, 0
        if counted := [s for s in scores if max(s) > MOST_MAPS_WON]:
            rounds = sum(one for one, _ in counted), sum(other for _, other in counted)
        gave_up = _losers(last) if self._ends_in_forfeit(maps) else ()
        return Meeting(
            team1, team2, series.played_at, series.stage, series.best_of, self.row, maps, rounds,
            tuple((team1, team2)[side - 1] for side in gave_up),
        )  # fmt: skip

    def _ends_in_forfeit(self, maps: tuple[int, int]) -> bool:
        """A team that forfeits one named map may still win or draw on the others."""
        last = self.series.maps[-1]
        decides = last.winner and maps[last.winner - 1] > maps[2 - last.winner]
        return last.forfeit and bool(self.row is None or not last.map_name or decides)


def _losers(played: MapResult) -> tuple[int, ...]:
    return (3 - played.winner,) if played.winner else (1, 2)


def forfeits_in(tables: Tables, panel: Panel) -> Iterator[Forfeit]:
    """The official ones, in playing order."""
    ids = tables.maps.loc[tables.maps["forfeit"].astype(bool), "series_id"]
    if ids.empty:
        return
    own = Tables._make(table[table["series_id"].isin(ids)] for table in tables)
    found = {s.series_id: s for s in to_records(own) if s.maps and s.kind != SCRIM}
    rows = {key: row for row, key in enumerate(panel.series["series_id"])}
    stored = tables.series.assign(played_at=pd.to_datetime(tables.series["played_at"]))
    latest = -1
    for key in stored.sort_values("played_at", kind="stable")["series_id"]:
        latest = rows.get(key, latest)
        if key in found:
            yield Forfeit(found[key], rows.get(key), latest if key in rows else latest + 0.5)
