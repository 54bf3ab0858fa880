"""Printing. Results go to standard output; progress and warnings go to standard error."""

import io
import json
import math
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spikerate.common.progress import Progress
from spikerate.present.answer import Answer
from spikerate.present.text import Markdown, Plain, Style, harmless, written

if TYPE_CHECKING:
    from spikerate.common.errors import Problem
    from spikerate.present.canvas import Picture

_style = ContextVar[Style]("style")


def choose_style(markdown: bool) -> bool:
    """For all that the command then prints to standard output."""
    plain = Plain(shutil.get_terminal_size().columns) if sys.stdout.isatty() else Plain()
    _style.set(Markdown() if markdown else plain)
    return markdown


def tolerate_any_encoding() -> None:
    """A terminal that cannot show a name gets a stand-in character, not a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def say(text: str = "") -> None:
    style = _style.get(Plain())
    print(style.paragraph(text), end="\n\n" if isinstance(style, Markdown) else "\n", flush=True)


def show(answer: Answer, *notes: str) -> None:
    print(written(replace(answer, notes=[*answer.notes, *notes]), _style.get(Plain())))


def warn(text: str) -> None:
    print(harmless(text), file=sys.stderr, flush=True)


def warn_of(problems: "Sequence[Problem]", most: int = 20) -> None:
    for problem in problems[:most]:
        warn(f"{'Skipped' if problem.skipped else 'Kept'}. {problem}")
    if len(problems) > most:
        warn(f"... and {len(problems) - most:,} more; --json lists them.")


def save_image(picture: "Picture", file: Path) -> dict[str, object]:
    """Warns of the letters that it lacks, and gives the keys that JSON gains."""
    for note in picture.saved(file).notes:
        warn(note)
    return {"files": [str(file)], "notes": list(picture.notes)}


def print_json(document: object) -> None:
    print(json.dumps(_jsonable(document), indent=2, allow_nan=False))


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
