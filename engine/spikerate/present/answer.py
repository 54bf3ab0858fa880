"""What every front end draws: a lead sentence, then sections of tables, charts and notes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spikerate.present.charts.frame import Chart
    from spikerate.present.table import Table


class Lead:
    """The answer in a sentence. Each `{}` in it is filled with one of `names`, which stand out."""

    def __init__(self, sentence: str, *names: str) -> None:
        self.sentence, self.names = sentence, names

    def __str__(self) -> str:
        return self.written(str, str)

    def written(self, plain: Callable[[str], str], strong: Callable[[str], str]) -> str:
        first, *rest = map(plain, self.sentence.split("{}", len(self.names)))
        pairs = zip(self.names, rest, strict=False)
        return first + "".join(strong(name) + after for name, after in pairs)


@dataclass(frozen=True)
class Section:
    """`text` comes before the tables and `notes` after. Only the dashboard draws `charts`."""

    title: str = ""
    text: str = ""
    tables: "Sequence[Table]" = ()
    charts: "Sequence[Chart]" = ()
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Answer:
    lead: Lead | None
    sections: Sequence[Section] = ()
    notes: Sequence[str] = ()
