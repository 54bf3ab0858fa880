"""The one error that users are meant to see."""


class SpikerateError(Exception):
    """Bad input or an unusable file. The message names the cause and the fix."""
