"""Whether two records are of one match. Every such question in the product is answered here.

They are if the teams are the same, in either order, the ids do not part them, and the times are
`close`. How close is one of the leeways below. `docs/data.md` gives the rule in full.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Container, Hashable, Mapping, Sequence
from datetime import datetime, time, timedelta
from itertools import chain
from typing import NamedTuple

import pandas as pd

from spikerate.common.names import fold
from spikerate.results.identity.aliases import Merges, current_name, merged_names
from spikerate.results.records import MADE_UP, Series

SLOT = timedelta(hours=6)
"""How far a match starts from its listed time without having moved."""
SITTING = timedelta(hours=12)
"""From the first map of a series to its last."""
TIME_ZONES = timedelta(hours=40)
"""Between two authors, each of whom may give a local day or time."""
RESUMED = timedelta(days=2)
"""Between the parts of a result that share an id. Any later, the id has been used again."""
POSTPONED = timedelta(days=14)
"""How far a fixture may move."""

_MOST_TRIED = 100
"""How many meetings are tried on each side of a time, which keeps the work linear."""


def has_time(moment: datetime | None) -> bool:
    return moment is not None and moment.time() != time()


def close(one: datetime | None, other: datetime | None, leeway: timedelta) -> bool:
    """A missing date parts nothing. Without an hour, a leeway of under a day is that same day."""
    if one is None or other is None:
        return True
    if leeway.days or (has_time(one) and has_time(other)):
        return abs(one - other) <= leeway
    return one.date() == other.date()


def real_id(series: Series) -> str | None:
    """The id that its file gave it. One that was already taken is stored with a `+` after it."""
    return None if series.series_id.startswith(MADE_UP) else series.series_id.partition("+")[0]


def same_id(one: Series, other: Series) -> bool:
    return bool(real_id(one)) and real_id(one) == real_id(other)


class Teams:
    """Says who is who, through ids, merges and pro renames."""

    def __init__(self, series: Sequence[Series], merges: Merges) -> None:
        named = dict.fromkeys(
            chain(((s.team1_id, s.team1) for s in series), ((s.team2_id, s.team2) for s in series))
        )
        self._by_id = {given: name for given, name in reversed(named) if given}
        self._merged = merged_names(merges, {fold(name) for _, name in named})
        self._known: dict[tuple[str, str | None], tuple[str, str]] = {}

    def of(self, series: Series) -> tuple[str, str]:
        first = self._names(series.team1, series.team1_id)
        second = self._names(series.team2, series.team2_id)
        return (first[0], second[0]) if first[0] != second[0] else (first[1], second[1])

    def _names(self, written: str, given: str | None) -> tuple[str, str]:
        """Its name today, and one that also tells it from a namesake."""
        if (written, given) not in self._known:
            name = self._by_id[given] if given else written
            name = self._merged.get(fold(name), name)
            self._known[written, given] = fold(current_name(name)), fold(name) + (given or "")
        return self._known[written, given]

    def listing(self, series: Series) -> "Listing":
        key = real_id(series)
        on_vlr = not series.typed and key is not None and key.isdigit()
        teams = frozenset(self.of(series))
        return Listing(teams, series.played_at, key, series.kind, series.event, on_vlr)


def same_occasion(one: Series, other: Series, *, alike: bool = False) -> bool:
    """Whether two results of the same teams can be one. `alike` says a map and score agree too."""
    ids, two_authors = (real_id(one), real_id(other)), one.typed != other.typed
    if two_authors:
        return one.kind == other.kind and close(one.played_at, other.played_at, TIME_ZONES)
    own, given = {one.team1_id, one.team2_id}, {other.team1_id, other.team2_id}
    if (None not in own | given and own != given) or (all(ids) and ids[0] != ids[1]):
        return False
    if all(ids) or (alike and has_time(one.played_at) != has_time(other.played_at)):
        return close(one.played_at, other.played_at, TIME_ZONES)
    return close(one.played_at, other.played_at, SITTING if any(ids) else timedelta())


def same_heading(one: Series, other: Series) -> bool:
    pairs = ((one.event, other.event), (one.stage, other.stage))
    agreed = all(not a or not b or a.casefold() == b.casefold() for a, b in pairs)
    return one.kind == other.kind and (agreed or one.typed != other.typed)


class Listing(NamedTuple):
    """A match as a whole. `teams` stands for both, in no order. `on_vlr` if the id is VLR.gg's."""

    teams: Hashable
    when: datetime | None
    id: str | None = None
    kind: str | None = None
    event: str | None = None
    on_vlr: bool = False

    @classmethod
    def numbered(cls, series: Series, lookup: Mapping[str, int]) -> "Listing":
        """With a panel's numbers for names, so that later merges and renames make no difference."""
        teams = frozenset(
            lookup.get(fold(name), fold(name)) for name in (series.team1, series.team2)
        )
        return cls(teams, series.played_at, real_id(series), series.kind, series.event)

    @classmethod
    def of_rows(cls, series: pd.DataFrame) -> list["Listing"]:
        """Of rows of a panel's series."""
        table = series[["series_id", "played_at", "team1", "team2", "kind", "event"]].astype(object)
        return [
            cls(frozenset((one, other)), when, real_id(Series(key, None, "", "")), kind, event)
            for key, when, one, other, kind, event in table.where(table.notna(), None).to_numpy()
        ]


