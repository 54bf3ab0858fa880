"""Printing. Results go to standard output; progress and warnings go to standard error."""

import io
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from spikerate.common.progress import Progress

if TYPE_CHECKING:
    from spikerate.common.errors import Problem

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_NUMERIC = re.compile(r"[-+−–<>\d.,% to]*")


def tolerate_any_encoding() -> None:
    """A terminal that cannot show a name gets a stand-in character, not a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def say(text: str = "") -> None:
    print(_plain(text), flush=True)


def warn(text: str) -> None:
    print(_plain(text), file=sys.stderr, flush=True)


def warn_of(problems: "Sequence[Problem]", most: int = 20) -> None:
    for problem in problems[:most]:
        warn(f"{'Skipped' if problem.skipped else 'Kept'}. {problem}")
    if len(problems) > most:
        warn(f"... and {len(problems) - most:,} more; --json lists them.")


def print_json(document: object) -> None:
    print(json.dumps(_jsonable(document), indent=2, allow_nan=False))


def print_table(headers: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    cells = [["" if cell is None else _plain(str(cell)) for cell in row] for row in rows]
    columns = (
        Column(
            Text(_plain(header)),
            justify="right" if all(_NUMERIC.fullmatch(r[i]) for r in cells) else "left",
        )
        for i, header in enumerate(headers)
    )
    table = Table(*columns, box=box.SIMPLE_HEAD, pad_edge=False)
    for row in cells:
        table.add_row(*map(Text, row))  # as Text, a name such as [red] is not markup
    Console(width=None if sys.stdout.isatty() else 160).print(table)


def figure(value: Any, pattern: str = ".3f") -> str:
    """A number, or nothing where there is none."""
    return "" if value is None or value != value else format(value, pattern)


def between(low: Any, high: Any, pattern: str = ".3f") -> str:
    return figure(low, pattern) and f"{figure(low, pattern)} to {figure(high, pattern)}"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal, and a line per step in a log."""
    if not sys.stderr.isatty():
        said = set()

        def log(step: str, fraction: float) -> None:
            if step not in said:
                said.add(step)
                warn(f"{step} ({fraction:.0%})")

        yield log
        return

    from rich import progress
    from rich.console import Console

    label = progress.TextColumn("{task.description}", markup=False)
    columns = (label, *progress.Progress.get_default_columns()[1:3], progress.TimeElapsedColumn())
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=1, visible=False)
        yield lambda step, done: bar.update(task, description=step, completed=done, visible=True)


def _plain(text: str) -> str:
    """Users' text must not steer the terminal."""
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def _jsonable(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    if hasattr(value, "isoformat"):
        return value.isoformat() if value == value else None
    value = value.item() if hasattr(value, "item") else value
    return None if isinstance(value, float) and not math.isfinite(value) else value


def say_encoding(encoding: str | None) -> None:
    """Only text files have one, and only a code page can have been guessed wrongly."""
    if encoding:
        certain = encoding.startswith(("ascii", "utf"))
        say(f"Read as {encoding}." + ("" if certain else " If names look wrong, set --encoding."))
