"""The simulated league's calendar: three seasons of two tiers, the last of them under way.

Whatever the day, the same matches have been played and the same are to come. Only their dates move.
"""

import itertools
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

import numpy as np

from spikerate.common.arrays import Floats
from spikerate.results.events.tiers import SECOND, TOP
from spikerate.results.identity.pro_scene import MAPS
from spikerate.results.records import BoxScore, MapResult, PatchNote, Series, VetoStep
from spikerate.results.sources.league import REGIONS, SIMULATED, League, Team

_SEED, _SEASONS, _YEAR = 7, 3, 52
_SIZES = {TOP: 10, SECOND: 8}
_SPLITS = (("Opening", 0, "Masters"), ("Closing", 24, "Champions"))
"""Each league stage, its first week, and the event that it leads to."""

_TODAY = (_SEASONS - 1) * _YEAR + _SPLITS[-1][1] + 6
"""The week that begins today. The first day of a week has no matches."""

_LISTED_WEEKS, _FINAL_WEEK, _PATCH_WEEKS = 3, 13, 4
_AGENTS = (
    ("Jett", "Raze", "Neon"),
    ("Sova", "Fade", "Gekko"),
    ("Omen", "Astra", "Viper"),
    ("Killjoy", "Cypher", "Vyse"),
    ("Breach", "Skye", "KAY/O"),
)
"""What each seat of a line-up plays."""

_HOURS = (11, 13, 19, 21, 14, 15, 16, 17)
"""When each division plays. The top tier opens and closes the day, so pages open on it."""

_WITHOUT_SIDES = 7
"""One series in so many gives only its maps' scores. The rounds layer reads those, and side the rest."""

_SEATS = np.arange(5)
_ROUNDS = {8: "Quarterfinals", 4: "Semifinals", 2: "Final"}

_SEASON = """name = "Simulated Season {season}"
tiebreakers = ["closing", "masters", "opening", "wins"]
assumptions = ["This season is simulated. Its teams, rules and results are invented."]
goals = [
    {{ id = "masters", label = "Masters", event = "masters" }},
    {{ id = "playoffs", label = "Closing playoffs", event = "closing", stage = "Playoffs" }},
    {{ id = "champions", label = "Champions", event = "champions" }},
    {{ id = "title", label = "Wins Champions", event = "champions", top = 1 }},
]

[[formats.league.stages]]
type = "round-robin"
name = "League"
advance = 4

[[formats.league.stages]]
type = "single-elimination"
name = "Playoffs"
final_best_of = 5

[[formats.knockout.stages]]
type = "bracket"
name = "Playoffs"
final_best_of = 5
matches = [
    {{ round = "Quarterfinals", teams = ["1", "8"] }},
    {{ round = "Quarterfinals", teams = ["4", "5"] }},
    {{ round = "Quarterfinals", teams = ["2", "7"] }},
    {{ round = "Quarterfinals", teams = ["3", "6"] }},
    {{ round = "Semifinals", teams = ["W1", "W2"] }},
    {{ round = "Semifinals", teams = ["W3", "W4"] }},
    {{ round = "Final", teams = ["W5", "W6"], final = true }},
]
"""
_LEAGUE_RULES = 'format = "league"\npoints = [5, 3, 1, 1]\npoints_per_win = 1'
_FINAL_RULES = {
    "Masters": 'points = [6, 4, 2, 2]\nteams = [{ from = "opening", places = [1] }, '
    '{ from = "opening", places = [2] }]',
    "Champions": 'teams = [{ from = "closing", places = [1] }, { points = 1 }]',
}


class Simulated(NamedTuple):
    """`series` are the results and then the fixtures. `season` is the text of a season file."""

    series: list[Series]
    patches: list[PatchNote]
    season: str


def simulate_circuit(today: date) -> Simulated:
    """With results up to the day before, and fixtures for the next three weeks."""
    circuit = _Circuit(today)
    for season in range(1, _SEASONS + 1):
        circuit.play_season(season)
    ordered = sorted(circuit.played, key=lambda series: series.played_at or datetime.min)
    series = [each._replace(series_id=f"{SIMULATED}{n}") for n, each in enumerate(ordered, 1)]
    return Simulated(series, circuit.patches, circuit.rules)


