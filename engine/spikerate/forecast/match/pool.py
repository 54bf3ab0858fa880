"""The maps that a match is played from: the latest stage's, or a list of the user's."""

from collections.abc import Sequence
from difflib import get_close_matches

from spikerate.common.cache.memory import kept
from spikerate.common.errors import SpikerateError
from spikerate.common.names import spellings
from spikerate.common.words import listed
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.match.veto import LARGEST_POOL, Maps
from spikerate.results.panel import NONE, Panel

_MISSPELT = 0.8


def names_in(typed: str | Sequence[str] | None) -> list[str]:
    """From a comma list or a sequence."""
    names = typed.split(",") if isinstance(typed, str) else typed or ()
    return [name.strip() for name in names if name.strip()]


def with_pool(forecaster: Forecaster, names: Sequence[str] | None) -> tuple[Forecaster, Maps]:
    """A forecaster that knows each of these maps, and their numbers. None is the usual pool."""
    if names is None:
        return forecaster, forecaster.panel.map_pool
    names = [name for key, name in spellings(names).items() if key]
    forecaster = forecaster.knowing(names)
    return forecaster, tuple(map(forecaster.panel.find_map, names))


def typed_pool(panel: Panel, typed: str | Sequence[str] | None) -> list[str] | None:
    """A name that is nearly a known map's is taken for a slip, and any other for a new map."""
    if typed is None:
        return None
    names, known = names_in(typed), spellings(panel.map_names)
    keys = spellings(names)
    if "" in keys or not 2 <= len(keys) == len(names) <= LARGEST_POOL:
        raise SpikerateError(
            f"A map pool is 2 to {LARGEST_POOL} different maps. List each once, with commas between."
        )
    for key, name in keys.items():
        if key not in known and (near := get_close_matches(key, list(known), 1, _MISSPELT)):
            raise SpikerateError(
                f"Unknown map {name!r} in the pool. Did you mean {known[near[0]]}?"
            )
    return names


@kept(4)
def known_maps(panel: Panel) -> list[str]:
    """Those played or vetoed. A panel cut at a date still has names for the maps that came later."""
    numbers = {*panel.maps["map"].unique(), *panel.vetoes["map"].unique()} - {NONE}
    return sorted(panel.map_names[number] for number in numbers)


def unplayed_notes(forecaster: Forecaster, pool: Maps) -> list[str]:
    """A sentence, if the pool has maps that the results do not."""
    known, when = known_maps(forecaster.panel), " by then" if forecaster.as_of else ""
    new = [name for number in pool if (name := forecaster.panel.map_names[number]) not in known]
    if not new:
        return []
    return [
        f"The pool has {listed(new)}, which no one had played{when}. No team is given an edge there."
    ]
