"""Putting back a ledger that `ledger --out` saved, so that it outlives its dataset's file."""

from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from spikerate.common import home
from spikerate.common.dates import in_utc
from spikerate.common.errors import SpikerateError
from spikerate.common.tables.table import read_table
from spikerate.common.tables.upload import RESULTS, Upload
from spikerate.results.store import database, ledger
from spikerate.results.store.ledger import Entry

_OPTIONAL = {"event", "kind", "low", "high"}
_FIX = "Use a file that `spikerate ledger --out` wrote, unchanged."


def restore_ledger(dataset: str, file: str | Path) -> int:
    """Add the file's entries that the dataset lacks, and return how many there were.

    The dataset is made if need be. Entries are only ever added, so one of the two ledgers must
    begin with all of the other.
    """
    saved = _read(Upload.of(file, RESULTS))
    new: list[Entry] = []
    with database.writing(home.dataset_path(dataset)) as connection:
        stored = ledger.read_entries(connection)
        if any(_identity(a) != _identity(b) for a, b in zip(stored, saved, strict=False)):
            raise SpikerateError(
                f"{dataset!r} has frozen forecasts of its own that {Path(file).name} lacks, and two "
                "ledgers cannot be joined. Restore into a new dataset, before its first refresh "
                "or import."
            )
        if not (new := saved[len(stored) :]):
            raise database.UnchangedError
        ledger.add_entries(connection, new)
    return len(new)


def _identity(entry: Entry) -> tuple[object, ...]:
    return entry.match, entry.frozen_at, entry.p, entry.data_hash


def _read(upload: Upload) -> list[Entry]:
    table = read_table(upload, dict.fromkeys(Entry._fields, ()), RESULTS)
    if lacking := [field for field in Entry._fields if field not in table.headers]:
        raise SpikerateError(f"{upload.name} has no column {lacking[0]}. {_FIX}")
    columns = (
        [cell or (None if field in _OPTIONAL else "") for cell in table.cells(field)]
        for field in Entry._fields
    )
    entries, adapter = [], TypeAdapter(Entry)
    for number, cells in enumerate(zip(*columns, strict=True), table.first_row):
        try:
            entry = adapter.validate_python(dict(zip(Entry._fields, cells, strict=True)))
        except ValidationError as error:
            wrong = str(error.errors()[0]["loc"][0])
        else:
            wrong = next(iter(_impossible(entry)), "")
        if wrong:
            raise SpikerateError(f"Row {number} of {upload.name} has no valid {wrong}. {_FIX}")
        entries.append(
            entry._replace(frozen_at=in_utc(entry.frozen_at), starts_at=in_utc(entry.starts_at))
        )
    return entries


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
