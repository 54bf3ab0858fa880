"""The numbers behind a site's charts and its picker."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from spikerate.common.words import written
from spikerate.present.site.records import LENGTHS, Site, TeamPage

_MOST_POINTS = 120


class Trend(NamedTuple):
    """SVG points in a square of 100 that spans 0% to 100%, and when the `first` was."""

    line: str
    band: str
    first: str


def trend(team: TeamPage, *, dated: bool) -> Trend | None:
    """The team's rating after each of its latest series. The line ends on today's rating."""
    history, today = team.history.tail(_MOST_POINTS), team.standing
    if len(history) < 2:
        return None
    x = np.linspace(0, 100, len(history) + 1)

    def points(key: str) -> list[str]:
        y = 100 - 100 * np.append(history[key], today[key])
        return [f"{across:.1f},{down:.1f}" for across, down in zip(x, y, strict=True)]

    band = points("chance_high") + points("chance_low")[::-1]
    first = written(history["played_at"].iloc[0]) if dated else f"{len(history)} series ago"
    return Trend(" ".join(points("chance")), " ".join(band), first)


def picker_data(site: Site, pages: Mapping[str, str]) -> dict[str, Any]:
    """Chances are whole percentages, rounded here so that the script only looks them up."""
    picker, standings = site.picker, {team.name: team.standing for team in site.teams}
    return {
        "teams": picker.teams,
        "pages": [pages[name] for name in picker.teams],
        "ranks": [int(standings[name]["active_rank"]) for name in picker.teams],
        "thin": [bool(standings[name]["thin"]) for name in picker.teams],
        "lengths": LENGTHS,
        "maps": picker.maps,
        "chances": np.rint(100 * picker.chances).astype(int).ravel().tolist(),
    }
