"""Writing tables that a spreadsheet opens without running any of the text in them."""

import re

import pandas as pd

_FORMULA = re.compile(r"^(?='*[=+\-@\t\r])")
_GUARD = re.compile(r"^'(?='*[=+\-@\t\r])")


def to_csv(table: pd.DataFrame) -> bytes:
    """Text that could be a formula gets a leading apostrophe, which `unguarded` takes off again."""

    def guarded(cell: object) -> object:
        return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell

    texts = [name for name in table if not pd.api.types.is_numeric_dtype(table[name])]
    safe = table.assign(**{str(name): table[name].map(guarded) for name in texts})
    return safe.rename(columns=guarded).to_csv(index=False, lineterminator="\n").encode()


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell)
