"""A simulated league of one tier on fixed dates, with no agents, patches or fixtures."""

import itertools
from datetime import datetime, timedelta

import numpy as np

from spikerate.results.records import Series
from spikerate.results.sources.league import REGIONS, League, Team


def simulate_league(seed: int = 7, seasons: int = 3, teams_per_region: int = 12) -> list[Series]:
    """Seasons from 2024 on, each with two league stages and two international events."""
    league = _Seasons(np.random.default_rng(seed), teams_per_region)
    for year in range(2024, 2024 + seasons):
        league.play_season(year)
    return sorted(league.played, key=lambda series: series.played_at or datetime.min)


class _Seasons(League):
    def play_season(self, year: int) -> None:
        stages = (("Spring", 1, "Masters", 2), ("Summer", 6, "Champions", 4))
        for stage, month, final, places in stages:
            opening, qualified = datetime(year, month, 15, 10), []
            for offset, region in enumerate(REGIONS):
                start = opening + timedelta(minutes=10 * offset)
                qualified += self._stage(f"{region} {stage} {year}", region, start)[:places]
            self._knockout(f"{final} {year}", qualified, opening + timedelta(days=100))
            self._transfers(0.15)
            self.rotate_pool()
        self._transfers(0.9)
        for region in REGIONS:
            weakest = min((t for t in self.teams if t.region == region), key=lambda t: t.strength)
            self.teams[self.teams.index(weakest)] = self._team(region, -0.3)

    def _transfers(self, per_team: float) -> None:
        for _ in range(int(per_team * len(self.teams))):
            buyer, seller = (self.teams[i] for i in self.rng.choice(len(self.teams), 2, False))
            leaving = min(buyer.roster, key=lambda player: player.skill + self.rng.normal(0, 0.7))
            place = int(self.rng.integers(5))
            buyer.roster[buyer.roster.index(leaving)] = seller.roster[place]
            seller.roster[place] = leaving if self.rng.random() < 0.4 else self._player(-0.3)

    def _stage(self, event: str, region: str, start: datetime) -> list[Team]:
        """A round robin of weekly rounds. Returns the teams by series won."""
        teams = [team for team in self.teams if team.region == region]
        wins = dict.fromkeys(teams, 0)
        for week in range(len(teams) - 1):
            for slot in range(len(teams) // 2):
                when = start + timedelta(weeks=week, days=slot // 2, hours=4 * (slot % 2))
                wins[self._series(teams[slot], teams[~slot], event, f"Week {week + 1}", when)] += 1
            teams = [teams[0], teams[-1], *teams[1:-1]]
            self.let_a_week_pass(teams)
        return sorted(teams, key=lambda team: -wins[team])

    def _knockout(self, event: str, teams: list[Team], when: datetime) -> None:
        """Three rounds against other regions, then single elimination."""
        half = len(teams) // 2
        for turn, slot in itertools.product(range(3), range(half)):
            when += timedelta(hours=6)
            rival = teams[half + (slot + turn) % half]
            self._series(teams[slot], rival, event, "Group stage", when)
        while half := len(teams) // 2:
            stage, best_of = (f"Round of {len(teams)}", 3) if half > 1 else ("Grand final", 5)
            winners = []
            for slot in range(half):
                when += timedelta(hours=12)
                winners.append(self._series(teams[slot], teams[~slot], event, stage, when, best_of))
            teams = winners
