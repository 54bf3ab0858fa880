"""Storing what was read from a user's file or saved pages, as one change that can be undone."""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from spikerate.common import home
from spikerate.common.dates import today
from spikerate.common.errors import ChoiceError, Problem, SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables.table import Tab
from spikerate.common.words import counted
from spikerate.ingest.changes import record_merge
from spikerate.ingest.first_use import open_contents
from spikerate.ingest.understood import understood
from spikerate.query.contents import Contents
from spikerate.query.upcoming import freeze
from spikerate.results.build import roll_call
from spikerate.results.edits import additions
from spikerate.results.edits import odd_dates as dating
from spikerate.results.edits.additions import Terms
from spikerate.results.edits.corrections import Correction
from spikerate.results.edits.hand_edits import Edits
from spikerate.results.edits.unread_rows import as_unread
from spikerate.results.events.tiers import series_by_tier
from spikerate.results.identity.aliases import Merges
from spikerate.results.identity.doubts import Doubt
from spikerate.results.identity.lookalikes import lookalikes
from spikerate.results.identity.short_names import offers
from spikerate.results.records import Reading, Series
from spikerate.results.store import changes, database, history, patches, results

_SAMPLE = 200
_MOST_ASKED = 20
_Key = TypeVar("_Key")

Which = bool | Collection[int]
"""All, none, or some of a list that a dry run gives, by their numbers from 1."""


class Answers(NamedTuple):
    """What the user says to a dry run's questions. None leaves a question open.

    `update` says which corrections to apply, and `rematches` which doubts are other matches than the
    stored ones. `pro_names` says which short names are the pro teams that they are offered as.
    """

    update: Which = False
    rematches: Which | None = None
    pro_names: Which | None = None
    keep_odd_dates: bool = False


NO_ANSWERS = Answers()


class Imported(NamedTuple):
    """What an import did, or would do.

    Attributes
    ----------
    skipped
        The maps that were `repeated`, those with a problem, and corrections that were not applied.
    lookalikes
        New team names beside others that may be the same team.
    sample
        The first of the series that were added.
    encoding
        The one that a text file was read in.
    corrections, updated
        The maps that contradict their stored copies, and how many of them were applied.
    fixtures
        How many matches still to come the file lists.
    joined
        Names in the file, each beside the pro team that it counts as.
    odd_dates
        How many maps were held back because they lie years from the rest.
    changed
        Whether the dataset is any different, if only by a detail that was missing.
    frozen
        How many forecasts were added to the ledger.
    shape, columns, unused
        What a row of the sheet is, the header that became each field, and the other headers.
    sheets
        Each tab of a workbook, with what was read from it or why it was left out.
    doubts
        Series that may be stored ones or rematches. Nothing is imported until they are answered.
    forfeits
        How many were added. They are not among the maps that were `added`.
    pro_names
        Short names in scrims that are still open, each beside the pro team that it may stand for.
    series, teams, maps, first_results
        How many the file holds, whether stored already or not, and its first results as sentences.
    tiers
        How many of the file's series and fixtures each tier has, whether given or told by the event.
    """

    dataset: str
    added: int
    skipped: int
    repeated: int
    problems: list[Problem]
    lookalikes: Sequence[tuple[str, str]] = ()
    sample: Sequence[Series] = ()
    encoding: str | None = None
    corrections: Sequence[Correction] = ()
    updated: int = 0
    fixtures: int = 0
    joined: Sequence[tuple[str, str]] = ()
    odd_dates: int = 0
    changed: bool = False
    frozen: int = 0
    shape: str | None = None
    columns: Mapping[str, str] = {}
    unused: Sequence[str] = ()
    doubts: Sequence[Doubt] = ()
    forfeits: int = 0
    pro_names: Sequence[tuple[str, str]] = ()
    sheets: Sequence[Tab] = ()
    series: int = 0
    teams: int = 0
    maps: int = 0
    first_results: Sequence[str] = ()
    tiers: Mapping[str, int] = {}

    @property
    def notes(self) -> list[str]:
        """What the file holds besides maps."""
        forfeits, fixtures = counted(self.forfeits, "forfeit"), counted(self.fixtures, "fixture")
        tiers = ", ".join(f"{tier[:40]} ({n:,} series)" for tier, n in self.tiers.items())
        said = {
            f"Tiers, from the top down: {tiers}.": len(self.tiers),
            f"{forfeits} will count in the standings, and in no rating.": self.forfeits,
            f"The file lists {fixtures} still to be played.": self.fixtures,
        }
        return [note for note, count in said.items() if count]

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in self._asdict().items() if key != "sample"} | {
            "problems": [str(problem) for problem in self.problems],
            "corrections": [correction.as_json() for correction in self.corrections],
            "by_hand": [n for n, each in enumerate(self.corrections, 1) if each.by_hand],
            "sheets": [tab._asdict() for tab in self.sheets],
            "doubts": [doubt.as_json() for doubt in self.doubts],
        }


