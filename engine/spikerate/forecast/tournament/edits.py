"""Changing a tournament so that its entries still fit, and saying which ones cannot."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date

from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.common.words import counted, written
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.tournament.file import Pick, Result, Tournament
from spikerate.forecast.tournament.held_results import held
from spikerate.forecast.tournament.odds import Odds
from spikerate.forecast.tournament.pickem import Pickem
from spikerate.forecast.tournament.placement import misfits
from spikerate.results.panel import Panel


def as_known(odds: Odds, panel: Panel) -> Odds:
    """Without the results played on or after the forecaster's day, and the entries that follow them.

    `panel` has all the dataset's results, which say when one with no date was played.
    """
    later = later_entries(odds, panel)
    if not later:
        return odds
    results = tuple(r for n, r in enumerate(odds.tournament.results) if n not in later)
    played = counted(sum(odds.entries[number].played for number in later), "result")
    note = (
        f"This leaves out {played} not yet known on {written(odds.forecaster.as_of or date.max)}."
    )
    tournament = replace(odds.tournament, results=results)
    return replace(odds, tournament=tournament, notes=(*odds.notes, note))


def later_entries(odds: Odds, panel: Panel) -> set[int]:
    """The positions of the entries that `as_known` leaves out."""
    if not (day := odds.forecaster.as_of):
        return set()
    days, later, ahead = held(panel, odds.teams, odds.entries, odds.state), set(), set[int]()
    for number, entry in enumerate(odds.entries):
        when = None if entry.what_if else days.get(number) or entry.date
        if when >= day if when else ahead.intersection(entry[:2]):
            later.add(number)
            ahead.update(entry[:2])
    rest = [number for number in range(len(odds.entries)) if number not in later]
    return later | {rest[n] for n in misfits(odds.state.bracket, [odds.entries[n] for n in rest])}


def fitted(forecaster: Forecaster, tournament: Tournament) -> tuple[Tournament, list[Result]]:
    """The tournament with the entries that still fit, and those that do not.

    While the list of teams is the wrong length, only the entries of missing teams are left out.
    """
    results, odds = tournament.results, Odds(forecaster, tournament)
    kept = {i: result for i, result in enumerate(results) if _are_listed(odds, result[:2])}
    listed, positions = replace(tournament, results=tuple(kept.values())), list(kept)
    with suppress(SpikerateError):
        for wrong in misfits(listed.bracket(), Odds(forecaster, listed).entries):
            del kept[positions[wrong]]
    lost = [result for i, result in enumerate(results) if i not in kept]
    return replace(tournament, results=tuple(kept.values())), lost


def with_picks_fitted(forecaster: Forecaster, old: Tournament, new: Tournament) -> Tournament:
    """The `new` one without the picks and points that it has no place for and the `old` one had."""

    def unseated(tournament: Tournament) -> list[Pick]:
        odds = Odds(forecaster, tournament)
        try:
            return Pickem(odds, {}, tournament.picks).unseated
        except SpikerateError:  # the list of teams is the wrong length
            return [p for p in tournament.picks if not _are_listed(odds, [p.winner, p.loser])]

    lost = set(unseated(new)).difference(unseated(old))
    new = replace(new, picks=tuple(pick for pick in new.picks if pick not in lost))
    with suppress(SpikerateError):
        rounds = {fold(match.round) for match in new.bracket().matches}
        new = replace(new, points=tuple(each for each in new.points if fold(each[0]) in rounds))
    return new


def _are_listed(odds: Odds, names: Sequence[str]) -> bool:
    teams = odds.teams
    try:
        return all(odds.forecaster.panel.find_team(name) in teams for name in names if name)
    except SpikerateError:
        return False


def with_entry(tournament: Tournament, position: int, entry: Result | None) -> Tournament:
    """With that entry replaced, or removed for None. The position after the last adds one."""
    results = list(tournament.results)
    results[position : position + 1] = [entry] if entry else []
    return replace(tournament, results=tuple(results))


def with_order(odds: Odds, pairs: Sequence[tuple[int, int]]) -> Tournament:
    """With the latest meetings of these pairs of teams fixed in the bracket, from the top down."""
    results, latest = list(odds.tournament.results), []
    matches, known = odds.state.bracket.matches, odds.state.known
    for pair in pairs:
        met = [i for i, entry in enumerate(odds.entries) if set(entry[:2]) == set(pair)]
        meetings = sum(set(map(known.get, match.sides)) == set(pair) for match in matches)
        # Each earlier meeting of the two has one result, and whatever follows it is of this one.
        played = [i for i in met if results[i].played][: meetings - 1]
        latest += [i for i in met if i > max(played, default=-1)]
    first = min(latest)
    fixed = [Result(odds.names[one], odds.names[other], played=False) for one, other in pairs]
    later = [r for i, r in enumerate(results) if i >= first and (r.played or i not in latest)]
    return replace(odds.tournament, results=(*results[:first], *fixed, *later))


def described(result: Result) -> str:
    if not result.played:
        return f"{result.winner} is drawn against {result.loser}"
    if result.both_lost:
        return f"{result.winner} and {result.loser} both forfeited"
    level = result.maps and result.maps[0] == result.maps[1]
    score = " {}–{}".format(*result.maps) if result.maps else ""
    how = " by forfeit" if result.forfeit else ""
    return f"{result.winner} {'drew with' if level else 'beat'} {result.loser}{score}{how}"
