"""Changing a tournament so that its entries still fit, and saying which ones cannot."""

from collections.abc import Sequence
from dataclasses import replace

from spikerate.common.errors import SpikerateError
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.tournament.file import Result, Tournament
from spikerate.forecast.tournament.odds import Odds
from spikerate.forecast.tournament.settling import misfits


def fitted(forecaster: Forecaster, tournament: Tournament) -> tuple[Tournament, list[Result]]:
    """The tournament with the entries that still fit, and those that do not.

    While the list of teams is the wrong length, only the entries of missing teams are left out.
    """
    results, teams = tournament.results, Odds(forecaster, tournament).teams

    def is_listed(name: str) -> bool:
        try:
            return forecaster.panel.find_team(name) in teams
        except SpikerateError:
            return False

    kept = [i for i, result in enumerate(results) if all(map(is_listed, result[:2]))]
    listed = replace(tournament, results=tuple(results[i] for i in kept))
    try:
        bracket = listed.bracket()
    except SpikerateError:
        wrong = set()
    else:
        wrong = set(misfits(bracket, Odds(forecaster, listed).entries))
    staying = {i for position, i in enumerate(kept) if position not in wrong}
    lost = [result for i, result in enumerate(results) if i not in staying]
    return replace(tournament, results=tuple(results[i] for i in sorted(staying))), lost


def with_entry(tournament: Tournament, position: int, entry: Result | None) -> Tournament:
    """With that entry replaced, or removed for None. The position after the last adds one."""
    results = list(tournament.results)
    results[position : position + 1] = [entry] if entry else []
    return replace(tournament, results=tuple(results))


def with_order(odds: Odds, pairs: Sequence[tuple[int, int]]) -> Tournament:
    """With the latest meetings of these pairs of teams fixed in the bracket, from the top down."""
    results, latest = list(odds.tournament.results), []
    for pair in pairs:
        met = [i for i, entry in enumerate(odds.entries) if set(entry[:2]) == set(pair)]
        matches = [
            m
            for m in odds.state.bracket.matches
            if {odds.state.known.get(s) for s in m.sides} == set(pair)
        ]
        # Each earlier meeting of the two has one result, and whatever follows it is of this one.
        played = [i for i in met if results[i].played][: len(matches) - 1]
        latest += [i for i in met if i > max(played, default=-1)]
    first = min(latest)
    fixed = [Result(odds.names[one], odds.names[other], played=False) for one, other in pairs]
    later = [r for i, r in enumerate(results) if i >= first and (r.played or i not in latest)]
    return replace(odds.tournament, results=(*results[:first], *fixed, *later))


def described(result: Result) -> str:
    if not result.played:
        return f"{result.winner} is drawn against {result.loser}"
    level = result.maps and result.maps[0] == result.maps[1]
    score = " {}–{}".format(*result.maps) if result.maps else ""
    return f"{result.winner} {'drew with' if level else 'beat'} {result.loser}{score}"
