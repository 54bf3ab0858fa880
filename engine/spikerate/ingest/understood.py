"""What was made of a file, in words that show a wrong reading at once."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from spikerate.common.names import fold
from spikerate.common.words import counted, written
from spikerate.results.identity.unnamed import is_unnamed
from spikerate.results.records import MapResult, Series

_MOST_TOLD = 3


class Understood(NamedTuple):
    """How many a file holds of each, and its first results as sentences."""

    series: int
    teams: int
    maps: int
    first_results: Sequence[str]

    def __str__(self) -> str:
        maps, teams = counted(self.maps, "map"), counted(self.teams, "team")
        return f"Understood {maps} in {self.series:,} series, with {teams}."


def understood(found: Sequence[Series]) -> Understood:
    played = [series for series in found if series.maps]
    teams = {fold(team) for s in found for team in (s.team1, s.team2) if not is_unnamed(team)}
    told = (sentence for series in played for sentence in _sentences(series))
    maps = sum(not each.forfeit for series in played for each in series.maps)
    return Understood(len(played), len(teams), maps, list(islice(told, _MOST_TOLD)))


def _sentences(series: Series) -> Iterator[str]:
    """One for each map, or for the series if its maps have nothing but winners."""
    maps = series.maps
    if maps[1:] and not any(m.map_name or m.forfeit or m.score1 is not None for m in maps):
        won, lost = (sum(played.winner == team for played in maps) for team in (1, 2))
        maps = (MapResult(0 if won == lost else 1 if won > lost else 2, None, won, lost),)
    other = "an unnamed opponent" if is_unnamed(series.team2) else series.team2
    day = f", {written(series.played_at)}" if series.played_at else ""
    for played in maps:
        verb = ("drew with", "beat", "lost to")[played.winner]
        score = "" if played.score1 is None else f" {played.score1}-{played.score2}"
        place = f" on {played.map_name}" if played.map_name else ""
        if played.forfeit and not played.winner:
            yield f"{series.team1} and {other} both forfeited{place}{day}."
        else:
            how = " by forfeit" if played.forfeit else ""
            yield f"{series.team1} {verb} {other}{score}{place}{how}{day}."
