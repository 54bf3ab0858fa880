"""What every front end draws: a lead sentence, then sections of cards, tables and notes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from spikerate.present.bracket import Drawing
    from spikerate.present.table import Table


class Lead:
    """The answer in a sentence. Each `{}` in it is filled with one of `names`, which stand out."""

    def __init__(self, sentence: str, *names: str) -> None:
        self.sentence, self.names = sentence, names

    def __str__(self) -> str:
        return self.written(str, str)

    @property
    def parts(self) -> list[tuple[str, bool]]:
        """Each stretch of the sentence, and whether it stands out."""
        first, *rest = self.sentence.split("{}", len(self.names))
        parts = [(first, False)]
        for name, after in zip(self.names, rest, strict=False):
            parts += [(name, True), (after, False)]
        return parts

    def written(self, plain: Callable[[str], str], strong: Callable[[str], str]) -> str:
        return "".join(strong(text) if bold else plain(text) for text, bold in self.parts)


class Card(NamedTuple):
    """A figure in a box. Its `style` may be `form`, as a column's may."""

    name: str
    value: str
    note: str = ""
    help: str | None = None
    style: str = ""

    def __str__(self) -> str:
        return f"{self.name}: {self.value}" + (f" ({self.note})" if self.note else "")


@dataclass(frozen=True)
class Section:
    """`text` comes before the cards and tables, and `notes` after."""

    title: str = ""
    text: str = ""
    tables: "Sequence[Table]" = ()
    notes: Sequence[str] = ()
    cards: Sequence[Card] = ()
    brackets: "Sequence[Drawing]" = ()
    """A page draws these in place of the tables, which stand for them in text."""


@dataclass(frozen=True)
class Answer:
    lead: Lead | None
    sections: Sequence[Section] = ()
    notes: Sequence[str] = ()
