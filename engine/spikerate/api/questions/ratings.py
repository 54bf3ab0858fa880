"""Questions about how good teams and players are."""

import pandas as pd

from spikerate.api.questions.model import LayerChoice, ModelQuestions
from spikerate.common.dates import Day, parse_day
from spikerate.common.progress import Progress, silent
from spikerate.forecast.ratings.leaderboard import checked_since, leaderboard
from spikerate.forecast.ratings.player_board import player_board, player_history
from spikerate.forecast.rosters.transfers import changes
from spikerate.query.scenarios import RosterChoice


class RatingQuestions(ModelQuestions):
    def ratings(
        self,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        since: Day = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Every team, best first by `mean`, which is in map logits above the average active team.

        `chance` is the same rating as a chance of winning a map against that team. `rank` counts
        every team, and `active_rank` only the active ones, as the dashboard does. Movement is from
        the ratings as known on the day `since`. `forecast.ratings.leaderboard` describes the other columns.
        """
        day = parse_day(since)
        now = self.forecaster(layers, as_of, method, progress, rosters)
        earlier = None
        if day is not None:
            # A fit is never run only to measure movement, but one that is stored is used.
            quick = "quick" if method and method.strip().casefold() == "quick" else None
            earlier = self.forecaster(layers, checked_since(day, now), quick, progress)
        return leaderboard(now, earlier).sort_values("rank", ignore_index=True)

    def players(
        self,
        *,
        role: str | None = None,
        team: str | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Current players, best first, each with a `role` and a `rank` within it."""
        forecaster = self.forecaster(layers, as_of, method, progress, rosters)
        return player_board(forecaster, role, team).reset_index(drop=True)

    def player_history(self, player: str, *, as_of: Day = None) -> pd.DataFrame:
        """`event, team, last_played, maps, acs, over_agent, kd, agents`, from the latest."""
        return player_history(self.panel.before(parse_day(as_of)), player)

    def roster_changes(
        self, rosters: RosterChoice, *, layers: LayerChoice = None, as_of: Day = None
    ) -> pd.DataFrame:
        """`team, joined, left, rating, rank, rank_before`, and the change as `mean, low, high`."""
        after = self.forecaster(layers, as_of, rosters=rosters)
        return changes(self.forecaster(layers, as_of), after).reset_index(drop=True)
