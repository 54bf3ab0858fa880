"""The results as a user's own model reads them: by name, and cut to what was known."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from spikerate.common.arrays import Ints
from spikerate.results.line_ups.squads import Squads
from spikerate.results.panel import NONE, Panel
from spikerate.results.records import PatchNote

_RESULT = [
    "won",
    "drawn",
    "score1",
    "score2",
    "weight",
    "attack1",
    "defence1",
    "attack2",
    "defence2",
]


class OwnTables:
    """Each table is a copy. A `turn` is the number of series that were played on earlier days."""

    FURTHER = ("box_scores", "vetoes", "patches")

    def __init__(self, panel: Panel, *, announced: bool) -> None:
        self.panel = panel
        self.fives = Squads.expected(panel, announced=announced).players

    def matches(self, rows: Ints) -> pd.DataFrame:
        """These series as they were known beforehand, with the line-ups that our forecasts assume."""
        table = self._series.iloc[rows].reset_index(drop=True)
        for side in (0, 1):
            table[f"players{side + 1}"] = [
                tuple(sorted(self.panel.players[n] for n in five if n != NONE))
                for five in self.fives[2 * rows + side]
            ]
        return table

    def past(self, turn: int) -> pd.DataFrame:
        return self._maps.iloc[: self.panel.maps["series"].searchsorted(turn)].copy()

    def further(self, name: str, turn: int) -> pd.DataFrame:
        if name == "patches":
            day = self.panel.day_of(turn)
            out = [note for note in self.panel.patches if day and note.released <= day]
            return pd.DataFrame(out, columns=list(PatchNote._fields))
        table = self._vetoes if name == "vetoes" else self._box_scores
        return table.iloc[: getattr(self.panel, name)["series"].searchsorted(turn)].copy()

    @cached_property
    def _series(self) -> pd.DataFrame:
        panel = self.panel
        table = panel.series[["series_id", "played_at", "event", "stage", "best_of"]].copy()
        for column, names in (
            ("team", panel.teams),
            ("region", panel.regions),
            ("tier", panel.tiers),
        ):
            for side in (f"{column}1", f"{column}2"):
                table[side] = _named(names, panel.series[side])
        return table.join(panel.series[["tier", "patch", "kind"]])

    @cached_property
    def _maps(self) -> pd.DataFrame:
        panel, maps, lines = self.panel, self.panel.maps, self._box_scores
        table = self._series.iloc[maps["series"]].reset_index(drop=True)
        table["map"] = _named(panel.map_names, maps["map"])
        table = table.join(maps[_RESULT])
        picker = np.select(
            [maps["picker"] > 0, maps["picker"] < 0], [maps["team1"], maps["team2"]], NONE
        )
        table["picked_by"] = _named(panel.teams, picker)
        played = panel.box_scores["map"].to_numpy()
        for column in ("player", "agent"):
            values = lines[column].astype(object).where(lines[column].notna(), None).to_numpy()
            for side in "12":
                own = panel.box_scores["team"].to_numpy() == maps[f"team{side}"].to_numpy()[played]
                fielded: list[tuple[Any, ...]] = [()] * len(maps)
                for row, value in zip(played[own].tolist(), values[own], strict=True):
                    fielded[row] += (value,)
                table[f"{column}s{side}"] = fielded
        return table

    @cached_property
    def _box_scores(self) -> pd.DataFrame:
        panel, lines = self.panel, self.panel.box_scores
        return self._of_series(lines).assign(
            past_row=lines["map"],
            map=_named(panel.map_names, panel.maps["map"].to_numpy()[lines["map"]]),
            player=_named(panel.players, lines["player"]),
        )

    @cached_property
    def _vetoes(self) -> pd.DataFrame:
        steps = self.panel.vetoes
        return self._of_series(steps).assign(map=_named(self.panel.map_names, steps["map"]))

    def _of_series(self, table: pd.DataFrame) -> pd.DataFrame:
        """With each row's series and team in words."""
        series = self._series[["series_id", "played_at"]].iloc[table["series"]]
        named = table.drop(columns="series").assign(team=_named(self.panel.teams, table["team"]))
        return series.set_axis(table.index).join(named)


def _named(names: Sequence[str], numbers: Any) -> Any:
    return np.array([*names, None], dtype=object)[np.asarray(numbers, int)]
