"""Short names in a team's scrims, such as KC or Vitality, and the pro teams that they may stand for.

A confirmed name is replaced in scrims alone. A merge would also reach official results.
"""

from collections.abc import Mapping, Sequence

from spikerate.common.names import fold, named
from spikerate.results.build import panel_of
from spikerate.results.identity.aliases import Merges, current_name
from spikerate.results.records import SCRIM, Series

Names = Mapping[str, str]
"""The name to store for each folded name that the user was asked about."""


def offers(
    incoming: Sequence[Series], stored: Sequence[Series], merges: Merges, answered: Names
) -> list[tuple[str, str]]:
    """Each name beside the only pro team that it fits, unless the two have met or it is spoken for."""
    scrims = [(s.team1, s.team2) for s in incoming if _is_typed_scrim(s)]
    published = [s for s in stored if s.maps and not s.typed]
    if not (scrims and published):
        return []
    pros = panel_of(published, merges)
    official = (s for s in (*stored, *incoming) if s.typed and s.kind != SCRIM)
    taken = {fold(name) for s in official for name in (s.team1, s.team2)}
    taken |= {*answered, *(fold(name) for name, _ in merges)}
    met = {frozenset(fold(answered.get(fold(name), name)) for name in pair) for pair in scrims}
    found = []
    for key, name in {fold(name): name for pair in scrims for name in pair}.items():
        begun = {n for full, n in pros.team_lookup.items() if full.startswith(f"{key} ")}
        number = named(name, pros.team_lookup)
        if key in taken or (number is None and len(begun) != 1):
            continue
        team = pros.teams[begun.pop() if number is None else number]
        if fold(current_name(name)) != fold(current_name(team)) and {key, fold(team)} not in met:
            found.append((name, team))
    return found


def spelt_out(series: Sequence[Series], names: Names) -> list[Series]:
    def full(name: str) -> str:
        return names.get(fold(name), name)

    return [
        s._replace(team1=full(s.team1), team2=full(s.team2)) if names and _is_typed_scrim(s) else s
        for s in series
    ]


def _is_typed_scrim(series: Series) -> bool:
    return series.typed and series.kind == SCRIM
