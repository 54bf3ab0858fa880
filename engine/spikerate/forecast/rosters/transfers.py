"""A forecaster under a scenario, and who gains and loses by it."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
from rapidfuzz import fuzz, process

from spikerate.common.cache.memory import kept
from spikerate.common.errors import SpikerateError
from spikerate.common.logits import logistic
from spikerate.common.names import find, fold, named
from spikerate.common.words import counted
from spikerate.forecast.forecaster import Forecaster, Interval
from spikerate.forecast.ratings.rankings import active_ranks
from spikerate.forecast.rosters.scenario import Roster, Scenario
from spikerate.model.effects import Sums
from spikerate.model.layers.players import NEW_LINE_UP
from spikerate.results.line_ups.squads import FIVE
from spikerate.results.panel import NONE, Panel
from spikerate.results.sources.rosters import Listed

OPEN_SEAT = "An unknown newcomer"
_ALIKE = 80
_MOST_SPELT_OUT = 2


def under(forecaster: Forecaster, scenario: Scenario) -> Forecaster:
    """A player who joins one team leaves any other, and an unknown newcomer takes each open seat."""
    if not scenario:
        return forecaster
    if not forecaster.rates_players:
        raise SpikerateError(
            "Rosters need the players layer, and results with line-ups. "
            "Switch it on, or leave the rosters out."
        )
    before, notes = forecaster.panel, list[str]()
    lookup = {fold(name): number for number, name in enumerate(before.players)}
    new = [r.team for r in scenario.rosters if named(r.team, before.team_lookup) is None]
    notes += [_unknown(team, "a new team", before.teams) for team in new]
    widened = forecaster.meeting(new)
    panel, players = widened.panel, list(before.players)

    def number(name: str) -> int:
        if (fold(name) not in lookup) or name == OPEN_SEAT:
            lookup[fold(name)] = len(players)
            players.append(name)
            if name != OPEN_SEAT:
                notes.append(_unknown(name, "a newcomer", before.players))
        return lookup[fold(name)]

    last = widened.squads(np.arange(len(panel.teams))).players
    fives: dict[int, list[int]] = {}
    signed: dict[int, int] = {}
    entrants = []
    for roster in scenario.rosters:
        if (team := panel.find_team(roster.team)) in fives:
            raise SpikerateError(f"{panel.teams[team]} has two rosters. Keep one.")
        # Of two players with one name, a team means its own.
        own = {fold(players[p]): p for p in last[team].tolist() if p != NONE}
        fives[team] = [own[fold(n)] if fold(n) in own else number(n) for n in roster.players]
        for player in fives[team]:
            if player in signed:
                where = " and ".join(dict.fromkeys(panel.teams[t] for t in (signed[player], team)))
                raise SpikerateError(f"{players[player]} is listed twice, for {where}. Keep one.")
            signed[player] = team
        entrants.append((team, _region(panel, roster)))

    moved = list(signed)
    for team in np.flatnonzero(np.isin(last, moved).any(axis=1)).tolist():
        fives.setdefault(team, [p for p in last[team].tolist() if p not in (NONE, *moved)])
    full = {
        t: (*five, *(number(OPEN_SEAT) for _ in range(FIVE - len(five))))
        for t, five in fives.items()
    }
    panel = replace(panel, players=tuple(players), entrants=tuple(entrants))
    seats = tuple(player for player, name in enumerate(players) if name == OPEN_SEAT)
    return replace(widened, panel=panel, fives=full, notes=tuple(notes), open_seats=seats)


def five_of(forecaster: Forecaster, team: int) -> list[str]:
    """The team's players by name, without its open seats."""
    players = forecaster.squads(team).players[0]
    names = (forecaster.panel.players[player] for player in players if player != NONE)
    return [name for name in names if name != OPEN_SEAT]


