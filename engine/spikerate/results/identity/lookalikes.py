"""Team names that may be one team. They are only ever suggested, never merged unasked."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process

from spikerate.common.names import core
from spikerate.results.identity import pro_scene
from spikerate.results.panel import Panel

_MOST_CHECKED, _MOST_SUGGESTED = 1000, 30


def lookalikes(panel: Panel, new: Sequence[int]) -> list[tuple[str, str]]:
    """For some of the `new` teams, a name that is alike and has played at least as much.

    Teams that have met each other, or whose names have different numbers, are not alike.
    """
    cores = [core(pro_scene.TAGS.get(name.upper(), name))[:40] for name in panel.teams]
    met = set(map(frozenset, panel.series[["team1", "team2"]].to_numpy().tolist()))
    maps = panel.standing["maps"].tolist()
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
            if senior and numbered_alike and cores[team] and frozenset((team, other)) not in met:
                found.append((panel.teams[team], panel.teams[other]))
                break
    return found[:_MOST_SUGGESTED]
