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


class Roster(NamedTuple):
    """Up to five players. Newcomers fill the other seats. No `region` keeps the team's own."""

    team: str
    players: tuple[str, ...]
    region: str | None = None


@dataclass(frozen=True)
class Scenario:
    rosters: tuple[Roster, ...] = ()

    def __post_init__(self) -> None:
        if len(self.rosters) > MOST_ROSTERS:
            raise SpikerateError(
                f"A scenario can change at most {MOST_ROSTERS} teams. Remove some."
            )
        for team, players, _ in self.rosters:
            if len(players) > FIVE:
                raise SpikerateError(f"{team} has {len(players)} players. List the five who start.")
            if not all(fold(name) and len(name) <= _LONGEST_NAME for name in (team, *players)):
                raise SpikerateError(
                    f"A name in the roster of {team[:_LONGEST_NAME]!r} is empty or has over "
                    f"{_LONGEST_NAME} characters. Correct it."
                )

    def __bool__(self) -> bool:
        return bool(self.rosters)

    def setting(self, team: str, players: Sequence[str], region: str | None = None) -> "Scenario":
        """With this team's line-up replaced. Its players leave any other roster that lists them."""
        taken, rosters = set(map(fold, players)), {fold(each.team): each for each in self.rosters}
        for key, other in rosters.items():
            staying = tuple(player for player in other.players if fold(player) not in taken)
            rosters[key] = other._replace(players=staying)
        region = region or rosters.get(fold(team), Roster(team, ())).region
        rosters[fold(team)] = Roster(team, tuple(players), region)
        return Scenario(tuple(rosters.values()))

    def without(self, team: str) -> "Scenario":
        return Scenario(tuple(each for each in self.rosters if fold(each.team) != fold(team)))

    def as_toml(self) -> str:
        teams = {
            team: ({"region": region} if region else {}) | {"players": list(players)}
            for team, players, region in self.rosters
        }
        return tomli_w.dumps({"teams": teams})


def parse_scenario(text: str) -> Scenario:
    what = "The roster file"
    return scenario_from(checked(parse_toml(text, what), {"teams": dict}, what, ["teams"])["teams"])


def scenario_from(teams: Mapping[str, Any]) -> Scenario:
    """Each team has its table of the file, or only a list of players."""
    rosters = []
    for team, entry in teams.items():
        table = {"players": list(entry)} if isinstance(entry, list | tuple) else entry
        if isinstance(table, dict) and any(isinstance(value, dict) for value in table.values()):
            raise SpikerateError(
                f'The name that starts {team!r} holds a dot. Quote it, as in [teams."Gen.G"].'
            )
        given = checked(
            table, {"players": list, "region": str}, f"The roster of {team}", ["players"]
        )
        if not all(type(player) in (str, int) for player in given["players"]):
            raise SpikerateError(f'List the players of {team} by name, as in ["Boaster", "aspas"].')
        players = tuple(str(player).strip() for player in given["players"])
        rosters.append(Roster(team.strip(), players, given.get("region", "").strip() or None))
    return Scenario(tuple(rosters))
