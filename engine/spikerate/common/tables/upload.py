"""A user's file, and the limits that keep a wrong one from taking the machine down."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NamedTuple

from spikerate.common.errors import SpikerateError

LONGEST_CELL = 10_000
MOST_COLUMNS = 500
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
"""How an .xls file starts, and any workbook that has a password."""

DAMAGED_ARCHIVE = (OSError, EOFError, zlib.error, zipfile.BadZipFile, RuntimeError, ValueError)


class Limits(NamedTuple):
    """`megabytes` bounds both the file and what it unpacks to."""

    megabytes: int
    rows: int

    def check_size(self, name: str, size: int, share: float = 1) -> None:
        if size > self.megabytes * share * 1e6:
            raise SpikerateError(
                f"{name} holds more than {self.megabytes * share:,.0f} MB, which is the limit. "
                "Split it into smaller files."
            )

    def check_rows(self, name: str, rows: int) -> None:
        if rows > self.rows:
            raise SpikerateError(
                f"{name} has more than {self.rows:,} rows, which is the limit. "
                "Split it into smaller files."
            )


RESULTS = Limits(megabytes=100, rows=500_000)
TEXT = Limits(megabytes=1, rows=10_000)
GAMES = Limits(megabytes=600, rows=25_000_000)


class Upload(NamedTuple):
    """A file's name and content, whether it came from a disk or a browser.

    `encoding` is the one that the user stated. Without it, the encoding of text is detected.
    `sheets` are the tabs of a workbook that the user chose.
    """

    name: str
    content: bytes
    encoding: str | None = None
    sheets: tuple[str, ...] = ()

    @classmethod
    def of(cls, path: str | Path, limits: Limits, encoding: str | None = None) -> "Upload":
        file = Path(path)
        try:
            limits.check_size(file.name, size := file.stat().st_size)
            with file.open("rb") as stream:
                # A pipe has no size, and may have no end.
                content = stream.read() if size else _read_within(file.name, stream, limits)
        except OSError as error:
            raise SpikerateError(
                f"Could not read {path}: {error.strerror}. Check the path."
            ) from None
        return cls(file.name, content, encoding)


def unpacked(upload: Upload, limits: Limits) -> bytes:
    """The content, out of its gzip or its zip of one file. A workbook is checked and left packed."""
    name, content = upload.name, upload.content
    limits.check_size(name, len(content))
    try:
        if content.startswith(b"\x1f\x8b"):
            return _read_within(name, gzip.GzipFile(fileobj=io.BytesIO(content)), limits)
        if content.startswith(b"PK\x03\x04"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            limits.check_size(name, sum(entry.file_size for entry in archive.infolist()))
            files = [f for f in archive.namelist() if not f.endswith("/") and "__MACOSX" not in f]
            if len(files) == 1:
                return archive.read(files[0])
    except DAMAGED_ARCHIVE as error:
        raise SpikerateError(f"{name} is damaged ({error}). Save it again.") from None
    return content


def tab_choice(sheets: str | Iterable[str] | None) -> tuple[str, ...]:
    return (sheets,) if isinstance(sheets, str) else tuple(sheets or ())


def _read_within(name: str, stream: IO[bytes] | gzip.GzipFile, limits: Limits) -> bytes:
    content = io.BytesIO()
    while chunk := stream.read(1 << 22):
        content.write(chunk)
        limits.check_size(name, content.tell())
    return content.getvalue()
