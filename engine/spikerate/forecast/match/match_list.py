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
_MOST_LABELS = 6
_LENGTH = r"(?:bo|best[ -]of)[ -]?(?P<length>\d{1,2})"
_TIME = r"\d{1,2}(?:[:.h]\d\d){1,2}(?: ?[ap]\.?m)?|\d{1,2} ?(?:[ap]\.?m|h)"
_ZONE = r"(?:utc|gmt)(?:[+-]\d{1,2})?|[ecmp][sd]?t|[cew]es?t|[bijk]st|brt|sgt|ae[sd]t"
_MONTH = r"(?:jan|feb)(?:r?uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|oct(?:ober)?"
_MONTH += r"|sept?|(?:sept|nov|dec)(?:ember)?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_DATE = (
    rf"\d{{1,4}}(?:[-/.]\d{{1,4}}){{1,2}}|(?:{_DAY} (?:{_MONTH})|(?:{_MONTH}) {_DAY})(?:,? \d{{4}})?"
    r"|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|today|tomorrow"
)
_LABEL = rf"{_LENGTH}|(?:at )?(?:{_TIME})|{_ZONE}|{_DATE}|(?:match|game|day|week) #?\d+"
_GAP = r"[\s,;:.|·•*@()\[\]–—-]"
# A bare number after a name is no label: "FNATIC 2" may be another team.
_BEFORE = re.compile(rf"^(?:{_LABEL}|\d+)?{_GAP}+", re.IGNORECASE)
_AFTER = re.compile(rf"(?<!{_GAP}){_GAP}+(?:{_LABEL}){_GAP}*$", re.IGNORECASE)
_BETWEEN = (r"\s+(?:vs?\.?|versus|x|@)\s+", r"\s*[,;\t]\s*", r"\s+[-–—]\s+", rf"\s+(?:{_TIME})\s+")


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
            try:
                team1, team2, best_of = _read(forecaster.panel, line)
                found.predictions.append(predict_match(forecaster, team1, team2, (), best_of))
            except SpikerateError as error:
                found.problems.append(Problem(f"Line {number} ({line})", str(error)))
    return found


def _read(panel: Panel, line: str) -> tuple[int, int, int]:
    """Both teams and the length.

    A name may hold a separator or look like a label, as "100 Thieves" does. So the reading that
    gives two known teams wins, with as few labels taken off as it needs.
    """
    readings = [
        (text[: cut.start()], text[cut.end() :])
        for rest, _ in _peeled(line, _AFTER)
        for text, _ in _peeled(rest, _BEFORE)
        for pattern in _BETWEEN
        for cut in re.finditer(pattern, text, re.IGNORECASE)
    ]
    if not readings:
        raise SpikerateError("Write it as: FNATIC vs Team Heretics, Bo3")

    def fit(names: tuple[str, str]) -> tuple[int, int]:
        known = sum(fold(name) in panel.team_lookup for name in names)
        return known, 0 if known == 2 else -len("".join(names))  # a typo is quoted without labels

    first, second = max(readings, key=fit)
    lengths = [n for end in (_AFTER, _BEFORE) for _, n in _peeled(line, end) if n]
    return panel.find_team(first), panel.find_team(second), int(lengths[0]) if lengths else 3


def _peeled(text: str, end: re.Pattern[str]) -> list[tuple[str, str | None]]:
    """The text, and what is left as each label comes off this end, with any length that it gave."""
    found: list[tuple[str, str | None]] = [(text, None)]
    while len(found) <= _MOST_LABELS and (label := end.search(text)):
        text = text[: label.start()] + text[label.end() :]
        found.append((text, label["length"]))
    return found