class _Past(NamedTuple):
    """What a dataset holds before an import, and the number that the import gets."""

    series: list[Series]
    batch: int
    merges: Merges = ()
    namesakes: Sequence[int] = ()
    edits: Edits = ()
    names: Mapping[str, str] = {}


def add_reading(
    reading: Reading,
    dataset: str,
    answers: Answers = NO_ANSWERS,
    *,
    label: str = "results",
    copy_of: str | None = None,
    merges: Sequence[tuple[str, str]] = (),
    choices: Mapping[str, Any] | None = None,
    dry_run: bool = False,
) -> Imported:
    """Store what is new under a change named `label`, then any `merges` of names, all or nothing.

    `choices` say how the file was read, and are kept for the next one.
    """
    path = destination(dataset, copy_of)
    base = open_contents(copy_of) if copy_of and not path.exists() else None
    if copy_of and not base:
        reading = reading._replace(problems=[_not_copied(dataset, copy_of), *reading.problems])
    copied = [_unbatched(series) for series in stored_series(base.path)] if base else []
    work_out = partial(_worked_out, reading, dataset, answers)
    if dry_run:
        if not path.exists():
            return work_out(_Past(copied, 1, changes.merges(base.changes if base else ())))[0]
        with database.reading(path) as connection:
            past = _past(connection, label)
        return work_out(past)[0]

    with database.writing(path) as connection:
        if base:
            _start_as_copy(connection, base, copied)
        past = _past(connection, label)
        done, brought, terms, outcome = work_out(past)
        if done.doubts and answers.rematches is None:
            raise _question(done.doubts)
        if done.changed:
            kind: changes.Kind = "update" if done.updated else "import"
            history.record(
                connection, kind, label, brought, past.series, outcome, done.added, terms=terms
            )
            database.note_source(connection, "import")
        for pair in merges:
            record_merge(connection, *pair)
        if choices is not None and choices != _choices_in(database.read_meta(connection)):
            database.write_meta(connection, choices=json.dumps(choices))
        elif not (done.changed or base or merges):
            raise database.UnchangedError
    has_fixtures = any(not series.maps for series in outcome)
    return done._replace(frozen=freeze(dataset) if has_fixtures else 0)


def last_choices(dataset: str) -> dict[str, Any]:
    """How the dataset's last file was read. Empty if there was none."""
    return _choices_in(open_contents(dataset).meta) if home.dataset_path(dataset).exists() else {}


def destination(dataset: str, copy_of: str | None = None) -> Path:
    """The file that real results would go to, if they may."""
    if home.DEMO in (dataset, copy_of):
        raise SpikerateError(
            f"{home.DEMO!r} holds the simulated league, and real results never join it. "
            "Choose another dataset."
        )
    return home.dataset_path(dataset)


def stored_series(path: Path) -> list[Series]:
    """The results, then the fixtures."""
    with database.reading(path) as connection:
        return results.read_series(connection)


