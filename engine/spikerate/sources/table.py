"""Reading a user's file as a table of text."""

import io
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from spikerate.errors import SpikerateError
from spikerate.sources.spreadsheet import unguarded


class Upload(NamedTuple):
    """A file's name and content, whether it came from a disk or a browser."""

    name: str
    content: bytes

    @classmethod
    def of(cls, path: str | Path) -> "Upload":
        try:
            return cls(Path(path).name, Path(path).read_bytes())
        except OSError as error:
            raise SpikerateError(
                f"Could not read {path}: {error.strerror}. Check the path."
            ) from None


def read_table(upload: Upload) -> pd.DataFrame:
    """Every cell as text with no spaces around it. The index is the row number in the file."""
    content = io.BytesIO(upload.content)
    try:
        if upload.content.startswith(b"PAR1"):
            table = pd.read_parquet(content, dtype_backend="numpy_nullable").astype("string")
        else:
            table = pd.read_csv(content, dtype=str, keep_default_na=False).map(unguarded)
    except (ValueError, OSError) as error:
        raise SpikerateError(
            f"{upload.name} could not be read ({error}). Save it as CSV in UTF-8, or as Parquet."
        ) from None
    table.index += 2
    return table.fillna("").map(str.strip)
