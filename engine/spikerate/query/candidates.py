"""Several candidates for one seat, each tried as a transfer."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold, named
from spikerate.common.words import counted, written
from spikerate.forecast.forecaster import Forecaster
from spikerate.forecast.ratings.leaderboard import FEW_MAPS
from spikerate.forecast.ratings.player_board import NEEDS_PLAYERS, everyone, profiles
from spikerate.forecast.rosters.callers import callers_among
from spikerate.forecast.rosters.scenario import Roster, Scenario
from spikerate.forecast.rosters.transfers import changes, five_of
from spikerate.query.scenarios import applied, captains
from spikerate.results.line_ups.squads import FIVE
from spikerate.results.panel import ACTIVE_DAYS

MOST_CANDIDATES = 12

_EFFECT = ["chance_change", "chance_change_low", "chance_change_high", "chance"]


def candidates(
    actual: Forecaster,
    scenario: Scenario,
    team: str,
    leaves: str | None,
    names: Sequence[str],
    tier: str | None = None,
) -> pd.DataFrame:
    """The `profiles` of players who might replace the one who `leaves`, biggest gain first.

    Each has the team's row of `changes` with them in it, on top of the scenario, and `cautions`.
    A name that the results do not hold is a newcomer from that `tier`, by default the team's.
    No one need leave a team that has an open seat.
    """
    if not actual.rates_players:
        raise SpikerateError(NEEDS_PLAYERS)
    now, panel = applied(actual, scenario), actual.panel
    number = now.panel.find_team(team)
    team, five = now.panel.teams[number], five_of(now, number)
    if not five and number not in now.fives:
        raise SpikerateError(f"No line-up is known for {team}. Give it one in a roster file.")
    if leaves is not None:
        leaves = _seated(leaves, team, five)
    elif len(five) == FIVE:
        raise SpikerateError(f"{team} has no open seat. Say who leaves: {', '.join(five)}.")
    known = {fold(name): player for name, player in everyone(panel).items()}
    asked = {fold(name): name.strip() for name in names if fold(name)}
    if not 0 < len(asked) <= MOST_CANDIDATES:
        raise SpikerateError(f"Name from 1 to {MOST_CANDIDATES} candidates.")
    seen = profiles(now, np.array([known[key] for key in asked if key in known], dtype=int))
    tier = None if tier is None else panel.tiers[panel.find_tier(tier)]
    unseen: list[dict[Hashable, Any]] = [
        {"player": name, "maps": 0, "tier": tier} for key, name in asked.items() if key not in known
    ]
    staying = [name for name in five if name != leaves]
    # A roster file may know the team by a tag or a former name.
    listed = (each for each in scenario.rosters if now.panel.find_team(each.team) == number)
    roster, rows = next(listed, Roster(team, ())), []
    callers = callers_among(actual, captains(actual))
    for row in [*seen.to_dict("records"), *unseen]:
        if fold(row["player"]) in map(fold, five):
            raise SpikerateError(f"{row['player']} already plays for {team}. Name someone else.")
        tried = roster.of([*staying, row["player"]])
        if tier and not row["maps"]:
            tried = tried._replace(tiers=(*tried.tiers, (row["player"], tier)))
        after = applied(actual, scenario.holding(tried))
        row["caller"] = known.get(fold(row["player"])) in callers
        effect = changes(actual, after).loc[number].to_dict()
        notes = [note for note in after.notes if note not in now.notes]
        cautions = [*filter(None, [effect["caution"]]), *(notes or _doubts(row, actual))]
        kept = {key: effect[key] for key in (*_EFFECT, "rank", "rank_before")}
        rows.append(row | {"joins": team, "replaces": leaves} | kept | {"cautions": cautions})
    table = pd.DataFrame(rows, columns=list(dict.fromkeys([*seen.columns, *rows[0]])))
    return table.sort_values("chance", ascending=False, ignore_index=True)


def _seated(typed: str, team: str, five: list[str]) -> str:
    if (seat := named(typed, {fold(name): seat for seat, name in enumerate(five)})) is None:
        raise SpikerateError(f"{typed!r} is not in {team}'s line-up: {', '.join(five) or 'empty'}.")
    return five[seat]


def _doubts(player: dict[Hashable, Any], actual: Forecaster) -> list[str]:
    """Why the player's own record may say little."""
    said, last = [], actual.panel.last_day
    if not player["maps"]:
        return ["Had not played by then, and counts as a newcomer."]
    if player["maps"] < FEW_MAPS:
        said.append(f"Has played only {counted(player['maps'], 'map')}.")
    if last and (last - player["last_played"].date()).days > ACTIVE_DAYS:
        said.append(f"Has not played since {written(player['last_played'])}.")
    return said
