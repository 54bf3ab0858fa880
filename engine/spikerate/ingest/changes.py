"""Changing a dataset by hand: merging teams, editing a result, keeping rules, undoing and deleting."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from spikerate.common import home
from spikerate.common.dates import today
from spikerate.common.errors import SpikerateError
from spikerate.common.tables.encoding import as_text
from spikerate.common.tables.upload import TEXT, Upload
from spikerate.common.words import counted
from spikerate.forecast.season.file import parse_season
from spikerate.ingest.first_use import open_contents
from spikerate.results.build import roll_call
from spikerate.results.edits import additions, odd_dates
from spikerate.results.edits.additions import Terms
from spikerate.results.edits.corrections import described
from spikerate.results.events.tiers import series_by_tier
from spikerate.results.identity.same_match import Teams
from spikerate.results.identity.split_series import rejoined
from spikerate.results.records import Series
from spikerate.results.store import changes, database, history, results
from spikerate.results.store.changes import Change


class Reversal(NamedTuple):
    """An undo or a redo, with the maps and fixtures that it removes and those that it brings back."""

    change: Change
    removed: list[str]
    restored: list[str]

    @property
    def summary(self) -> str:
        if not self.change.brings_results and not self.removed + self.restored:
            return "No result is removed."
        removed, restored = (counted(len(each), "row") for each in (self.removed, self.restored))
        if self.restored and not self.removed:
            return f"It brings back {restored}."
        back = f" and brings back {restored}" if self.restored else ""
        return f"It removes {removed}{back}."

    def as_json(self) -> dict[str, Any]:
        return self.change._asdict() | {"removed": self.removed, "restored": self.restored}


def merge_teams(dataset: str, name: str, into: str) -> Change:
    """Count one team's results as another's. The stored names are kept, so this can be undone."""
    with database.writing(open_contents(dataset).path) as connection:
        return record_merge(connection, name, into)


def record_merge(connection: database.Connection, name: str, into: str) -> Change:
    stored = results.read_series(connection)
    merged = changes.merges(changes.read_changes(connection))
    panel = roll_call(stored, merged)
    pair = name, into = panel.teams[panel.find_team(name)], panel.teams[panel.find_team(into)]
    after = roll_call(stored, [*merged, pair])
    if len(after.teams) == len(panel.teams):
        raise SpikerateError(
            f"{name} and {into} are one team already, or their ids keep them apart."
        )
    lost = set(panel.series["series_id"]) - set(after.series["series_id"])
    if any(series.maps and series.series_id in lost for series in stored):
        raise SpikerateError(f"{name} and {into} have played each other, so they are two teams.")
    outcome = rejoined(stored, [*merged, pair])
    return history.record(
        connection, "merge", name, [], stored, outcome, terms=Terms(), merged_into=into
    )


def edit_result(dataset: str, old: Series, new: Series | None) -> Change:
    """Replace one stored map, or delete it if there is no `new`. Each is a series of that one map."""
    brought = [old, new] if new else [old]
    if odd_dates.future(brought[1:], today()):
        raise SpikerateError("A result cannot be dated after tomorrow. Correct the date.")
    with database.writing(open_contents(dataset).path) as connection:
        stored = results.read_series(connection)
        merges = changes.merges(changes.read_changes(connection))
        if new and len(set(Teams([*stored, new], merges).of(new))) == 1:
            raise SpikerateError(f"{new.team1} cannot play itself. Correct one of the teams.")
        outcome = additions.replace(stored, old, brought[1:], merges)
        if outcome == stored:
            raise SpikerateError(
                f"Nothing changed: {described(old)} is the same as before, or is no longer stored."
            )
        series_by_tier(outcome)  # refuses too many
        kind: changes.Kind = "edit" if new else "deletion"
        return history.record(
            connection, kind, described(old), brought, stored, outcome, terms=Terms()
        )


def set_scrim_weight(dataset: str, weight: float) -> None:
    """Say what a scrim counts for: 1 is as much as an official match, and 0 leaves scrims out."""
    if not 0 <= weight <= 1:
        raise SpikerateError(
            f"A scrim cannot weigh {weight:g}. Choose from 0, which leaves scrims out, to 1, which "
            "counts them as official matches."
        )
    data = open_contents(dataset)
    if weight == 0 and data.scrim_maps and not data.panel.official.any():
        raise SpikerateError(
            f"{dataset!r} holds only scrims, so a weight of 0 would leave nothing. Choose more."
        )
    with database.writing(data.path) as connection:
        database.write_meta(connection, scrim_weight=str(float(weight)))


def keep_rules(dataset: str, text: str) -> Change | None:
    """Make a season file's text the dataset's rules, or with no text remove them. None if they are so."""
    name = (parse_season(text).name or "the season") if text else ""
    with database.writing(open_contents(dataset).path) as connection:
        if changes.read_rules(connection) != text:
            return changes.add_rules(connection, name, text)
        raise database.UnchangedError
    return None


def keep_season(
    dataset: str, file: str | Path | None, encoding: str | None = None
) -> Change | None:
    """Store a season file as the dataset's rules, as a change that can be undone. None removes them."""
    if file is None:
        return keep_rules(dataset, "")
    text = as_text(Upload.of(file, TEXT, encoding))[0]
    return keep_rules(dataset, parse_season(text).text)


