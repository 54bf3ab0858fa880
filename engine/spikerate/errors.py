"""The errors that users are meant to see."""


class SpikerateError(Exception):
    """Bad input or an unusable file. The message names the cause and the fix."""


class UnavailableError(SpikerateError):
    """A source could not be reached, or sent something other than what was asked for."""
