"""Questions about how good teams and players are."""

import pandas as pd

from spikerate.common.dates import Day, parse_day
from spikerate.common.progress import Progress, silent
from spikerate.forecast.player_board import player_board, player_history
from spikerate.forecast.rankings import team_ratings
from spikerate.forecast.rosters.applying import changes
from spikerate.workflows.questions.model import LayerChoice, ModelQuestions
from spikerate.workflows.rosters import RosterChoice


class RatingQuestions(ModelQuestions):
    def ratings(
        self,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> pd.DataFrame:
        """Every team, best first, in map logits above the average active team."""
        forecaster = self.forecaster(layers, as_of, method, progress, rosters)
        return team_ratings(forecaster).reset_index(drop=True)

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
