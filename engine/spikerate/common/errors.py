"""The errors and problems that users are meant to see."""

from typing import NamedTuple


class SpikerateError(Exception):
    """Bad input or an unusable file. The message names the cause and the fix."""


class UnavailableError(SpikerateError):
    """A source could not be reached, or sent something other than what was asked for."""


class ChoiceError(SpikerateError):
    """A file leaves something open. The message names a flag; a page has its own way to choose."""

    def __init__(self, cause: str, by_flag: str) -> None:
        super().__init__(f"{cause} {by_flag}")
        self.cause = cause


class Problem(NamedTuple):
    """Something wrong with one row or page, and whether it was left out for that."""

    where: str
    message: str
    skipped: bool = True

    def __str__(self) -> str:
        return f"{self.where}: {self.message}"
