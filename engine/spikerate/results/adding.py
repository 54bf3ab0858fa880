"""Applying a user's file or edit to the stored results. `matching` says which maps are the same."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from operator import eq, not_
from typing import NamedTuple

from spikerate.common.errors import Problem
from spikerate.results import fixtures
from spikerate.results.aliases import Merges
from spikerate.results.corrections import Correction, described, differences
from spikerate.results.matching import Row, Teams, has_time, match, real_id, rows_of, same_occasion
from spikerate.results.merge import filled, free_id, revised
from spikerate.results.records import MapResult, Series


class Added(NamedTuple):
    """All `series` afterwards, and what became of the incoming ones.

    `repeated` counts the maps that were stored already, and `fixtures` the matches still to come.
    """

    series: list[Series]
    added: list[Series]
    repeated: int
    corrections: list[Correction]
    fixtures: int
    problems: list[Problem]


def add(
    stored: Sequence[Series],
    incoming: Sequence[Series],
    batch: int | None = None,
    merges: Merges = (),
    *,
    update: bool = False,
) -> Added:
    """Store the maps that are new, and fill gaps in those that are not.

    A map that contradicts its stored copy is a correction, which only `update` applies.
    """
    book = _Book(stored, incoming, merges)
    alone = [eq(*book.teams.of(series)) for series in incoming]
    problems = list(map(_against_itself, compress(incoming, alone)))
    incoming = list(compress(incoming, map(not_, alone)))
    played = [series for series in incoming if series.maps]
    if not book.rows:
        book.start_with(played, batch)
    sheet = [rows_of(series, book.teams) for series in played] if book.rows else []
    held, reissued = match([row for rows in sheet for row in rows], book.rows)

    # A map that has gone from the sheet is a correction if the rest of its series is still there.
    taken = set(held.values())
    still_there = {book.place[i] for i in taken}
    gone = [i for i, row in enumerate(book.rows) if row.played.batch in reissued and i not in taken]
    for i in gone:
        if book.place[i] in still_there:
            book.drop(i, batch, update)
    if missing := [book.rows[i] for i in gone if book.place[i] not in still_there]:
        problems.append(_left_out(missing))

    position = 0
    for rows in sheet:
        book.take(rows, [held.get(position + n) for n in range(len(rows))], batch, update)
        position += len(rows)
    listed = [series._replace(batch=batch) for series in incoming if not series.maps]
    results = book.series()
    coming = fixtures.relisted([s for s in stored if not s.maps], listed, reissued, book.teams)
    coming = fixtures.unsettled(coming, results, book.added, book.teams)
    count = sum(fixture.batch == batch for fixture in coming)
    return Added(results + coming, book.added, book.repeated, book.corrections, count, problems)


def replace(
    stored: Sequence[Series], old: Series, new: Sequence[Series], merges: Merges = ()
) -> list[Series]:
    """Put the one map of `new`, or nothing, in place of the one map of `old` if that is stored."""
    book = _Book(stored, [old, *new], merges)
    for i in match(rows_of(old, book.teams), book.rows, surely=True).held.values():
        if new:
            book.take(rows_of(new[0], book.teams), [i], book.rows[i].played.batch, update=True)
        else:
            book.drop(i, None, update=True)
    return book.series() + [series for series in stored if not series.maps]


@dataclass(eq=False, slots=True)
class _Slot:
    """A series being put together. Its maps are keyed so that sorting gives their playing order."""

    header: Series
    position: int
    maps: dict[int, MapResult] = field(default_factory=dict)
    claimed: bool = False


class _Book:
    """The stored results, open for changes. `rows[i]` began in the slot `place[i]`."""

    def __init__(
        self, stored: Sequence[Series], incoming: Sequence[Series], merges: Merges
    ) -> None:
        self.teams = Teams([*stored, *incoming], merges)
        self.rows: list[Row] = []
        self.place: list[_Slot] = []
        self.added: list[Series] = []
        self.corrections: list[Correction] = []
        self.repeated = 0
        self._slots: list[_Slot] = []
        self._meetings: dict[object, list[_Slot]] = defaultdict(list)
        for series in stored:
            if rows := rows_of(series, self.teams):
                slot = _Slot(series, len(self._slots), dict(enumerate(series.maps, len(self.rows))))
                self._slots.append(slot)
                self._meetings[rows[0].teams, rows[0].day or real_id(series)].append(slot)
                self.rows += rows
                self.place += [slot] * len(rows)
        self._next = len(self.rows)

    def start_with(self, results: Sequence[Series], batch: int | None) -> None:
        """With nothing stored there is nothing to compare, which halves what a large file needs."""
        for series in results:
            maps = tuple([played._replace(batch=batch) for played in series.maps])
            self.added.append(series._replace(maps=maps))

    def series(self) -> list[Series]:
        slotted = (
            slot.header._replace(maps=tuple(slot.maps[order] for order in sorted(slot.maps)))
            for slot in sorted(self._slots, key=lambda slot: slot.position)
            if slot.maps
        )
        ids: dict[str, Series] = {}
        for series in slotted if self.rows else self.added:
            key = free_id(series.series_id, ids)
            ids[key] = series if key == series.series_id else series._replace(series_id=key)
        return list(ids.values())

    def drop(self, i: int, batch: int | None, update: bool) -> None:
        self.corrections.append(Correction(_alone(self.rows[i]), None))
        self.place[i].maps[i] = self.rows[i].played._replace(batch=batch)
        if update:
            del self.place[i].maps[i]

    def take(
        self, rows: list[Row], held: list[int | None], batch: int | None, update: bool
    ) -> None:
        """Take in the rows of one series. `held` gives the stored map that each is, if any."""
        series, accepted, new = rows[0].series, list[tuple[Row, int]](), list[MapResult]()
        if (
            held[0] is not None
            and None not in held
            and self._repeats(series, self.place[held[0]], batch)
        ):
            return
        for row, i in zip(rows, held, strict=True):
            if i is None:
                new.append(row.played._replace(batch=batch))
                continue
            old = self.rows[i]
            self.place[i].maps[i] = old.played._replace(batch=old.played.batch and batch)
            fresh = _facing(_alone(row), row.listed, old.listed)
            if fields := differences(_alone(old), fresh, other_teams=row.teams != old.teams):
                self.corrections.append(Correction(_alone(old), fresh, fields))
            self.repeated += not fields
            # A publisher's map takes a user's corrections, but none of their other details.
            if update if fields else old.series.typed or not series.typed:
                accepted.append((row, i))
        if not accepted and not new:
            return
        home = self._home(rows[0], [i for i in held if i is not None], accepted)
        for row, i in accepted:
            self._revise(row, i, home)
        turned = self.teams.of(home.header)[0] != rows[0].listed[0]
        for played in new:
            home.maps[self._next] = played.swapped() if turned else played
            self._next += 1
        if new:
            self.added.append(series._replace(maps=tuple(new)))

    def _repeats(self, series: Series, slot: _Slot, batch: int | None) -> bool:
        """Take in a series that is exactly as stored, as most of a weekly sheet's are."""
        stored = tuple(played._replace(batch=None) for played in slot.maps.values())
        if slot.claimed or series != slot.header._replace(maps=stored):
            return False
        slot.maps = {i: m._replace(batch=m.batch and batch) for i, m in slot.maps.items()}
        slot.claimed, self.repeated = True, self.repeated + len(stored)
        return True

    def _home(self, row: Row, held: list[int], accepted: list[tuple[Row, int]]) -> _Slot:
        """The slot that an incoming series belongs in, with its details brought up to date."""
        series = row.series
        slots = [self.place[i] for i in held if self.rows[i].teams == row.teams]
        if when := row.day or real_id(series):
            near = self._meetings.get((row.teams, when), [])[:50]
            slots += [slot for slot in near if _same_heading(series, slot.header)]
        free = (slot for slot in slots if not (slot.claimed and _regroups(series, slot.header)))
        home = next((slot for slot in free if same_occasion(series, slot.header)), None)
        source = home or (self.place[accepted[0][1]] if accepted else None)
        if home is None:
            home = _Slot(series, source.position if source else len(self._slots))
            self._slots.append(home)
        if source and accepted and (source.header.typed or not series.typed):
            home.header = self._revised_header(source.header, series)
        home.claimed = True
        return home

    def _revised_header(self, old: Series, new: Series) -> Series:
        listed, stored = self.teams.of(new), self.teams.of(old)
        new = _facing(new, listed, stored)
        if set(listed) == set(stored):
            new = new._replace(team1=old.team1, team2=old.team2)  # the stored spelling stays
        else:
            old = old._replace(team1_id=None, team2_id=None)
        if same_occasion(new, old):
            if has_time(old.played_at) and not (has_time(new.played_at) and _regroups(new, old)):
                new = new._replace(played_at=old.played_at)
            if real_id(new) in (None, real_id(old)):
                new = new._replace(series_id=old.series_id)
        return filled(new, old)

    def _revise(self, row: Row, i: int, home: _Slot) -> None:
        old, slot = self.rows[i], self.place[i]
        stays = row.teams == old.teams and same_occasion(row.series, old.series, alike=True)
        target = slot if stays and not _regroups(row.series, old.series) else home
        before = old.series._replace(maps=(slot.maps.pop(i),))
        listed = self.teams.of(target.header)
        earlier = _facing(before, old.listed, listed).maps[0]
        played = revised(earlier, _facing(_alone(row), row.listed, listed).maps[0])
        target.maps[i] = played._replace(batch=earlier.batch)


