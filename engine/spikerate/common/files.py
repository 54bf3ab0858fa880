"""Writing a file so that a reader, or a crash, finds the old one or the new one, whole."""

import uuid
from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed

from spikerate.common.errors import SpikerateError


def ending_in(path: str | Path, what: str, *endings: str) -> Path:
    """The path of a file that a user asked for. `what` says why it needs one of these endings."""
    if (file := Path(path)).suffix.lower() not in endings:
        raise SpikerateError(f"{what}, so {file.name} must end in {endings[0]}.")
    return file


def save(path: Path, content: bytes) -> None:
    """Write a file that a user asked for."""
    try:
        write_atomically(path, content)
    except OSError as error:
        raise SpikerateError(f"Could not write {path}: {error.strerror}. Check the path.") from None


def write_atomically(path: Path, content: bytes) -> None:
    draft = path.with_name(f".{uuid.uuid4().hex}.writing")
    try:
        draft.write_bytes(content)
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


# Windows refuses to replace a file while it is read, and to read it while it is replaced.
_patiently = retry(
    retry=retry_if_exception_type(PermissionError),
    stop=stop_after_delay(10),
    wait=wait_fixed(0.05),
    reraise=True,
)


@_patiently
def read_replaced(path: Path) -> bytes:
    """Read a file that another process may be replacing."""
    return path.read_bytes()


@_patiently
def move_into_place(draft: Path, path: Path) -> None:
    draft.replace(path)
