"""Writing a site into a folder that may hold last week's pages, and other people's files.

A file is ours if its first line says so and names that very file. So a copy that someone made of a
page is theirs, and there is no list of files to lose or to trust.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from spikerate.common.errors import SpikerateError
from spikerate.common.files import save

_COMMENTS = {".html": "<!-- {} -->", ".css": "/* {} */", ".js": "/* {} */"}


@dataclass(frozen=True)
class Published:
    """`files` begin with the first page. `notes` say what the site's limits left out."""

    files: tuple[Path, ...]
    removed: tuple[Path, ...]
    notes: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        paths = {"files": self.files, "removed": self.removed}
        return {key: list(map(str, each)) for key, each in paths.items()} | {"notes": self.notes}


def check_folder(folder: Path) -> None:
    if (folder.exists() or folder.is_symlink()) and not folder.is_dir():
        raise SpikerateError(
            f"{folder} is a file, and the site needs a folder of that name. "
            "Move the file, or publish to another folder."
        )


def write_site(folder: Path, texts: Mapping[str, str]) -> Published:
    """Nothing is written if any name is taken by a file that is not ours."""
    inner = sorted({PurePosixPath(name).parent.as_posix() for name in texts})
    try:
        for name in inner:
            check_folder(folder / name)
        for name in texts:
            path = folder / name
            if (path.exists() or path.is_symlink()) and not _is_ours(folder, name):
                raise SpikerateError(
                    f"{path} was not written by spikerate, so nothing was published. "
                    "Move that file, or publish to another folder."
                )
        for name in inner:
            (folder / name).mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            save(folder / name, _mark(name) + b"\n" + text.encode())
        found = (
            path.relative_to(folder).as_posix() for n in inner for path in (folder / n).iterdir()
        )
        stale = [folder / n for n in sorted(found) if n not in texts and _is_ours(folder, n)]
        for path in stale:
            path.unlink()
    except OSError as error:
        raise SpikerateError(
            f"Could not publish to {folder}: {error.strerror}. Check the path."
        ) from None
    return Published(tuple(folder / name for name in texts), tuple(stale))


def _mark(name: str) -> bytes:
    said = f"spikerate publish wrote {name}, and will replace it."
    return _COMMENTS[PurePosixPath(name).suffix].format(said).encode()


def _is_ours(folder: Path, name: str) -> bool:
    path = folder / name
    if (
        not name.isascii()
        or path.suffix not in _COMMENTS
        or path.is_symlink()
        or not path.is_file()
    ):
        return False
    try:
        with path.open("rb") as file:
            return file.read(len(_mark(name))) == _mark(name)
    except PermissionError:
        return False