def _start_as_copy(connection: database.Connection, base: Contents, series: list[Series]) -> None:
    """With its settings, patches, merges and rules. Its ledger and its fits stay its own."""
    history.write_base(connection, series)
    patches.add_patches(connection, base.patches)
    meta = {key: base.meta[key] for key in base.meta.keys() - {"schema_version", "choices"}}
    database.write_meta(connection, **meta | {"copy_of": base.name})
    for pair in changes.merges(base.changes):
        changes.add_change(connection, "merge", *pair)
    if base.rules:
        kept = [change for change in base.changes if change.kind == "rules"]
        changes.add_rules(connection, kept[-1].name, base.rules)


def _not_copied(dataset: str, copy_of: str) -> Problem:
    """A weekly command may go on naming what its dataset began as, but nothing else."""
    stored = open_contents(dataset)
    if stored.meta.get("copy_of", home.REAL if stored.published else None) != copy_of:
        raise SpikerateError(
            f"There is a dataset {dataset!r} already, so it cannot start as a copy of {copy_of!r}. "
            "Name a new one with --dataset, or leave out --copy-of to add to this one."
        )
    message = f"{dataset!r} began as a copy of {copy_of!r}, which is not copied again."
    return Problem("--copy-of", message, skipped=False)


def _past(connection: database.Connection, label: str) -> _Past:
    made = changes.read_changes(connection)
    every = (*made, *changes.read_changes(connection, undone=True))
    return _Past(
        results.read_series(connection),
        changes.next_number(connection),
        changes.merges(made),
        [change.number for change in every if change.name.casefold() == label.casefold()],
        history.read_edits(connection),
        history.read_names(connection),
    )


def _question(doubts: Sequence[Doubt]) -> ChoiceError:
    lines = [f"  Question {n}: {doubt}\n" for n, doubt in enumerate(doubts[:_MOST_ASKED], 1)]
    if doubts[_MOST_ASKED:]:
        lines.append(f"  and {len(doubts) - _MOST_ASKED:,} more, which --dry-run lists.\n")
    return ChoiceError(
        f"{counted(len(doubts), 'result')} may be stored already, or may be from a rematch:\n"
        f"{''.join(lines)}Nothing was imported.",
        "Settle it with --rematches all to keep both, --rematches none if they are the stored "
        "matches, or the numbers of the rematches, as in --rematches 1,3.",
    )


def _answered(which: Which, questions: Sequence[_Key], noun: str) -> dict[_Key, bool]:
    if isinstance(which, bool):
        return dict.fromkeys(questions, which)
    chosen = set(which)
    if unknown := chosen.difference(range(1, len(questions) + 1)):
        raise SpikerateError(
            f"There is no {noun} {min(unknown)!r}: the file has {counted(len(questions), noun)}. "
            "Nothing was imported. A dry run lists them."
        )
    return {question: number in chosen for number, question in enumerate(questions, 1)}


