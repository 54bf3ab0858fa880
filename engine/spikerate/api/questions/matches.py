"""Questions about a match or a list of them."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from spikerate.api.questions.model import LayerChoice, ModelQuestions
from spikerate.common.dates import Day
from spikerate.common.errors import SpikerateError
from spikerate.common.files import ending_in, save
from spikerate.common.progress import Progress, silent
from spikerate.common.words import counted
from spikerate.forecast.live.chance import Match
from spikerate.forecast.live.moment import TypedScore, parse_moment
from spikerate.forecast.match.match_list import Fixtures, forecast_fixtures
from spikerate.forecast.match.prediction import Prediction, predict_match
from spikerate.forecast.match.preview import Preview, preview_match
from spikerate.forecast.match.veto import alternating
from spikerate.model.layers import parse_layers
from spikerate.query.basis import basis_of, source_line
from spikerate.query.scenarios import RosterChoice, checked_scenario
from spikerate.query.schedule import Schedule, schedule
from spikerate.results.period import Period


class MatchQuestions(ModelQuestions):
    def predict(
        self,
        team1: str,
        team2: str,
        *,
        map_name: str | None = None,
        maps: str | Sequence[str] | None = None,
        first_pick: str | None = None,
        best_of: int | None = None,
        won: TypedScore = None,
        round_score: TypedScore = None,
        attacking: str | None = None,
        rounds: str | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> Prediction:
        """The first team's chance on one map, on the `maps` of a finished veto, or in a series.

        A series is a best of 3 unless told. `first_pick` is the team that picked the first map.
        During the match, give the maps `won` so far, the `round_score`, the team that is `attacking`
        next, and the latest `rounds` as a 1 or a 2 for each winner. Scores are the first team's first.
        """
        forecaster = self.forecaster(layers, as_of, method, progress, rosters)
        teams = forecaster.panel.find_team(team1), forecaster.panel.find_team(team2)
        if map_name is not None and maps is not None:
            raise SpikerateError("Give either one map or a list of maps, not both.")
        names = maps.split(",") if isinstance(maps, str) else maps or []
        played = [
            self.panel.find_map(name) for name in ([map_name] if map_name is not None else names)
        ]
        if played and (best_of not in (None, len(played)) or len(played) % 2 == 0):
            raise SpikerateError(
                f"{counted(len(played), 'map')} cannot make a best of {best_of or 'anything'}. "
                "List every map of the series, with the decider last."
            )
        pickers = None
        if first_pick is not None:
            if len(played) < 2 or (picker := forecaster.panel.find_team(first_pick)) not in teams:
                raise SpikerateError(
                    "The first pick needs a list of maps, and one of the two teams."
                )
            pickers = alternating(played, 1 if picker == teams[0] else -1)
        match = forecaster, *teams, played, 3 if best_of is None else best_of, pickers
        if all(given is None for given in (won, round_score, attacking, rounds)):
            return predict_match(*match)
        attacker = None if attacking is None else forecaster.panel.find_team(attacking)
        if attacker not in (None, *teams):
            raise SpikerateError(
                f"{attacking} is not playing. Name one of the two teams as attacking."
            )
        side = None if attacker is None else attacker == teams[0]
        return Match(*match).at(parse_moment(won, round_score, side, rounds))

    def preview(
        self,
        team1: str,
        team2: str,
        *,
        since: Day = None,
        until: Day = None,
        patches: str | Iterable[str] | None = None,
        best_of: int = 3,
        out: str | Path | None = None,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> Preview:
        """Both teams' records beside the model's estimates. By default they are this season's.

        `out` is an HTML file to write, for printing.
        """
        file = None if out is None else ending_in(out, "A preview is a web page", ".html", ".htm")
        period = Period.of(self.panel, since, until, patches)
        forecaster = self.forecaster(layers, as_of, method, progress, rosters)
        teams = forecaster.panel.find_team(team1), forecaster.panel.find_team(team2)
        found = preview_match(
            forecaster, predict_match(forecaster, *teams, best_of=best_of), period
        )
        if file:
            from spikerate.present.html import preview_page  # Jinja is imported only when needed

            source = source_line(self, forecaster.as_of, what_if=bool(rosters))
            save(file, preview_page(found, basis_of(self, forecaster).line, source).encode())
        return found

    def predict_list(
        self,
        text: str,
        *,
        layers: LayerChoice = None,
        as_of: Day = None,
        method: str | None = None,
        rosters: RosterChoice = None,
        progress: Progress = silent,
    ) -> Fixtures:
        """The `predictions` for lines such as `FNATIC vs NRG, Bo3`, and the `problems` of any others."""
        return forecast_fixtures(self.forecaster(layers, as_of, method, progress, rosters), text)

    def matches(
        self,
        *,
        event: str | None = None,
        team: str | None = None,
        layers: LayerChoice = None,
        rosters: RosterChoice = None,
    ) -> Schedule:
        """The `upcoming` matches with forecasts, and `recent` ones with what we said beforehand."""
        scenario = checked_scenario(rosters, self.forecaster(layers)) if rosters else None
        return schedule(self, parse_layers(layers), event, team, scenario)
