"""A list of matches as people write it, one to a line: `FNATIC vs Team Heretics, Bo3`."""

import re
from typing import NamedTuple

from spikerate.common.errors import Problem, SpikerateError
from spikerate.common.names import fold
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match.prediction import Prediction, predict_match
from spikerate.results.panel import Panel

MOST_LINES = 500
_LONGEST_LINE = 300
_LENGTH = re.compile(r"[\s,;(\[-]+(?:bo|best[ -]of)[ -]?(\d{1,2})[\s,;)\]]*$", re.IGNORECASE)
_BETWEEN = (r"\s+(?:vs?\.?|versus|x|@)\s+", r"\s*[,;\t]\s*", r"\s+[-–—]\s+")


class Fixtures(NamedTuple):
    predictions: list[Prediction]
    problems: list[Problem]


def forecast_fixtures(forecaster: Forecaster, text: str) -> Fixtures:
    """A line that cannot be read is a problem, and the rest still work. `#` starts a comment."""
    if len(lines := text.strip().splitlines()) > MOST_LINES:
        raise SpikerateError(f"There are over {MOST_LINES} lines. Split the list.")
    found = Fixtures([], [])
    for number, line in enumerate(lines, 1):
        line = line[:_LONGEST_LINE].replace('"', "").strip(" \t,;")
        if line and not line.startswith("#"):
            length = _LENGTH.search(line)
            try:
                teams = _teams(forecaster.panel, line[: length.start()] if length else line)
                found.predictions.append(
                    predict_match(forecaster, *teams, (), int(length[1]) if length else 3)
                )
            except SpikerateError as error:
                found.problems.append(Problem(f"Line {number} ({line})", str(error)))
    return found


def _teams(panel: Panel, text: str) -> tuple[int, int]:
    """A name may hold a separator itself, so the split that gives two known teams wins."""
    cuts = [cut for pattern in _BETWEEN for cut in re.finditer(pattern, text, re.IGNORECASE)]
    splits = [(text[: cut.start()], text[cut.end() :]) for cut in cuts]
    if not splits:
        raise SpikerateError("Write it as: FNATIC vs Team Heretics, Bo3")
    first, second = max(splits, key=lambda names: sum(fold(n) in panel.team_lookup for n in names))
    return panel.find_team(first), panel.find_team(second)
