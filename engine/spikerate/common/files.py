"""Writing a file so that a reader, or a crash, finds the old one or the new one, whole."""

import uuid
from pathlib import Path

from tenacity import retry, retry_if_exception_type, stop_after_delay, wait_fixed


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
