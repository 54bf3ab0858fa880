"""A tournament's odds, as JSON and for a terminal."""

from typing import TYPE_CHECKING, Any

from spikerate.cli.output import figure, print_table, say
from spikerate.common.words import chance, chances_between, rounded

if TYPE_CHECKING:
    import pandas as pd

    from spikerate.forecast.tournament.odds import Odds

_ROUNDS_SHOWN, _PLACES_SHOWN, _DAYS_SHOWN = 3, 12, 10
_GOALS = {"p_win": "Wins it", "p_qualify": "Qualifies"}


def odds_document(odds: "Odds") -> dict[str, Any]:
    table, following = odds.table, odds.next_matches.drop(columns="team").to_dict("index")
    places = {
        team: {"table": name, "places": chances}
        for name, rows in odds.places.items()
        for team, *chances in rows.itertuples(index=False)
    }
    teams: list[dict[Any, Any]] = [
        {key: row[key] for key in table.columns[:4]}
        | {"p_qualify": odds.qualifying["p_qualify"].to_dict()[position]}
        | {"reach": {name: row[name] for name in table.columns[4:]}}
        | places.get(row["team"], {"table": None, "places": []})
        | {"next_match": following.get(position)}
        for position, row in table.to_dict("index").items()
    ]
    named = {"name": odds.tournament.name, "format": odds.tournament.format}
    return named | {"teams": teams, "notes": odds.notes}


def print_odds(odds: "Odds") -> None:
    bracket, table = odds.state.bracket, odds.table
    if odds.tournament.name:
        played = sum(result.played for result in odds.tournament.results)
        say(f"{odds.tournament.name}, after {played} of {len(bracket.matches)} series")
    if bracket.is_qualifier:
        rows, shown = odds.qualifying, ["p_qualify"]
    else:
        rounds = [] if bracket.tables and not bracket.finalists else list(table.columns[4:])
        rows = table.assign(p_win=rounded(table["p_win"].tolist(), 1))
        shown = [*rounds[-_ROUNDS_SHOWN:], "p_win"]
    print_table(
        ["Team", *(_GOALS.get(key, key) for key in shown), "90% interval"],
        (
            [
                r["team"],
                *(_share(r[key]) for key in shown[:-1]),
                _share(r[shown[-1]], settled=r["low"] == r["high"]),
                chances_between(r["low"], r["high"]),
            ]
            for r in rows.to_dict("records")
        ),
    )
    for name, places in odds.places.items():
        first = places.iloc[:, : _PLACES_SHOWN + 1]
        say(" ".join(filter(None, [name and f"{name}:", "Chance of each final place, in %"])))
        print_table(
            ["Team", *map(str, first.columns[1:])],
            (
                [
                    team,
                    *(
                        chance(p, 0).removesuffix("%") if p else ""
                        for p in rounded(chances)[:_PLACES_SHOWN]
                    ),
                ]
                for team, *chances in places.itertuples(index=False)
            ),
        )
        if len(places.columns) > len(first.columns):
            say("--json gives the lower places.\n")
    if len(following := odds.next_matches):
        goal = bracket.goal
        keys = ["p_match", f"{goal}_if_won", f"{goal}_if_lost"]
        print_table(
            ["Team", "Plays next", "Wins that", f"{_GOALS[goal]} if so", "If not"],
            (
                [r["team"], r["opponent"], *(_share(r[key]) for key in keys)]
                for r in following.loc[rows.index.intersection(following.index)].to_dict("records")
            ),
        )
    for note in odds.notes:
        say(note)


def print_days(odds: "Odds", days: "pd.DataFrame") -> None:
    goal = odds.state.bracket.goal
    table = days.pivot_table(goal, "team", "as_of").iloc[:, -_DAYS_SHOWN:]
    table = table.sort_values(list(table.columns[::-1]), ascending=False)
    say(f"\n{_GOALS[goal]}, as of each day")
    print_table(
        ["Team", *(str(day)[5:] for day in table.columns)],
        ([team, *(figure(p, ".0%") for p in row)] for team, *row in table.itertuples()),
    )


def _share(p: float, *, settled: bool = True) -> str:
    """What is not `settled` is never shown as certain, even if every run agreed."""
    return "" if p != p else chance(p if settled else min(max(p, 1e-9), 1 - 1e-9))
