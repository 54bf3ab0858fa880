"""A season file as a form changes it. Whatever the form does not set stays as it was written."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import mode
from typing import Any

import tomli_w

from spikerate.common.toml import parse_toml
from spikerate.forecast.season.file import parse_season
from spikerate.forecast.season.league import FIXTURES, PLAYOFFS, SCHEDULES, league_meetings
from spikerate.results.events.catalogue import ALL_MATCHES, Event
from spikerate.results.events.phases import teams_of

_TEXT_OR_COMMENT = re.compile(
    r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|(#[^\r\n]*)''',
    re.DOTALL,
)
_WHOLE_SCHEDULE = 3
"""Fixtures are taken for a league's whole schedule if each team has this many to come."""


@dataclass(frozen=True)
class Draft:
    text: str

    @property
    def document(self) -> dict[str, Any]:
        document = _lowered(parse_toml(self.text, "The season file"))
        return document | {"events": list(map(_lowered, document["events"]))}

    @property
    def leagues(self) -> dict[int, dict[str, Any]]:
        """The events that are written as leagues, by their positions."""
        return {n: event for n, event in enumerate(self.document["events"]) if "groups" in event}

    def with_league(self, number: int, name: str, keys: Mapping[str, Any]) -> str:
        """The file with that `name`, and with these keys for one of its events."""
        document = self.document
        document["events"][number] |= keys
        return self._written(document | {"name": name})

    def with_ruling(self, key: str, ruling: Mapping[str, Any]) -> str:
        """With one more among its `penalties` or its `withdrawals`."""
        given = {name: value for name, value in ruling.items() if value != ""}
        return self._written(self.document | {key: [*self.document.get(key, []), given]})

    def without_ruling(self, number: int) -> str:
        """They are counted as `Season.rulings` are: the penalties and then the withdrawals."""
        document = self.document
        before = len(document.get("penalties", []))
        key, number = ("penalties", number) if number < before else ("withdrawals", number - before)
        del document[key][number]
        return self._written(document)

    def _written(self, document: Mapping[str, Any]) -> str:
        """Comments move to the top. A file that would not be read is refused."""
        if document == self.document:
            return self.text
        comments = "".join(f"{each}\n" for each in _TEXT_OR_COMMENT.findall(self.text) if each)
        return parse_season(comments + tomli_w.dumps(document)).text


def _lowered(table: Mapping[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in table.items()}


def suggested(event: Event) -> Draft:
    """A league with the groups, the schedule and the playoffs that its results and fixtures show."""
    meetings, first = league_meetings(event.meetings), event.phases[0]
    groups = {group.name: sorted(group.teams, key=str.casefold) for group in first.groups}
    home = {team: name for name, teams in groups.items() for team in teams}
    met = Counter(frozenset(meeting.teams) for meeting in meetings)
    legs, pairs = max(met.values()), sum(len(g) * (len(g) - 1) // 2 for g in groups.values())
    to_come = Counter(team for meeting in meetings if not meeting.played for team in meeting.teams)
    crossed = any(len({home.get(team) for team in pair}) > 1 for pair in met)
    listed = min(to_come[team] for team in home) >= _WHOLE_SCHEDULE
    own = crossed or legs > 2 or (listed and len(meetings) != legs * pairs)
    later = teams_of(meeting for meeting in event.meetings if meeting not in meetings)
    places = len(later) or max(1 << (len(home) // 2).bit_length() - 1, 2)
    each = min(max(places // len(groups), 1), *map(len, groups.values()))
    league = {
        **({} if event.name == ALL_MATCHES else {"name": event.name}),
        "schedule": FIXTURES if own else list(SCHEDULES)[legs - 1],
        "best_of": mode([meeting.best_of for meeting in meetings if meeting.best_of] or [3]),
        "playoff_places": each * len(groups),
        "playoff_format": PLAYOFFS[any("lower" in m.round.casefold() for m in event.meetings)],
        "groups": groups,
    }
    return Draft(tomli_w.dumps({"name": league.get("name", "The league"), "events": [league]}))
