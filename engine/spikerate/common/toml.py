"""Reading the TOML files that people write by hand."""

import re
import tomllib
from collections.abc import Mapping
from typing import Any

from spikerate.common.errors import SpikerateError

_WORDS = {
    str: "text in quotation marks",
    int: "a whole number",
    list: "a list",
    dict: "a table",
    bool: "true or false",
}
_STRAIGHTENED = [
    str.maketrans("“”„\N{NO-BREAK SPACE}", '""" '),
    str.maketrans("“”„‘’\N{NO-BREAK SPACE}", '"""\'\' '),
]


def parse_toml(text: str, what: str) -> dict[str, Any]:
    """Text that is not valid as it stands is tried again without a word processor's marks."""
    text, faults = text.replace("\r\n", "\n").replace("\r", "\n"), []
    for reading in dict.fromkeys([text, *(text.translate(marks) for marks in _STRAIGHTENED)]):
        try:
            return tomllib.loads(reading)
        except (ValueError, RecursionError) as error:
            faults.append(error)
    raise SpikerateError(f"{what} is not valid TOML: {faults[-1]}. Correct it there.")


def checked(table: Any, types: Mapping[str, type], what: str, needed: list[str]) -> dict[str, Any]:
    """The table with its keys in lower case, once each is known and has a value of its type."""
    given = {key.lower(): value for key, value in table.items()} if isinstance(table, dict) else {}
    for key, value in given.items():
        if key not in types:
            raise SpikerateError(
                f"{what} has an unknown key {key!r}. Choose from {', '.join(types)}."
            )
        if types[key] is int and re.fullmatch(r"(bo)?\d{1,4}", str(value).lower()):
            given[key] = int(str(value).lower().removeprefix("bo"))
        elif types[key] is int or not isinstance(value, types[key]):
            raise SpikerateError(f"{what} has {key} = {value!r}. Make it {_WORDS[types[key]]}.")
    if missing := [key for key in needed if key not in given]:
        raise SpikerateError(f"{what} has no {missing[0]}. Add it.")
    return given
