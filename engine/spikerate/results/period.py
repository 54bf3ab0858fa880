"""A range of dates or patches to which records are limited."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from spikerate.common.arrays import Bools
from spikerate.common.dates import Day, parse_day
from spikerate.common.errors import SpikerateError
from spikerate.common.words import listed, written
from spikerate.results.panel import Panel

_ENOUGH_SERIES = 5


@dataclass(frozen=True)
class Period:
    """Both days are included, in UTC. With nothing set, it holds every result."""

    since: date | None = None
    until: date | None = None
    patches: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        panel: Panel,
        since: Day = None,
        until: Day = None,
        patches: str | Iterable[str] | None = None,
    ) -> "Period":
        """`patches` are names and ranges, such as `12.00,12.05-12.08`."""
        first, last = parse_day(since), parse_day(until)
        if (first or last) and not panel.dated:
            raise SpikerateError("These results have no dates. Leave the range of dates out.")
        if first and last and first > last:
            raise SpikerateError(
                f"The range ends on {last}, before it starts on {first}. Swap them."
            )
        typed = patches.split(",") if isinstance(patches, str) else patches or ()
        known = patches_of(panel)
        chosen = {patch for text in typed if text.strip() for patch in _named(text.strip(), known)}
        return cls(first, last, tuple(patch for patch in known if patch in chosen))

    @classmethod
    def season(cls, panel: Panel, teams: Sequence[int]) -> "Period":
        """From the start of the latest year that leaves each team five series, or all that it has."""
        entries = panel.entries
        latest = entries[entries["team"].isin(teams)].groupby("team").tail(_ENOUGH_SERIES)
        day = panel.day_of(int(latest["series"].min())) if len(latest) else None
        return cls(day and date(day.year, 1, 1))

    def marks(self, panel: Panel) -> Bools:
        """Which of the panel's series it holds."""
        days = panel.series["played_at"].to_numpy().astype("datetime64[D]")
        keep = np.ones(len(days), dtype=bool)
        if self.since:
            keep &= days >= np.datetime64(self.since)
        if self.until:
            keep &= days <= np.datetime64(self.until)
        if self.patches:
            keep &= panel.series["patch"].isin(self.patches).to_numpy()
        return keep

    def __str__(self) -> str:
        """Completes "results ...", as in `from 1 Jan 2026 on patch 12.05`."""
        parts = []
        if self.since:
            parts.append(f"from {written(self.since)}")
        if self.until:
            parts.append(f"{'to' if self.since else 'up to'} {written(self.until)}")
        if self.patches:
            noun = "patches" if len(self.patches) > 1 else "patch"
            parts.append(f"on {noun} {listed(self.patches)}")
        return " ".join(parts) or "of any date"


def patches_of(panel: Panel) -> list[str]:
    """Those that were played on, in the order of their numbers."""
    names = map(str, panel.series["patch"].dropna().unique())
    return sorted(names, key=lambda name: ([int(n) for n in re.findall(r"\d{1,9}", name)], name))


def _named(text: str, known: list[str]) -> list[str]:
    if not known:
        raise SpikerateError("These results name no patches. Use a range of dates.")
    ends = [text] if text in known else [end.strip() for end in re.split("[-–]", text, maxsplit=1)]
    if not set(ends) <= set(known):
        raise SpikerateError(
            f"{text!r} is not a patch of these results, or a range of two. They have {listed(known)}."
        )
    places = [known.index(end) for end in ends]
    return known[min(places) : max(places) + 1]
