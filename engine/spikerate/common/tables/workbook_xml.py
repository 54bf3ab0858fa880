"""What calamine does not tell of a zipped workbook: its size once loaded, merges, empty formulas.

A few bytes can stand for billions of cells, which calamine would make room for at once.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from spikerate.common.errors import SpikerateError
from spikerate.common.tables.cells import ERRORS, NO_VALUE
from spikerate.common.tables.upload import Limits

Span = tuple[tuple[int, int], tuple[int, int]]
"""The row and column, from 0, of the first and the last of some merged cells."""

_BYTES_PER_CELL = 32


@dataclass
class Survey:
    """Of one tab. `text` counts its characters, and `faults` has the cells that hold no value."""

    rows: int = 0
    columns: int = 0
    text: int = 0
    merged: list[Span] = field(default_factory=list)
    faults: dict[tuple[int, int], str] = field(default_factory=dict)

    def reach(self, rows: int, columns: int, text: int) -> None:
        self.rows, self.columns = max(self.rows, rows), max(self.columns, columns)
        self.text += text

    def checked_size(self, file: str, tab: str, limits: Limits, before: int) -> int:
        """Its bytes in memory, with those of the tabs `before` it."""
        filled = sum(max(0, min(end[0], self.rows) - start[0]) for start, end in self.merged)
        size = before + self.text + _BYTES_PER_CELL * (self.rows * self.columns + filled)
        if size > 3e6 * limits.megabytes:
            raise SpikerateError(
                f"{file} is over the limit of {limits.megabytes:,} MB once it is opened: the tab "
                f"{tab!r} reaches row {self.rows:,} and column {self.columns:,}. Delete any stray "
                "cells, or split it into smaller files."
            )
        return size


def of_xlsx(archive: ZipFile) -> dict[str, Survey]:
    parts = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    strings = []
    if shared := parts.get("xl/sharedstrings.xml"):
        strings = [len("".join(item.itertext())) for item in _elements(archive, shared, "si")]
    links = _elements(archive, parts["xl/_rels/workbook.xml.rels"], "Relationship")
    targets = {link.get("Id"): link.get("Target", "").lower() for link in links}
    tabs = map(_attributes, _elements(archive, parts["xl/workbook.xml"], "sheet"))
    paths = {tab["name"]: re.sub("^/?(xl/)?", "xl/", targets.get(tab["id"], "")) for tab in tabs}
    surveys = {
        path: _xlsx_tab(archive, parts[path], strings) for path in {*paths.values()} & {*parts}
    }
    return {name: surveys.get(path, Survey()) for name, path in paths.items()}


def _xlsx_tab(archive: ZipFile, part: str, strings: list[int]) -> Survey:
    survey, row = Survey(), -1
    for element in _elements(archive, part, "row", "mergeCell"):
        if span := element.get("ref"):
            first, _, last = span.partition(":")
            survey.merged.append((_position(first), _position(last or first)))
            continue
        row, column = int(element.get("r", row + 2)) - 1, -1
        for cell in element:
            at, column = _position(cell.attrib["r"]) if "r" in cell.attrib else (row, column + 1)
            if held := {_local(child.tag): child.text for child in cell}:
                value, kind = held.get("v"), cell.get("t")
                survey.reach(
                    at + 1, column + 1, strings[int(value)] if value and kind == "s" else 0
                )
                # A formula whose result is the empty text has it stored.
                if "f" in held and not (value or "is" in held or (kind == "str" and "v" in held)):
                    survey.faults[at, column] = NO_VALUE
    return survey


def of_ods(archive: ZipFile) -> dict[str, Survey]:
    surveys, survey, row = {}, Survey(), 0
    for element in _elements(archive, "content.xml", "table-row", "table"):
        if _local(element.tag) == "table":
            name = _attributes(element)["name"]
            if name in surveys:
                raise ValueError(f"two tabs are named {name!r}")
            surveys[name], survey, row = survey, Survey(), 0
            continue
        down, column = int(_attributes(element).get("number-rows-repeated", 1)), 0
        for cell in element:
            own, text = _attributes(cell), "".join(cell.itertext())
            across = int(own.get("number-columns-repeated", 1))
            if len(cell) or own.keys() & {"value-type", "formula", "value", "string-value"}:
                spaces = sum(int(_attributes(inner).get("c", 0)) for inner in cell.iter())
                length = len(text) + len(own.get("string-value", "")) + spaces
                survey.reach(row + down, column + across, length * down * across)
            if "formula" in own and (text in ERRORS or not (len(cell) or "value-type" in own)):
                survey.faults[row, column] = text or NO_VALUE
            high, wide = (int(own.get(f"number-{way}-spanned", 1)) for way in ("rows", "columns"))
            if high * wide > 1:
                survey.merged.append(((row, column), (row + high - 1, column + wide - 1)))
            column += across
        row += down
    return surveys


def _elements(archive: ZipFile, part: str, *tags: str) -> Iterator[Element]:
    with archive.open(part) as stream:
        for _, element in iterparse(stream):
            if _local(element.tag) in tags:
                yield element
                element.clear()


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.attrib.items()}


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _position(address: str) -> tuple[int, int]:
    letters, column = address.rstrip("0123456789"), 0
    for letter in letters.upper()[:8]:
        column = 26 * column + ord(letter) - ord("@")
    return int(address[len(letters) :]) - 1, column - 1