class _Circuit(League):
    def __init__(self, today: date) -> None:
        super().__init__(np.random.default_rng(_SEED), _SIZES[TOP])
        self.first_day = datetime.combine(today, time()) - timedelta(weeks=_TODAY)
        self.divisions = {(TOP, r): [t for t in self.teams if t.region == r] for r in REGIONS}
        for region in REGIONS:
            self.divisions[SECOND, region] = [
                self._team(region, -0.8) for _ in range(_SIZES[SECOND])
            ]
        self.worth = self.rng.normal(0, 0.1, (len(MAPS), len(_AGENTS), len(_AGENTS[0])))
        self.likings: dict[str, Floats] = {}
        self.patches: list[PatchNote] = []
        self.rules = ""

    def play_season(self, season: int) -> None:
        self.rules = _SEASON.format(season=season)
        for split, first, final in _SPLITS:
            week = (season - 1) * _YEAR + first
            names = {
                (
                    tier,
                    region,
                ): f"Season {season} {region} {split} {'League' if tier == TOP else 'Academy'}"
                for tier, region in self.divisions
            }
            for region in REGIONS:
                teams = sorted(team.name for team in self.divisions[TOP, region])
                keys = f'region = "{region}"\n{_LEAGUE_RULES}\nteams = {teams}'.replace("'", '"')
                self._write(split, names[TOP, region], week, _SIZES[TOP], keys)
            keys = f'format = "knockout"\n{_FINAL_RULES[final]}'
            self._write(final, f"Season {season} {final}", week + _FINAL_WEEK, 1, keys)
            places = self._leagues(names, week)
            if week + _FINAL_WEEK >= _TODAY:
                return
            field = [places[TOP, region][place] for place in (0, 1) for region in REGIONS]
            self._knockout(field, f"Season {season} {final}", TOP, week + _FINAL_WEEK, 0)
            self._transfers(10 if final == "Masters" else 36)
            self.rotate_pool()
        for region in REGIONS:
            top, second = places[TOP, region], places[SECOND, region]
            self.divisions[TOP, region] = [*top[:-1], second[0]]
            self.divisions[SECOND, region] = [top[-1], *second[1:-1], self._team(region, -0.8)]

    def _write(self, part: str, name: str, week: int, weeks: int, keys: str) -> None:
        """Add an event to the season file."""
        start, end = self._at(week, 1).date(), self._at(week + weeks, -1).date()
        pool = ", ".join(sorted(f'"{MAPS[number]}"' for number in self.pool))
        self.rules += (
            f'\n[[events]]\nid = "{part.lower()}"\nname = "{name}"\n'
            f"start = {start}\nend = {end}\n{keys}\npool = [{pool}]\n"
        )

    def _at(self, week: int, day: int, hour: int = 0) -> datetime:
        return self.first_day + timedelta(weeks=week, days=day, hours=hour)

    def _leagues(
        self, names: dict[tuple[str, str], str], first: int
    ) -> dict[tuple[str, str], list[Team]]:
        """Each division's round robin and playoffs, and its final order if it gets that far."""
        orders, rounds = dict(self.divisions), _SIZES[TOP] - 1
        for week in range(first, min(first + rounds, _TODAY + _LISTED_WEEKS)):
            if (week - first) % _PATCH_WEEKS == 0 and week < _TODAY:
                self._patch(week)
            for number, ((tier, region), teams) in enumerate(orders.items()):
                if (turn := week - first - rounds + len(teams)) < 1:  # all end in the same week
                    continue
                for slot in range(len(teams) // 2):
                    when = self._at(week, 1 + (slot + number) % 6, _HOURS[number])
                    listing = names[tier, region], f"Week {turn}", when
                    self._match(teams[slot], teams[~slot], tier, *listing)
                orders[tier, region] = [teams[0], teams[-1], *teams[1:-1]]
                self.let_a_week_pass(teams)
        if first + rounds >= _TODAY:
            return {}
        for number, (division, event) in enumerate(names.items()):
            table = _table(orders[division], [s for s in self.played if s.event == event])
            best = self._knockout(table[:4], event, division[0], first + rounds, number)
            orders[division] = [*best, *table[4:]]
        return orders

    def _knockout(
        self, teams: list[Team], event: str, tier: str, week: int, hour: int
    ) -> list[Team]:
        """The first seed meets the last in each round. Returns the teams from the winner down."""
        out: list[Team] = []
        for day in itertools.count(2, 2):
            stage, winners = f"Playoffs: {_ROUNDS[len(teams)]}", []
            for slot in range(len(teams) // 2):
                when = self._at(week, day - slot % 2, 11 + hour + 4 * (slot // 2))
                pair, best_of = (teams[slot], teams[~slot]), 3 if teams[2:] else 5
                winners.append(self._match(*pair, tier, event, stage, when, best_of))
            teams, out = winners, [*(team for team in teams if team not in winners), *out]
            if len(teams) == 1:
                break
        return [*teams, *out]

    def _match(
        self,
        one: Team,
        other: Team,
        tier: str,
        event: str,
        stage: str,
        when: datetime,
        best_of: int = 3,
    ) -> Team:
        """A match after today is stored as a fixture, and nothing depends on its winner."""
        winner = self._series(one, other, event, stage, when, best_of)
        series = self.played.pop()._replace(tier=tier, patch=self.patches[-1].patch)
        coming = when > self._at(_TODAY, 0)
        self.played.append(series._replace(maps=(), veto=(), patch=None) if coming else series)
        return winner

    def _patch(self, week: int) -> None:
        """Three agents become better or worse on every map."""
        seats, agents = self.rng.choice(5, 3, replace=False), self.rng.integers(3, size=3)
        self.worth[:, seats, agents] = self.rng.normal(0, 0.1, (len(MAPS), 3))
        changed = sorted(_AGENTS[seat][agent] for seat, agent in zip(seats, agents, strict=True))
        name = f"{week // _YEAR + 1}.{week % _YEAR // _PATCH_WEEKS + 1:02}"
        self.patches.append(PatchNote(name, self._at(week, 0).date(), tuple(changed)))

    def _transfers(self, count: int) -> None:
        """A top team replaces a weak player with one in that seat, often the best of the tier below."""
        top, second = (
            [team for (own, _), teams in self.divisions.items() if own == tier for team in teams]
            for tier in _SIZES
        )
        for number in self.rng.permutation(len(top))[:count]:
            buyer = top[number]
            seat = int(np.argmin([p.skill for p in buyer.roster] + self.rng.normal(0, 0.7, 5)))
            others = [t for t in (top if self.rng.random() < 0.5 else second) if t is not buyer]
            scouted = (others[each] for each in self.rng.integers(len(others), size=3))
            seller = max(scouted, key=lambda team: team.roster[seat].skill)
            leaving, buyer.roster[seat] = buyer.roster[seat], seller.roster[seat]
            seller.roster[seat] = leaving if self.rng.random() < 0.6 else self._player(-0.5)

    def _map(self, teams: tuple[Team, Team], step: VetoStep, lead: float = 0) -> MapResult:
        """Each player takes an agent that they like or that suits the map."""
        number, players = MAPS.index(step.map_name), [p.name for team in teams for p in team.roster]
        for player in players:
            if player not in self.likings:
                self.likings[player] = self.rng.gumbel(
                    0, 0.15, self.worth[:, 0].shape
                ) + self.rng.gumbel(0, 0.15, 3)
        worth = self.worth[number]
        liking = np.array([self.likings[player][number] for player in players]).reshape(2, 5, -1)
        picks = (worth + liking).argmax(axis=2)
        ours, theirs = worth[_SEATS, picks].sum(axis=1)
        played = super()._map(teams, step, lead + ours - theirs)
        if len(self.played) % _WITHOUT_SIDES == 0:
            played = played._replace(attack1=None, defence1=None, attack2=None, defence2=None)
        agents = [_AGENTS[seat % 5][pick] for seat, pick in enumerate(picks.ravel().tolist())]
        rounds = (played.score1 or 0) + (played.score2 or 0)
        lines = zip(
            played.box_scores, agents, self.rng.normal(0, 0.06, (10, 3)).tolist(), strict=True
        )
        return played._replace(box_scores=tuple(_filled(*line, rounds) for line in lines))


def _table(teams: list[Team], played: list[Series]) -> list[Team]:
    """By the usual tie-breakers: series, maps and rounds among the level teams, then against all."""
    names = [team.name for team in teams]
    among, overall = np.zeros((2, 3, len(teams)), int)
    for series in played:
        maps = sum(3 - 2 * each.winner for each in series.maps)
        rounds = sum((each.score1 or 0) - (each.score2 or 0) for each in series.maps)
        leads, pair = np.array([np.sign(maps), maps, rounds]), (series.team1, series.team2)
        for (team, other), own in ((pair, leads), (pair[::-1], -leads)):
            if team in names:
                overall[:, names.index(team)] += own
                if other in names:
                    among[:, names.index(team)] += own
    for merit in (*among, *overall[1:]):
        if len(levels := np.unique(merit)[::-1]) > 1:
            parts = ([teams[n] for n in np.flatnonzero(merit == level)] for level in levels)
            return [team for part in parts for team in _table(part, played)]
    return teams


def _filled(line: BoxScore, agent: str, luck: list[float], rounds: int) -> BoxScore:
    """With the agent, and the figures that go with its rating."""
    rating = line.rating or 0
    rates = 0.7 * rating + luck[0], 0.95 - 0.25 * rating + luck[1], 0.27 + luck[2]
    kills, deaths, assists = (float(round(rounds * max(rate, 0))) for rate in rates)
    adr = float(round(35 + 95 * rating))
    return BoxScore(*line[:3], agent, line.rating, line.acs, adr, kills, deaths, assists)
