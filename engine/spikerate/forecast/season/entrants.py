"""Who plays in an event in each run: as its sources say, unless its results say otherwise."""

from collections.abc import Sequence

import numpy as np

from spikerate.common.arrays import Floats, Ints
from spikerate.common.errors import SpikerateError
from spikerate.common.words import listed
from spikerate.forecast.season.played import Played
from spikerate.forecast.season.points import order_on_points
from spikerate.forecast.season.rules import SeasonEvent, slot_of
from spikerate.forecast.season.teams import Teams

_REDRAWS = 100


def qualified(
    event: SeasonEvent,
    earlier: Sequence[Played],
    teams: Teams,
    tiebreakers: Sequence[str],
    runs: int,
    rng: np.random.Generator,
) -> Ints:
    """The team in each seat in each run, before any draw. Points pass over teams already seated."""
    held = {(each.event.id, each.event.region): each for each in earlier}
    seats: list[Ints] = []
    merits = _merits(event, earlier, teams, tiebreakers, runs, rng)
    for source in event.sources:
        seats += [np.full(runs, teams.number(name)) for name in source.names]
        for region in source.regions if source.earlier else ():
            played = held[source.earlier, region]
            seats += [played.teams_in(slot_of(played.state.bracket, p)) for p in source.places]
        for region in source.regions if source.points else ():
            among, merit = merits[region]
            for _ in range(source.points):
                for seated in seats:
                    merit[among[:, None] == seated] = -1
                if not len(among) or merit.max(axis=0).min() < 0:
                    raise SpikerateError(f"{event.title} takes more teams on points than are left.")
                seats.append(among[merit.argmax(axis=0)])
    field = np.array(seats, np.int16)
    if len(twice := (ordered := np.sort(field, axis=0))[1:][np.diff(ordered, axis=0) == 0]):
        raise SpikerateError(
            f"{event.title} can take {teams.names[twice[0]]} twice. Make its sources of teams "
            "distinct, and put those on points last."
        )
    return field


def _merits(
    event: SeasonEvent,
    earlier: Sequence[Played],
    teams: Teams,
    tiebreakers: Sequence[str],
    runs: int,
    rng: np.random.Generator,
) -> dict[str, tuple[Ints, Floats]]:
    """For each region that sends teams on points, its teams and their merit. Lots part equals."""
    regions = dict.fromkeys(r for source in event.sources if source.points for r in source.regions)
    if not regions:
        return {}
    present = np.unique(np.concatenate([each.present for each in earlier]))
    present = np.setdiff1d(present, [team for each in earlier for team in each.withdrawn])
    groups = [present[[region in ("", teams.regions[t]) for t in present]] for region in regions]
    ranks = order_on_points(earlier, groups, tiebreakers, len(teams.names))
    return {
        region: (among, rank + rng.random((len(among), runs)))
        for region, among, rank in zip(regions, groups, ranks, strict=True)
    }


def drawn(event: SeasonEvent, field: Ints, teams: Teams, rng: np.random.Generator) -> Ints:
    """With each pot shuffled. One that is kept apart is drawn again wherever a region meets itself."""
    field, regions = field.copy(), np.unique(teams.regions, return_inverse=True)[1]
    runs, apart = field.shape[1], list[Ints]()
    for source, seats in zip(event.sources, event.seats, strict=True):
        pot, again = field[seats.start : seats.stop], np.arange(runs)
        others = [each for each in apart if source.apart and len(each) == len(pot)]
        for _ in range(_REDRAWS if source.draw else 0):
            # The fewer runs are left, the more draws each gets at once.
            tried = again.repeat(max(runs // (8 * len(again)), 1))
            shuffled = rng.permuted(pot.take(tried, axis=1), axis=0)
            homes, fits = regions.take(shuffled), np.ones(len(tried), bool)
            for each in others:
                fits &= (homes != each.take(tried, axis=1)).all(axis=0)
            by_run = fits.reshape(len(again), -1)
            first = by_run.argmax(axis=1) + np.arange(len(again)) * by_run.shape[1]
            pot[:, again] = shuffled.take(first, axis=1)
            if not len(again := again[~by_run.any(axis=1)]):
                break
        if source.apart:
            apart.append(regions[pot])
    return field


def as_named(
    event: SeasonEvent, field: Ints, named: Sequence[int], teams: Teams
) -> tuple[list[int], list[str]]:
    """The field of an event that has begun, and a note if it is not the one that the rules give.

    It is that of the run most like the teams `named` in its matches. Any others take the places of
    unknown teams first, and then of the last teams that have not been named.
    """
    seated = field[:, np.isin(field, named).sum(axis=0).argmax()].tolist()
    idle = [team for team in reversed(seated) if team not in named]
    notes = []
    for team in (team for team in named if team not in seated):
        if not idle:
            break
        home = teams.regions[team]
        out = min(idle, key=lambda t: (t not in teams.unknown, teams.regions[t] != home))
        seated[seated.index(out)] = team
        idle.remove(out)
        if out not in teams.unknown:
            notes.append(f"{teams.names[team]} in the place of {teams.names[out]}")
    return seated, [f"{event.title} has {listed(notes)}."] if notes else []
