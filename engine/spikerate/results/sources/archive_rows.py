"""How the archive's tables and its calendar both write teams, regions, showmatches and scores."""

import re
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, AwareDatetime

from spikerate.common.dates import in_utc
from spikerate.common.names import fold
from spikerate.results import scores
from spikerate.results.records import MapResult, Series

REPOSITORY = "Adamchen566/VCT-matches-to-iCal"
REGIONS = {"AMER": "Americas", "EMEA": "EMEA", "PAC": "Pacific", "CN": "China"}


def _in_range(moment: datetime) -> datetime:
    if not 2020 <= moment.year < 2100:
        raise ValueError("it is not a time at which Valorant was played")
    return in_utc(moment)


Moment = Annotated[AwareDatetime, AfterValidator(_in_range)]


def team_name(written: str | None) -> str:
    """A sponsor's name has the team's own after it: `JD Mall JDG Esports (JD Gaming)`."""
    name = (written or "").strip()
    return found[1] if (found := re.fullmatch(r".+ \(([^()]+)\)", name)) else name


def is_official(series: Series) -> bool:
    """Between two known teams, and no showmatch."""
    teams = {fold(series.team1), fold(series.team2)} - {"", "tbd"}
    return len(teams) == 2 and not re.search(r"show ?match", series.stage or "", re.IGNORECASE)


def maps_of_score(score1: int, score2: int, best_of: int | None) -> tuple[MapResult, ...]:
    """The maps that a match's score stands for. There are none for a tie, or a score that cannot be.

    A best of one is scored in rounds. A win with fewer maps than it takes is a forfeit.
    """
    winner, won = 1 + (score2 > score1), max(score1, score2)
    if scores.is_possible(score1, score2):
        return (MapResult(winner, None, score1, score2),)
    needed = best_of // 2 + 1 if best_of else won
    if score1 == score2 or won > min(needed, scores.MOST_MAPS_WON):
        return ()
    if won < needed:
        return (MapResult(winner, None, score1, score2, forfeit=True),)
    return tuple(map(MapResult, scores.map_winners(score1, score2)))
