"""Pages that were saved to a folder."""

from pathlib import Path

from spikerate.common.errors import SpikerateError
from spikerate.common.progress import Progress, silent
from spikerate.common.tables.upload import Upload, unpacked
from spikerate.results.sources.vlr import markup
from spikerate.results.sources.vlr.pages import Harvest


def read_folder(folder: Path, progress: Progress = silent) -> Harvest:
    """Read every `*.html` and `*.html.gz` in the folder and below it."""
    files = _pages_in(folder)
    harvest = Harvest()
    for done, file in enumerate(files):
        progress("Reading saved pages", done / len(files))
        where = file.relative_to(folder).as_posix()
        try:
            harvest.take(where, open_page(file), file.stat().st_mtime)
        except SpikerateError as error:
            harvest.refuse(where, str(error))
    return harvest


def open_page(file: Path) -> markup.Node:
    return markup.document(unpacked(Upload.of(file, markup.PAGE), markup.PAGE))


def _pages_in(folder: Path) -> list[Path]:
    try:
        if not folder.is_dir():
            raise SpikerateError(f"{folder} is not a folder. Give the one that holds the pages.")
        named = (f for f in folder.rglob("*") if f.name.lower().endswith((".html", ".html.gz")))
        files = sorted(file for file in named if file.is_file())
    except OSError as error:
        raise SpikerateError(
            f"Could not read {folder}: {error.strerror}. Check the path."
        ) from None
    if not files:
        raise SpikerateError(f"{folder} has no *.html or *.html.gz files. Save match pages there.")
    return files
