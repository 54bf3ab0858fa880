"""Dates that are probably mistyped. One result far in the future would age every other."""

from collections.abc import Sequence
from datetime import date, timedelta
from itertools import pairwise

from spikerate.common.errors import Problem
from spikerate.results.edits.corrections import described
from spikerate.results.events.fixtures import settled_by
from spikerate.results.identity.aliases import Merges
from spikerate.results.identity.same_match import Teams
from spikerate.results.records import Series

_YEARS_APART = timedelta(days=2 * 365)
_FEW = 0.1
"""Results are strays if a long gap parts them from the rest and they are at most this share."""


def future(incoming: Sequence[Series], today: date) -> list[Series]:
    """The results dated after tomorrow, which allows for every time zone.

    A team that withdraws forfeits its matches ahead of their days.
    """
    last = today + timedelta(days=1)
    played = (s for s in incoming if not all(m.forfeit for m in s.maps))
    return [s for s in played if s.played_at and s.played_at.date() > last]


def strays(incoming: Sequence[Series], stored: Sequence[Series], merges: Merges) -> list[Series]:
    """The few results that lie years from all the others, and from everything stored.

    A publisher's date is no typing error, and nor is one that a stored fixture announced.
    """
    played, coming = [s for s in incoming if s.maps], [s for s in stored if not s.maps]
    kept = {s.played_at for s in stored if s.maps} | {s.played_at for s in played if not s.typed}
    if coming:
        settling = settled_by(coming, played, played, Teams([*stored, *incoming], merges))
        kept |= {played[i].played_at for i in settling.values()}
    times = sorted(s.played_at for s in (*incoming, *stored) if s.played_at and s.maps)
    gaps = [i for i, (a, b) in enumerate(pairwise(times), 1) if b - a > _YEARS_APART]
    groups = [times[start:end] for start, end in pairwise([0, *gaps, len(times)])]
    largest = max(map(len, groups))
    few = min(max(_FEW * largest, 1), largest - 1)
    odd = {t for group in groups if len(group) <= few and kept.isdisjoint(group) for t in group}
    return [s for s in incoming if s.maps and s.played_at in odd]


def listed(series: Sequence[Series], message: str) -> list[Problem]:
    """One problem for each map."""
    return [Problem(described(s._replace(maps=(m,))), message) for s in series for m in s.maps]
