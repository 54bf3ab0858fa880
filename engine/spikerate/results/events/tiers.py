"""Which tier an event belongs to, and so which tier each team plays in."""

import re

import numpy as np
import pandas as pd

from spikerate.common.arrays import Ints
from spikerate.common.names import fold
from spikerate.results.identity.pro_scene import LEAGUES_BEGAN

TOP, SECOND, OPEN, GAME_CHANGERS = "Tier 1", "Tier 2", "Open", "Game Changers"
OLD_CIRCUIT = "VCT 2021-22"

_OTHER_NAMES = {
    fold(word): tier
    for tier, words in {
        TOP: ("top", "top tier", "pro", "VCT", "international"),
        SECOND: ("Challengers", "Ascension", "VCL"),
        OPEN: (OPEN, "open qualifier"),
        GAME_CHANGERS: (GAME_CHANGERS, "GC"),
    }.items()
    for word in words
}
_NUMBERED = re.compile(r"(?:t|tier)?\W*(\d{1,2})(?:\.0)?", re.I)

# An event takes the first tier whose words its name holds.
_NAMED = (
    (GAME_CHANGERS, r"game ?changers|\bGC\b"),
    (OPEN, r"open (qualifiers?|playoffs)"),
    (SECOND, r"challengers|ascension|\bVCL\b"),
    (TOP, r"\bVCT\b|champions tour|valorant (champions|masters)|lock//in|esports world cup"),
)
# Before the leagues there was one circuit, from qualifiers that anyone could enter up to Champions.
_NAMED_BEFORE_THE_LEAGUES = (
    _NAMED[0],
    (OLD_CIRCUIT, "|".join(words for _, words in _NAMED[1:])),
    (OLD_CIRCUIT, r"oceania tour|strike arabia|conquerors championship|skyesports champions"),
)

_KEPT_FOR = np.timedelta64(365, "D")
"""Anyone may enter an open event, so it does not move a team that has this lately played elsewhere."""


def tier_called(typed: str) -> str:
    """The usual name of a tier, from one such as `2`, `T2` or `Challengers`. Others are kept."""
    if number := _NUMBERED.fullmatch(typed.strip()):
        return f"Tier {int(number[1])}"
    return _OTHER_NAMES.get(fold(typed), " ".join(typed.split()))


def rank_of(tier: str) -> int:
    """How high a tier is expected to stand before any team has crossed, with 1 for the top."""
    if number := re.search(r"\b[1-9]\b", tier):
        return int(number[0])
    return 3 if tier in (OPEN, GAME_CHANGERS, OLD_CIRCUIT) else 2


def event_tiers(series: pd.DataFrame) -> pd.Series:
    """The tier that a source or a sheet gave each series, else the one that its event's name tells."""
    columns = series[["tier", "event"]].astype(object).fillna("")
    events = columns.assign(early=series["played_at"] < LEAGUES_BEGAN)
    numbers, distinct = pd.MultiIndex.from_frame(events).factorize()
    named = (tier_called(tier) or _from_name(event, early) for tier, event, early in distinct)
    spelt: dict[str, str] = {}
    tiers = [tier and spelt.setdefault(fold(tier), tier) for tier in named]
    return pd.Series(np.array(tiers, object)[numbers], series.index, object)


def _from_name(event: str, early: bool) -> str | None:
    rules = _NAMED_BEFORE_THE_LEAGUES if early else _NAMED
    return next((tier for tier, words in rules if re.search(words, event, re.I)), None)


def teams_tiers(series: pd.DataFrame) -> tuple[Ints, tuple[str, ...]]:
    """The tier of both teams of each series, and the tiers' names. Number 0 is always `TOP`.

    A team plays in the tier of its latest event that had one. Until it has played in any, it
    takes its opponent's, and failing that the top.
    """
    numbers, names = pd.factorize(pd.concat([pd.Series([TOP]), series["tier"]]))
    found = np.zeros((len(series), 2), int)
    if len(names) == 1:
        return found, (TOP,)
    is_open = [name == OPEN for name in names]
    tiers: dict[int, int] = {}
    until: dict[int, np.datetime64] = {}
    pairs, days = series[["team1", "team2"]].to_numpy().tolist(), series["played_at"].to_numpy()
    for row, (pair, tier) in enumerate(zip(pairs, numbers[1:].tolist(), strict=True)):
        for team, opponent in (pair, pair[::-1]):
            if tier < 0:
                tiers.setdefault(team, tiers.get(opponent, 0))
            elif not is_open[tier]:
                tiers[team], until[team] = tier, days[row] + _KEPT_FOR
            elif team not in until or days[row] > until[team]:
                tiers[team] = tier
        found[row] = tiers[pair[0]], tiers[pair[1]]
    return found, tuple(names)
