"""Records as flat tables, which is how they are stored, and back again."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import pandas as pd

from spikerate.results.records import BoxScore, MapResult, Series, VetoStep

_SERIES_FIELDS = Series._fields[:-2]
_MAP_FIELDS = MapResult._fields[:-1]


class Tables(NamedTuple):
    """Rows are in the order they were added, which is the playing order where dates are missing."""

    series: pd.DataFrame
    maps: pd.DataFrame
    vetoes: pd.DataFrame
    box_scores: pd.DataFrame
    fixtures: pd.DataFrame


def to_tables(records: Iterable[Series]) -> Tables:
    series: list[tuple[Any, ...]] = []
    fixtures: list[tuple[Any, ...]] = []
    maps: list[tuple[Any, ...]] = []
    vetoes: list[tuple[Any, ...]] = []
    box_scores: list[tuple[Any, ...]] = []
    for record in records:
        key = record.series_id
        if not record.maps:
            fixtures.append(record[:-2])
            continue
        series.append(record[:-2])
        vetoes.extend((key, number, *step) for number, step in enumerate(record.veto, 1))
        for number, played in enumerate(record.maps, 1):
            maps.append((key, number, *played[:-1]))
            box_scores.extend((key, number, *line) for line in played.box_scores)
    return Tables(
        pd.DataFrame(series, columns=_SERIES_FIELDS),
        pd.DataFrame(maps, columns=["series_id", "number", *_MAP_FIELDS]),
        pd.DataFrame(vetoes, columns=["series_id", "number", *VetoStep._fields]),
        pd.DataFrame(box_scores, columns=["series_id", "number", *BoxScore._fields]),
        pd.DataFrame(fixtures, columns=_SERIES_FIELDS),
    )


def to_records(tables: Tables) -> list[Series]:
    """The results, then the fixtures."""
    box_scores = defaultdict(list)
    for key, number, *line in _rows(tables.box_scores):
        box_scores[key, number].append(BoxScore(*line))
    maps = defaultdict(list)
    for key, number, *played in _rows(tables.maps):
        maps[key].append(MapResult._make([*played, tuple(box_scores.get((key, number), ()))]))
    vetoes = defaultdict(list)
    for key, _, *step in _rows(tables.vetoes):
        vetoes[key].append(VetoStep(*step))
    return [
        Series._make([*row, tuple(maps[row[0]]), tuple(vetoes.get(row[0], ()))])
        for row in _rows(tables.series)
    ] + fixtures_in(tables)


def fixtures_in(tables: Tables) -> list[Series]:
    return [Series(*row) for row in _rows(tables.fixtures)]


def _rows(table: pd.DataFrame) -> Iterator[tuple[Any, ...]]:
    """Rows of plain values, with None for every kind of missing one."""
    plain = table.astype(object)
    if "played_at" in table:  # pandas' own times are far slower to compare
        plain["played_at"] = pd.Series(
            table["played_at"].to_numpy("datetime64[us]").tolist(), dtype=object
        )
    return plain.where(table.notna(), None).itertuples(index=False, name=None)
