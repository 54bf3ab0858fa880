"""A scenario: the teams that change, and the file that holds them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import tomli_w

from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.common.toml import checked, parse_toml
from spikerate.results.line_ups.squads import FIVE

MOST_ROSTERS = 200
_LONGEST_NAME = 80
_KEYS = {"players": list, "region": str, "caller": str, "tiers": dict, "confirmed": bool}


class Roster(NamedTuple):
    """Up to five players. Newcomers fill the other seats. No `region` keeps the team's own.

    `tiers` pairs players who have no results with the tier that they come from. A `confirmed`
    line-up is one that the team has really chosen.
    """

    team: str
    players: tuple[str, ...]
    region: str | None = None
    caller: str | None = None
    tiers: tuple[tuple[str, str], ...] = ()
    confirmed: bool = False

    def of(self, players: Sequence[str]) -> "Roster":
        """With these players. What it says of those who stay is kept."""
        names = set(map(fold, players))
        return self._replace(
            players=tuple(players),
            caller=self.caller if fold(self.caller or "") in names else None,
            tiers=tuple(pair for pair in self.tiers if fold(pair[0]) in names),
            confirmed=self.confirmed and names == set(map(fold, self.players)),
        )


@dataclass(frozen=True)
class Scenario:
    rosters: tuple[Roster, ...] = ()

    def __post_init__(self) -> None:
        if len(self.rosters) > MOST_ROSTERS:
            raise SpikerateError(
                f"A scenario can change at most {MOST_ROSTERS} teams. Remove some."
            )
        for team, players, _, caller, tiers, _ in self.rosters:
            if len(players) > FIVE:
                raise SpikerateError(f"{team} has {len(players)} players. List the five who start.")
            if not all(fold(name) and len(name) <= _LONGEST_NAME for name in (team, *players)):
                raise SpikerateError(
                    f"A name in the roster of {team[:_LONGEST_NAME]!r} is empty or has over "
                    f"{_LONGEST_NAME} characters. Correct it."
                )
            for name in filter(None, (caller, *dict(tiers))):
                if fold(name) not in map(fold, players):
                    raise SpikerateError(
                        f"The roster of {team} names {name} as its caller or under tiers, but not "
                        "among its players. Correct the name, or add the player."
                    )

    def __bool__(self) -> bool:
        return bool(self.rosters)

    def setting(self, team: str, players: Sequence[str], region: str | None = None) -> "Scenario":
        """With this team's line-up replaced. Its players leave any other roster that lists them."""
        own = self.of(team)._replace(team=team).of(players)
        return self.holding(own._replace(region=region or own.region))

    def of(self, team: str) -> Roster:
        """The team's roster, which is empty if it has none."""
        own = (each for each in self.rosters if fold(each.team) == fold(team))
        return next(own, Roster(team, ()))

    def holding(self, roster: Roster) -> "Scenario":
        """With this roster in place of its team's. Its players leave any other."""
        taken = set(map(fold, roster.players))
        rosters = {
            fold(other.team): other.of([name for name in other.players if fold(name) not in taken])
            for other in self.rosters
        }
        return Scenario(tuple((rosters | {fold(roster.team): roster}).values()))

    def without(self, team: str) -> "Scenario":
        return Scenario(tuple(each for each in self.rosters if fold(each.team) != fold(team)))

    def as_toml(self) -> str:
        teams = {}
        for roster in self.rosters:
            given = roster._asdict() | {"tiers": dict(roster.tiers)}
            teams[roster.team] = {k: given[k] for k in _KEYS if given[k] or k == "players"}
        return tomli_w.dumps({"teams": teams})


def parse_scenario(text: str) -> Scenario:
    what = "The roster file"
    return scenario_from(checked(parse_toml(text, what), {"teams": dict}, what, ["teams"])["teams"])


def scenario_from(teams: Mapping[str, Any]) -> Scenario:
    """Each team has its table of the file, or only a list of players."""
    rosters = []
    for team, entry in teams.items():
        table = {"players": list(entry)} if isinstance(entry, list | tuple) else entry
        if isinstance(table, dict) and any(
            isinstance(value, dict) and key.lower() != "tiers" for key, value in table.items()
        ):
            raise SpikerateError(
                f'The name that starts {team!r} holds a dot. Quote it, as in [teams."Gen.G"].'
            )
        given = checked(table, _KEYS, f"The roster of {team}", ["players"])
        if not all(type(player) in (str, int) for player in given["players"]):
            raise SpikerateError(f'List the players of {team} by name, as in ["Boaster", "aspas"].')
        players = tuple(str(player).strip() for player in given["players"])
        tiers = given.get("tiers", {})
        if not all(isinstance(text, str) for pair in tiers.items() for text in pair):
            raise SpikerateError(f'Give the tiers of {team} as in {{ "a rookie" = "Tier 2" }}.')
        region, caller = (given.get(key, "").strip() or None for key in ("region", "caller"))
        confirmed = given.get("confirmed", False)
        rosters.append(
            Roster(team.strip(), players, region, caller, tuple(tiers.items()), confirmed)
        )
    return Scenario(tuple(rosters))
