"""Joining a ledger that `ledger --out` saved to a dataset's own."""

from collections.abc import Sequence
from datetime import datetime
from itertools import count
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from spikerate.common import home
from spikerate.common.dates import in_utc
from spikerate.common.errors import SpikerateError
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Upload
from spikerate.results.build import build_panel
from spikerate.results.identity.same_match import SLOT, Listing, Meetings
from spikerate.results.panel import Panel
from spikerate.results.records import SCRIM
from spikerate.results.store import changes, database, ledger, results
from spikerate.results.store.ledger import Entry

_OPTIONAL = {"event", "kind", "low", "high"}
_FIX = "Use a file that `spikerate ledger --out` wrote, unchanged."


def restore_ledger(dataset: str, file: str | Path) -> int:
    """Add the file's entries that the dataset lacks, and return how many there were.

    The dataset is made if need be. A match that both ledgers forecast stays one match.
    """
    saved = _read(Upload.of(file, RESULTS))
    new: list[Entry] = []
    with database.writing(home.dataset_path(dataset)) as connection:
        stored = ledger.read_entries(connection)
        held = {_identity(entry): entry for entry in stored}
        for entry in saved:
            if _identity(entry) not in held:
                new.append(held.setdefault(_identity(entry), entry))
            elif abs(held[_identity(entry)].p - entry.p) > 1e-6:
                raise SpikerateError(
                    f"{Path(file).name} gives another chance for the forecast of {entry.team1} "
                    f"against {entry.team2} that was frozen at {entry.frozen_at:%Y-%m-%d %H:%M}, "
                    f"and a frozen forecast never changes. Nothing was restored. {_FIX}"
                )
        if not new:
            raise database.UnchangedError
        merges = changes.merges(changes.read_changes(connection))
        numbers = _numbers(saved, stored, build_panel(results.read_tables(connection), merges))
        ledger.add_entries(connection, [e._replace(match=numbers[e.match]) for e in new])
    return len(new)


def _identity(entry: Entry) -> tuple[object, ...]:
    return entry.fixture, entry.frozen_at, entry.model_version, entry.data_hash


def _numbers(saved: Sequence[Entry], stored: Sequence[Entry], panel: Panel) -> dict[int, int]:
    """The stored number of each saved match, which is a new one unless both ledgers have the match.

    They do if they ever listed the same teams under one id or at about one time.
    """

    def listings(entries: Sequence[Entry]) -> list[tuple[int, Listing]]:
        listed = ((e.match, Listing.numbered(e.fixture, panel.team_lookup)) for e in entries)
        return list(dict.fromkeys(listed))

    theirs, ours = listings(saved), listings(stored)
    pairs = Meetings([it for _, it in ours], SLOT).pair_off([it for _, it in theirs])
    shared = {theirs[one][0]: ours[other][0] for one, other in pairs.items()}
    held = {_identity(entry): entry.match for entry in stored}
    shared |= {entry.match: held[_identity(entry)] for entry in saved if _identity(entry) in held}
    fresh = count(max((entry.match for entry in stored), default=0) + 1)
    matches = dict.fromkeys(entry.match for entry in saved)
    return {match: shared.get(match) or next(fresh) for match in matches}


def _read(upload: Upload) -> list[Entry]:
    table = read_table(upload, dict.fromkeys(Entry._fields, ()), RESULTS)
    fields = [field for field in Entry._fields if field != "private" or field in table.headers]
    if lacking := [field for field in fields if field not in table.headers]:
        raise SpikerateError(f"{upload.name} has no column {lacking[0]}. {_FIX}")
    columns = (
        [cell or (None if field in _OPTIONAL else "") for cell in table.cells(field)]
        for field in fields
    )
    entries, adapter = [], TypeAdapter(Entry)
    for number, cells in enumerate(zip(*columns, strict=True), table.first_row):
        try:
            entry = adapter.validate_python(dict(zip(fields, cells, strict=True)))
        except ValidationError as error:
            wrong = str(error.errors()[0]["loc"][0])
        else:
            wrong = next(iter(_impossible(entry)), "")
        if wrong:
            raise SpikerateError(f"Row {number} of {upload.name} has no valid {wrong}. {_FIX}")
        frozen_at, starts_at = in_utc(entry.frozen_at), in_utc(entry.starts_at)
        entries.append(entry._replace(frozen_at=frozen_at, starts_at=starts_at))
    if "private" in fields:
        return entries
    # Release 0.2 marked nothing. From its first forecast of a scrim on, any chance may rest on one.
    since = min((e.frozen_at for e in entries if e.kind == SCRIM), default=datetime.max)
    return [entry._replace(private=entry.frozen_at >= since) for entry in entries]


def _impossible(entry: Entry) -> list[str]:
    sound = {
        "match": 0 < entry.match < 2**31,
        "best_of": 0 < entry.best_of < 100,
        "team1": bool(entry.team1),
        "team2": bool(entry.team2),
        "starts_at": 1970 <= entry.starts_at.year < 2200,
        "frozen_at": 1970 <= entry.frozen_at.year < 2200,
    }
    for field in ("p", "low", "high", "p_elo", "p_win_rate"):
        sound[field] = 0 <= (getattr(entry, field) or 0) <= 1
    return [field for field, passed in sound.items() if not passed]
