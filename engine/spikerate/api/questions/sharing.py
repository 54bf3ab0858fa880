"""Forecasts as files that others can open: an image and a web site."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from spikerate.api.questions.matches import MatchQuestions
from spikerate.api.questions.model import LayerChoice
from spikerate.common.dates import Day
from spikerate.common.files import ending_in, save
from spikerate.common.progress import Progress, silent
from spikerate.model.layers import parse_layers
from spikerate.query.basis import source_line
from spikerate.query.scenarios import RosterChoice

if TYPE_CHECKING:  # Pillow and Jinja are imported only when needed
    from spikerate.present.card import Card
    from spikerate.present.site.folder import Published


class SharingQuestions(MatchQuestions):
    def card(
        self,
        team1: str,
        team2: str,
        *,
        out: str | Path | None = None,
        map_name: str | None = None,
        maps: str | Sequence[str] | None = None,
        first_pick: str | None = None,
        best_of: int | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> "Card":
        """What `predict` says, as a `png` of 1200 by 675 pixels, which is saved as `out` if given."""
        from spikerate.present.card import draw_card

        file = None if out is None else ending_in(out, "A card is an image", ".png")
        prediction = self.predict(
            team1,
            team2,
            map_name=map_name,
            maps=maps,
            first_pick=first_pick,
            best_of=best_of,
            layers=layers,
            as_of=as_of,
            method=method,
            rosters=rosters,
            progress=progress,
        )
        card = draw_card(prediction, source_line(self, prediction.as_of, what_if=bool(rosters)))
        if file:
            save(file, card.png)
        return card

    def publish(
        self,
        folder: str | Path,
        *,
        title: str | None = None,
        layers: LayerChoice = None,
        progress: Progress = silent,
    ) -> "Published":
        """Write a static site, and say which `files` were written and which were `removed`.

        It is made from official results alone. Only what an earlier `publish` wrote in the
        folder is ever replaced or removed.
        """
        from spikerate.present.site.contents import publish

        return publish(self, Path(folder), title, parse_layers(layers), progress)
