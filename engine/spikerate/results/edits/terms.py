"""What an import knew and was told. It is kept with the change, so that a replay does the same."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from spikerate.results.records import Unread


class Terms(NamedTuple):
    """`namesakes` are the numbers of earlier imports of a file of this name.

    `rematches` answers each `Doubt`, by its position, and `applied` each `Correction`, by its key.
    """

    namesakes: Sequence[int] = ()
    unread: Sequence[Unread] = ()
    rematches: Mapping[int, bool] = {}
    applied: Mapping[str, bool] = {}