def undo(dataset: str, number: int | None = None, *, dry_run: bool = False) -> Reversal:
    """Take back a change, by default the latest. Maps that a later import also held stay."""
    return _reverse(dataset, number, undone=True, dry_run=dry_run)


def redo(dataset: str, number: int | None = None) -> Reversal:
    """Put back a change that was undone, by default the last such."""
    return _reverse(dataset, number, undone=False, dry_run=False)


def deletion_warning(dataset: str) -> str:
    """What would go with the dataset. One that does not open can still be deleted."""
    _existing(dataset)
    try:
        data = open_contents(dataset)
    except SpikerateError:
        return "Its file does not open, and goes with any results and ledger in it."
    left_out = 0 if data.scrim_weight else data.scrim_maps
    held = counted(len(data.panel.maps) + left_out, "map")
    warning = f"It goes with its {held}, its fixtures, its fits and its changes."
    if not data.entries:
        return warning
    return (
        f"{warning} So does its ledger of {counted(len(data.entries), 'frozen forecast')}, which "
        "cannot be made again. To keep the ledger, first run "
        f"`spikerate ledger --dataset {dataset} --out ledger.csv --with-scrims`."
    )


def delete_dataset(dataset: str) -> None:
    """Remove its file, with its ledger, its fits and its record of changes, for good."""
    database.delete(_existing(dataset))


def _existing(dataset: str) -> Path:
    if not (path := home.dataset_path(dataset)).exists():
        raise SpikerateError(f"There is no dataset {dataset!r} to delete.")
    return path


def _reverse(dataset: str, number: int | None, *, undone: bool, dry_run: bool) -> Reversal:
    with database.writing(open_contents(dataset).path) as connection:
        options = changes.read_changes(connection, undone=not undone)
        change = _chosen(options, number, dataset, "undo" if undone else "redo")
        stored = results.read_series(connection)
        outcome = history.set_undone(connection, change, undone, stored)
        if any(each.brings_results for each in changes.read_changes(connection)):
            database.note_source(connection, "import")
        elif change.brings_results:
            database.forget_source(connection, "import")
        if dry_run:
            raise database.UnchangedError
    before, after = additions.tally(stored), additions.tally(outcome)
    return Reversal(change, list((before - after).elements()), list((after - before).elements()))


def _chosen(options: Sequence[Change], number: int | None, dataset: str, verb: str) -> Change:
    for change in reversed(options):
        if number in (None, change.number):
            return change
    listed = "; ".join(f"{change.number}: {change}" for change in options) or "none"
    raise SpikerateError(f"{dataset!r} has no such change to {verb}. Those it has: {listed}.")