def _worked_out(
    reading: Reading, dataset: str, answers: Answers, past: _Past
) -> tuple[Imported, list[Series], Terms, list[Series]]:
    """The report, the series that were taken in and on what terms, and all series afterwards."""
    stored, merges = past.series, past.merges
    update, rematches, pro_names, keep_odd_dates = answers
    late = dating.future(reading.series, today())
    incoming = _without(reading.series, late)
    strays = [] if keep_odd_dates else dating.strays(incoming, stored, merges)
    incoming = _without(incoming, strays)
    problems = [
        *reading.problems,
        *dating.listed(late, "a result cannot be dated after tomorrow. Correct the date."),
        *dating.listed(strays, "it lies years from the rest. Correct the date, or keep odd dates."),
    ]
    _check(stored, incoming, problems, dataset)
    tiers = series_by_tier(incoming)
    add = partial(
        additions.add, stored, incoming, past.batch, merges, update=bool(update), edits=past.edits
    )
    offered, names, confirmed = offers(incoming, stored, merges, past.names), dict(past.names), []
    if pro_names is not None:
        agreed = _answered(pro_names, offered, "short name")
        confirmed = [pair for pair in offered if agreed[pair]]
        names |= {fold(name): team if agreed[name, team] else name for name, team in offered}
        offered = []
    terms = Terms(past.namesakes, [*reading.unread, *as_unread(late + strays)], names=names)
    done = add(terms=terms)
    # The answers about rematches decide what corrections there are.
    positions = [doubt.position for doubt in done.doubts]
    if rematches is not None and (said := _answered(rematches, positions, "question")):
        terms = terms._replace(rematches=said)
        done = add(terms=terms)
    if update and not isinstance(update, bool):
        keys = [correction.key for correction in done.corrections]
        terms = terms._replace(applied=_answered(update, keys, "correction"))
        done = add(terms=terms)
    series_by_tier(done.series)  # refuses too many
    problems += done.problems
    waiting = sum(each.new is not None and not each.applied for each in done.corrections)
    alike, joined = _names(stored, done, merges) if done.added or done.fixtures else ([], [])
    asked = {*names, *(fold(name) for name, _ in offered)}
    spelt = {team for _, team in confirmed}
    maps = [played for series in done.added for played in series.maps]
    report = Imported(
        dataset,
        added=sum(not played.forfeit for played in maps),
        forfeits=sum(played.forfeit for played in maps),
        pro_names=offered,
        tiers=tiers,
        skipped=done.repeated + waiting + sum(problem.skipped for problem in problems),
        repeated=done.repeated,
        problems=problems,
        **understood(reading.series)._asdict(),
        lookalikes=[pair for pair in alike if fold(pair[0]) not in asked],
        sample=done.added[:_SAMPLE],
        corrections=done.corrections,
        updated=sum(each.applied for each in done.corrections),
        doubts=done.doubts,
        fixtures=done.fixtures,
        joined=[*confirmed, *(pair for pair in joined if pair[0] not in spelt)],
        odd_dates=sum(len(series.maps) for series in strays),
        changed=bool(done.added)
        or set(map(_unbatched, stored)) != set(map(_unbatched, done.series)),
    )
    return report, incoming, terms, done.series


def _check(
    stored: list[Series], incoming: list[Series], problems: list[Problem], dataset: str
) -> None:
    if not incoming:
        causes = "".join(f" {problem}" for problem in problems[:3])
        raise SpikerateError(f"No map could be imported.{causes or ' The file has no rows.'}")
    dated = incoming[0].played_at is not None
    if stored and dated != (stored[0].played_at is not None):
        raise SpikerateError(
            f"The file {'has' if dated else 'has no'} dates and the dataset {dataset!r} "
            f"{'has none' if dated else 'has them'}, so they cannot be put in one order. "
            "Import into a new dataset."
        )


def _names(
    stored: list[Series], done: additions.Added, merges: Merges
) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """New teams that look like others, and the file's names that count as a pro team."""
    panel = roll_call(done.series, merges)
    written = {series.series_id: series for series in done.series if series.maps}
    number, pro = dict[str, int](), set[int]()
    for key, *teams in panel.series[["series_id", "team1", "team2"]].to_numpy().tolist():
        if series := written.get(key):
            number.update(zip((series.team1, series.team2), teams, strict=True))
            pro.update(() if series.typed else teams)
    before = {name for s in stored for name in (s.team1, s.team2)}
    old = {number.get(name, panel.team_lookup.get(fold(name))) for name in before}
    typed = dict.fromkeys(name for s in done.added if s.typed for name in (s.team1, s.team2))
    joined = [(name, panel.teams[number[name]]) for name in typed if number.get(name) in pro]
    return lookalikes(panel, [team for team in range(len(panel.teams)) if team not in old]), joined


def _without(series: list[Series], left_out: list[Series]) -> list[Series]:
    gone = set(map(id, left_out))
    return [each for each in series if id(each) not in gone]


def _unbatched(series: Series) -> Series:
    maps = tuple(played._replace(batch=None) for played in series.maps)
    return series._replace(batch=None, maps=maps)


def _choices_in(meta: Mapping[str, str]) -> dict[str, Any]:
    return dict(json.loads(meta.get("choices", "{}")))
