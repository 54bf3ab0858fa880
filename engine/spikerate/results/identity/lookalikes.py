"""Team names that may be one team. They are only ever suggested, never merged unasked."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process

from spikerate.common.arrays import Ints
from spikerate.common.names import core
from spikerate.results.identity import pro_scene

_MOST_CHECKED, _MOST_SUGGESTED = 1000, 30


def lookalikes(
    teams: Sequence[str], pairs: Ints, maps_played: Ints, new: Sequence[int]
) -> list[tuple[str, str]]:
    """For some of the `new` teams, a name that is alike and has played at least as much.

    Each of the `pairs` is a series, of `maps_played`. Teams that have met each other, or whose
    names have different numbers, are not alike.
    """
    cores = [core(pro_scene.TAGS.get(name.upper(), name))[:40] for name in teams]
    met = set((pairs.min(axis=1) * len(teams) + pairs.max(axis=1)).tolist())
    maps = np.bincount(pairs.ravel(), maps_played.repeat(2), len(teams)).tolist()
    checked, old = list(new)[:_MOST_CHECKED], set(range(len(cores))) - set(new)
    likeness = process.cdist(
        [cores[team] for team in checked], cores, scorer=fuzz.ratio, score_cutoff=82, dtype=np.uint8
    )
    found = []
    for team, row in zip(checked, likeness, strict=True):
        alike = np.flatnonzero(row)
        for other in alike[np.argsort(row[alike])[::-1][:10]].tolist():
            senior = other in old or (maps[other], -other) > (maps[team], -team)
            numbered_alike = re.findall(r"\d+", cores[team]) == re.findall(r"\d+", cores[other])
            have_met = min(team, other) * len(teams) + max(team, other) in met
            if senior and numbered_alike and cores[team] and not have_met:
                found.append((teams[team], teams[other]))
                break
    return found[:_MOST_SUGGESTED]