class Meetings:
    """Dated listings, among which others are looked for within a `leeway`.

    If they are `played`, none is a fixture of a later day: teams may meet on consecutive days.
    If `strict`, a match that has moved must keep its event and id, or it is a rematch. At the listed
    time it need not, since two sources name and number one match differently.
    """

    def __init__(
        self,
        listings: Sequence[Listing],
        leeway: timedelta = TIME_ZONES,
        *,
        played: bool = False,
        strict: bool = False,
    ) -> None:
        self._listings, self._leeway, self._played, self._strict = listings, leeway, played, strict
        self._of_teams: dict[Hashable, list[tuple[datetime, int]]] = defaultdict(list)
        for when, position in sorted((it.when, n) for n, it in enumerate(listings) if it.when):
            self._of_teams[listings[position].teams].append((when, position))

    def like(self, one: Listing) -> list[int]:
        """The positions of those that it may be, the likeliest first."""
        return [position for _, position in sorted(self._ranked(one))]

    def pair_off(self, listings: Sequence[Listing]) -> dict[int, int]:
        """For each one's position, that of the same match here. The likeliest pairs go first."""
        pairs, taken = dict[int, int](), set[int]()
        for _, position, found in sorted(
            (rank, position, found)
            for position, one in enumerate(listings)
            for rank, found in self._ranked(one)
        ):
            if position not in pairs and found not in taken:
                pairs[position] = found
                taken.add(found)
        return pairs

    def _ranked(self, one: Listing) -> list[tuple[tuple[bool, bool, timedelta, bool], int]]:
        """By the same id, then by the listed time or day, then the nearest. Of two, the later."""
        meetings, ranked = self._of_teams.get(one.teams, []), []
        middle = bisect_left(meetings, (one.when or datetime.max,))
        for when, position in meetings[max(middle - _MOST_TRIED, 0) : middle + _MOST_TRIED]:
            other, listed = self._listings[position], one.when or when
            by_id, moved = bool(one.id) and one.id == other.id, not close(listed, when, SLOT)
            leeway = POSTPONED if by_id else self._leeway
            if one.kind != other.kind or not close(listed, when, leeway):
                continue
            early = listed - when > SLOT and when.date() != listed.date()
            events = {fold(event) for event in (one.event, other.event) if event}
            rematch = (
                (one.on_vlr and other.on_vlr)
                or (self._played and early)
                or (self._strict and moved and (bool(one.id and other.id) or len(events) > 1))
            )
            if by_id or not rematch:
                ranked.append(((not by_id, moved, abs(when - listed), when < listed), position))
        return ranked


def settled(
    fixtures: Sequence[Listing],
    results: Sequence[Listing],
    new: Container[tuple[Hashable, datetime | None]] | None = None,
    *,
    strict: bool = False,
) -> dict[int, int]:
    """For each fixture's position, that of its result.

    If the teams and times of the `new` results are given, only those may be long after a fixture.
    """
    played = Meetings(results, played=True, strict=strict).pair_off(fixtures)
    used = set(played.values())
    spare = [j for j, it in enumerate(results) if j not in used and (new is None or it[:2] in new)]
    left = [i for i in range(len(fixtures)) if i not in played]
    late = Meetings([results[j] for j in spare], POSTPONED, played=True, strict=strict)
    found = late.pair_off([fixtures[i] for i in left])
    return played | {left[i]: spare[j] for i, j in found.items()}
