"""How long work reports on itself without knowing who is watching."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Takes what is being done and the fraction of the whole that is finished."""


def silent(step: str, fraction: float) -> None:
    """Report to no one."""


def span(progress: Progress, start: float, end: float) -> Progress:
    """Give one stage of a longer job its own share of the bar."""
    return lambda step, fraction: progress(step, start + (end - start) * fraction)
