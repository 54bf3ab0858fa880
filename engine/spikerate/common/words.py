"""Dates and counts as they are written in sentences."""

from collections.abc import Iterable
from datetime import date


def written(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def counted(count: int, noun: str) -> str:
    """`1 map`, `2 maps`, `2 series`."""
    return f"{count:,} {noun}{'' if count == 1 or noun.endswith('s') else 's'}"


def listed(names: Iterable[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def chance(p: float, decimals: int = 1) -> str:
    """`12.3%`. What is merely unlikely is `<0.1%` and never `0.0%`, and likewise near certainty."""
    if p in (0, 1):
        return f"{p:.0%}"
    step = 10.0 ** -(decimals + 2)
    shown = min(max(p, step), 1 - step)
    return f"{'<' * bool(p < shown)}{'>' * bool(p > shown)}{shown:.{decimals}%}"


def chances_between(low: float, high: float) -> str:
    """An interval of chances, which is empty once the matter is settled."""
    if low == high:
        return ""
    ends = (chance(min(max(end, 1e-9), 1 - 1e-9)) for end in (low, high))
    return " to ".join(dict.fromkeys(ends))