def newer(forecaster: Forecaster, listed: Iterable[Listed]) -> Scenario:
    """Active teams that someone has joined or left since their last line-up was seen.

    A list of over five starters does not say who plays, and one that holds a move from the
    forecaster's day or later was not known then. Both are left out.
    """
    panel, scenario = forecaster.panel, Scenario()
    for name, starters, moved_on in listed:
        team = panel.team_lookup.get(fold(name))
        if team is None or team not in forecaster.active or not 0 < len(starters) <= FIVE:
            continue
        row = int(forecaster.squads(team).seen_in[0])
        seen = None if row == NONE else panel.day_of(row)
        if seen is None or max(moved_on.values(), default=seen) >= (forecaster.as_of or date.max):
            continue
        differ = set(map(fold, starters)) ^ set(map(fold, five_of(forecaster, team)))
        if any(day > seen and fold(handle) in differ for handle, day in moved_on.items()):
            scenario = scenario.setting(panel.teams[team], starters)
    return scenario


def signing_lift(forecaster: Forecaster) -> float:
    """What a line-up that has just taken in a player gains, whoever that is."""
    fresh = Sums.of(NEW_LINE_UP.key([0]))
    return float(forecaster.draws.of(fresh).mean()) if forecaster.drifts else 0.0


def _region(panel: Panel, roster: Roster) -> int:
    lookup = {fold(name): number for number, name in enumerate(panel.regions)}
    return NONE if roster.region is None else find(roster.region, "region", panel.regions, lookup)


def _unknown(name: str, taken_as: str, known: tuple[str, ...]) -> str:
    near = process.extractOne(name, known, scorer=fuzz.ratio, processor=fold, score_cutoff=_ALIKE)
    return f"{name} is not in the results, and counts as {taken_as}." + (
        f" Did you mean {near[0]}?" if near else ""
    )


@kept(4)
def changes(before: Forecaster, after: Forecaster) -> pd.DataFrame:
    """The active teams that a scenario touches, biggest gain first and indexed by number.

    `joined` and `left` list players. `rating` and `rank` are the new ones. `mean, low, high` are
    the change in strength, which like `rank_before` a new team does not have. `chance` and
    `chance_change`, with its `_low` and `_high`, are the rating and the change as chances of a map.
    """
    teams = np.array([team for team in after.fives if team in after.active], dtype=int)
    old, names = replace(after, fives={}), after.panel.players
    pairs = list(zip(*(each.squads(teams).players.tolist() for each in (old, after)), strict=True))
    change = after.strengths(teams) - old.strengths(teams)
    change[teams >= len(before.panel.teams)] = np.nan
    ratings = after.ratings(teams)
    rank, rank_before = (active_ranks(each)["rank"].astype(int) for each in (after, before))
    table = {
        "team": [after.panel.teams[team] for team in teams],
        "joined": [[names[p] for p in now if p not in was] for was, now in pairs],
        "left": [[names[p] for p in was if p not in (NONE, *now)] for was, now in pairs],
        "rating": ratings.mean(axis=1, dtype=float),
        "rank": rank.reindex(teams).to_numpy(),
        "rank_before": rank_before.reindex(teams).to_numpy(),
        **Interval.of(change)._asdict(),
        "chance": logistic(ratings).mean(axis=1, dtype=float),
        **Interval.of(logistic(ratings) - logistic(ratings - change)).named("chance_change"),
    }
    return pd.DataFrame(table, index=teams).sort_values("mean", ascending=False)


def in_and_out(table: pd.DataFrame) -> pd.DataFrame:
    """A table of `changes`, with who joined and who left as the texts `in` and `out`."""
    return table.assign(**{"in": table["joined"].map(_listed), "out": table["left"].map(_listed)})


def _listed(players: list[str]) -> str:
    seats = players.count(OPEN_SEAT)
    unknown = [counted(seats, "unknown newcomer")] if seats else []
    return ", ".join([*(name for name in players if name != OPEN_SEAT), *unknown])


def summary(table: pd.DataFrame) -> str:
    """A table of `changes` in a few words."""
    if len(table) > _MOST_SPELT_OUT:
        return f"{len(table)} teams change"
    said = (
        f"{row['team']} has {row['in'] or 'its last line-up'}"
        + (f" in place of {row['out']}" if row["out"] else "")
        for row in in_and_out(table).to_dict("records")
    )
    return "; ".join(said) or "no team changes"
