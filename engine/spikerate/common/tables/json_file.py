"""Finding the rows in a JSON file, however the program that wrote it nests them."""

import itertools
import json
from typing import Any

from spikerate.common.errors import SpikerateError
from spikerate.common.tables.upload import Limits


def records_in(name: str, content: bytes, limits: Limits) -> list[Any] | None:
    """The list in a JSON or JSON Lines file, bare or under a key. None if it is neither."""
    start = content[:200].lstrip()
    if not (
        start.startswith(b"{") or (start.startswith(b"[") and start[1:].lstrip()[:1] in b"{[]")
    ):
        return None
    limits.check_size(name, len(content), share=0.25)  # Python objects are many times their text
    try:
        try:
            document = json.loads(content)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":
                raise
            document = [json.loads(line) for line in content.splitlines() if line.strip()]
    except (ValueError, RecursionError) as error:
        raise SpikerateError(f"{name} is not valid JSON ({error}). Export it again.") from None
    if isinstance(document, list):
        return document
    lists = [value for value in document.values() if isinstance(value, list)]
    nested = [value for value in lists if value and isinstance(value[0], dict | list)]
    if nested and len(lists) < max(len(document), 2):
        records = max(nested, key=len)
        return [document["columns"], *records] if "columns" in document else records
    if document and all(isinstance(value, dict | list) for value in document.values()):
        columns = [list(v.values()) if isinstance(v, dict) else v for v in document.values()]
        return [list(document), *map(list, itertools.zip_longest(*columns))]
    return [document]
