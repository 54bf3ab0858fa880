"""Which stored dataset a file is the next version of."""

from collections.abc import Sequence
from contextlib import suppress

from spikerate.common import home
from spikerate.common.errors import SpikerateError
from spikerate.common.names import fold
from spikerate.common.tables.table import Table
from spikerate.ingest.first_use import open_contents
from spikerate.query.contents import Contents
from spikerate.results.records import SHEET, Series

_ROWS_SEARCHED = 2000
_MOST_TEAMS = 0.5


def own_datasets() -> list[str]:
    """Those that the user made."""
    return [name for name in home.datasets() if name not in (home.REAL, home.DEMO)]


def dataset_for(table: Table, file_name: str, preferred: str | None = None) -> str | None:
    """The dataset that has over half of its own teams in the file, or that a file of this name made.

    Both together beat either, and teams beat a name. `preferred` wins a tie, and takes any file
    while it is empty.
    """
    cells = {cell for header in table.headers for cell in table.cells(header, _ROWS_SEARCHED)}
    names, ranked = set(map(fold, cells)), []
    for name in own_datasets():
        with suppress(SpikerateError):  # a file that will not open takes no import either
            dataset = open_contents(name)
            teams = _own_teams(dataset)
            same_teams = len(teams & names) > _MOST_TEAMS * len(teams)
            files = {home.dataset_name_for(change.name) for change in dataset.changes}
            same_name = home.dataset_name_for(file_name) in {name, *files}
            waiting = name == preferred and not teams
            # Another league's sheet may well have the same name.
            if same_teams or waiting or (same_name and (not teams or teams & names)):
                ranked.append((same_teams, same_name, name == preferred, name))
    return max(ranked)[-1] if ranked else None


def is_another_league(dataset: Contents, series: Sequence[Series]) -> bool:
    """Whether the two share under half of the teams of whichever has fewer.

    A team's own log meets new opponents all the time, so it is enough that the team is shared.
    """
    panel, teams = dataset.panel, _own_teams(dataset)
    known_as = {name: fold(panel.teams[team]) for name, team in panel.team_lookup.items()}
    meetings = {
        frozenset(known_as.get(name, name) for name in (fold(s.team1), fold(s.team2)))
        for s in series
    }
    names = {name for meeting in meetings for name in meeting}
    shared = names & teams
    if any(all(team in meeting for meeting in meetings) for team in shared):
        return False
    return len(shared) < _MOST_TEAMS * min(len(names), len(teams))


def _own_teams(dataset: Contents) -> set[str]:
    series = dataset.panel.series
    own = series[series["source"] == SHEET] if dataset.published else series
    played = (dataset.panel.teams[team] for team in {*own["team1"], *own["team2"]})
    listed = (name for fixture in dataset.unplayed for name in (fixture.team1, fixture.team2))
    return set(map(fold, (*played, *listed)))