def _regroups(new: Series, old: Series) -> bool:
    """Whether the incoming file knows better than the stored series which maps belong together."""
    return old.typed and bool(real_id(new) or not real_id(old))


def _same_heading(one: Series, other: Series) -> bool:
    pairs = ((one.event, other.event), (one.stage, other.stage))
    agreed = all(not a or not b or a.casefold() == b.casefold() for a, b in pairs)
    return one.kind == other.kind and (agreed or one.typed != other.typed)


def _facing(series: Series, listed: tuple[str, str], wanted: tuple[str, str]) -> Series:
    return series if listed[0] == wanted[0] or listed[1] == wanted[1] else series.swapped()


def _alone(row: Row) -> Series:
    return row.series._replace(maps=(row.played,))


def _against_itself(series: Series) -> Problem:
    return Problem(
        described(series),
        f"{series.team1} and {series.team2} were merged, and no team plays itself. "
        "Correct the row, or undo the merge.",
    )


def _left_out(rows: list[Row]) -> Problem:
    others = f" and {len(rows) - 1:,} more" * (len(rows) > 1)
    message = "stored from an earlier version of this file, which no longer lists it. Nothing was removed."
    return Problem(described(_alone(rows[0])) + others, message, skipped=False)


def tally(series: Sequence[Series]) -> Counter[str]:
    """Every map and fixture as it is described, for comparing two states of a dataset."""
    alone = (s._replace(maps=s.maps[n : n + 1]) for s in series for n in range(len(s.maps) or 1))
    return Counter(map(described, alone))
